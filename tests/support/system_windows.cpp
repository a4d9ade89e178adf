#include <cstdlib>

#include "system.hpp"

namespace gobo::test {

/// Windows gives its devices no status, so a folder stands in.
std::string device_name() {
    return "C:/Windows";
}

void set_environment(const char* name, const char* value) {
    _putenv_s(name, value != nullptr ? value : "");
}

const char* const list_separator = ";";
const char* const data_variable = "APPDATA";

}  // namespace gobo::test
