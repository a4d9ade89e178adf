#pragma once

#include <stdexcept>

namespace gobo {

/// Something failed. what() is one line that names the cause and, where there is one, the remedy.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// The request itself is wrong: an unknown name, a value out of range, options that conflict.
class UsageError : public Error {
public:
    using Error::Error;
};

}  // namespace gobo
