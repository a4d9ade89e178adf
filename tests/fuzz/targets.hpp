#pragma once

#include <map>
#include <string>
#include <string_view>

namespace gobo::test {

/// Gives any bytes to one of Gobo's parsers, and uses the result. It throws a gobo::Error where the parser
/// refuses them. Any other exception is a fault.
using FuzzTarget = void (*)(std::string_view input);

/// Each name is also a folder of `inputs`.
const std::map<std::string, FuzzTarget>& fuzz_targets();

}  // namespace gobo::test
