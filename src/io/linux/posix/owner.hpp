#pragma once

#include <memory>

namespace gobo {

template <auto release>
struct Releaser {
    void operator()(auto* handle) const { release(handle); }
};

/// For a C library's handle. It never takes the function's address, as load_host_library() demands.
template <class Handle, auto release>
using Owner = std::unique_ptr<Handle, Releaser<release>>;

}  // namespace gobo
