#include "expression.hpp"

#include <muParser.h>

#include <cmath>
#include <numbers>

#include "fail.hpp"

namespace gobo::isf {

double evaluate(const std::string& expression, const Variables& variables) try {
    mu::Parser parser;
    parser.DefineNameChars("$0123456789_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ");
    // The reference host's functions that muparser lacks.
    parser.DefineFun("floor", +[](double x) { return std::floor(x); });
    parser.DefineFun("ceil", +[](double x) { return std::ceil(x); });
    parser.DefineFun("round", +[](double x) { return std::round(x); });
    parser.DefineFun("trunc", +[](double x) { return std::trunc(x); });
    parser.DefineFun("pow", +[](double x, double y) { return std::pow(x, y); });
    parser.DefineFun("mod", +[](double x, double y) { return std::fmod(x, y); });
    parser.DefineConst("pi", std::numbers::pi);
    for (const auto& [name, value] : variables) parser.DefineConst("$" + name, value);
    // muparser allows no space between a function and its bracket.
    std::string packed = expression;
    for (std::size_t at = 0; (at = packed.find(" (")) != std::string::npos;) packed.erase(at, 1);
    parser.SetExpr(packed);
    return parser.Eval();
} catch (const mu::ParserError& error) {
    fail("'{}' cannot be worked out: {}", expression, error.GetMsg());
}

}  // namespace gobo::isf
