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

/// Runs `work`, and puts "origin: " before the message of any Error from it, unless `origin` is empty.
template <class Work>
decltype(auto) at_origin(std::string_view origin, Work&& work) {
    try {
        return work();
    } catch (const Error& error) {
        if (origin.empty()) throw;
        if (dynamic_cast<const UsageError*>(&error) != nullptr)
            fail<UsageError>("{}: {}", origin, error.what());
        fail("{}: {}", origin, error.what());
    }
}

}  // namespace gobo
