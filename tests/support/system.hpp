#pragma once

#include <string>

// What the portable tests must ask of the system.

namespace gobo::test {

/// A name that is there, and is no regular file.
std::string device_name();

/// With null, removes it.
void set_environment(const char* name, const char* value);

/// Between the folders of a list such as PATH, and the variable whose folder holds the user's ISF folder.
extern const char* const list_separator;
extern const char* const data_variable;

}  // namespace gobo::test
