#pragma once

#include "fail.hpp"
#include "gobo/gobo.h"

namespace gobo::c_api {

/// Keeps the message of the exception that is being handled for gobo_last_error(), and gives its status.
gobo_status note_exception() noexcept;

/// Every function of the API does its work in this.
template <class Work>
gobo_status guarded(Work&& work) noexcept try {
    work();
    return GOBO_OK;
} catch (...) {
    return note_exception();
}

/// For one that returns a pointer or a number, which is 0 if it fails.
template <class Work>
auto guarded_value(Work&& work) noexcept {
    decltype(work()) value{};
    guarded([&] { value = work(); });
    return value;
}

template <class T>
T* given(T* pointer, const char* name) {
    if (pointer == nullptr) fail<UsageError>("{} is NULL", name);
    return pointer;
}

/// For a struct that the caller has filled.
template <class T>
const T& versioned(const T* filled, const char* name) {
    const unsigned version = given(filled, name)->version;
    if (version < 1 || version > GOBO_API_VERSION) {
        fail<UsageError>("{} has version {}, and this library has API version {}; call its _default function",
                         name, version, GOBO_API_VERSION);
    }
    return *filled;
}

}  // namespace gobo::c_api
