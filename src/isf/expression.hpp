#pragma once

#include <map>
#include <string>

namespace gobo::isf {

/// The names have no $.
using Variables = std::map<std::string, double>;

/// The value of an expression such as "floor($WIDTH / $scale)". It need not be finite.
double evaluate(const std::string& expression, const Variables& variables);

}  // namespace gobo::isf
