#include <cstdlib>

#include "system.hpp"

namespace gobo::test {

std::string device_name() {
    return "/dev/zero";
}

void set_environment(const char* name, const char* value) {
    value != nullptr ? setenv(name, value, 1) : unsetenv(name);
}

const char* const list_separator = ":";
const char* const data_variable = "XDG_DATA_HOME";

}  // namespace gobo::test
