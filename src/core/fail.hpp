#pragma once

#include <fmt/core.h>

#include <utility>

#include "gobo/error.hpp"

namespace gobo {

/// Throws a formatted error: fail("cannot read {}", path), or fail<UsageError>(...).
template <class Kind = Error, class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) {
    throw Kind(fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace gobo
