#pragma once

#include <fmt/core.h>

#include <exception>
#include <functional>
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

/// Is told how some work has ended: with this error, or with none.
using Done = std::function<void(const std::exception_ptr& error)>;

/// Runs `work`, and gives what it throws, or null.
template <class Work>
std::exception_ptr error_from(Work&& work) try {
    work();
    return nullptr;
} catch (...) {
    return std::current_exception();
}

/// For steps that must all be tried, whichever of them fail.
class FirstError {
public:
    template <class Work>
    void attempt(Work&& work) {
        const std::exception_ptr error = error_from(work);
        if (!first_) first_ = error;
    }

    const std::exception_ptr& get() const { return first_; }
    void rethrow() const {
        if (first_) std::rethrow_exception(first_);
    }

private:
    std::exception_ptr first_;
};

/// Empty for null.
inline std::string message_of(const std::exception_ptr& error) try {
    if (error) std::rethrow_exception(error);
    return "";
} catch (const std::exception& caught) {
    return caught.what();
}

}  // namespace gobo
