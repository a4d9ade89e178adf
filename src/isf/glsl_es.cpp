#include "glsl_es.hpp"

#include <fmt/core.h>

#include <utility>

#include "glsl_names.hpp"
#include "isf_text.hpp"

namespace gobo::isf {
namespace {

void compare_as_floats(EditableCode& code, const Document& document) {
    Names floats;
    for (const Control& control : document.controls) {
        if (control.spec.type == ParamType::real) floats.insert(control.spec.name);
    }
    // A variable of the shader's own may hide an input.
    for (std::size_t i = 1; i < code.size(); ++i) {
        if (is_plain_type(code.token(i - 1))) floats.erase(std::string(code.token(i)));
    }
    const auto is_one_of = [&](std::size_t i, std::string_view letters) {
        return code.token(i).size() == 1 && letters.find(code.token(i)) != std::string_view::npos;
    };
    for (std::size_t i = 0; i < code.size(); ++i) {
        if (!floats.contains(code.token(i)) || code.token(i - 1) == "." || !is_one_of(i + 1, "<>=!"))
            continue;
        const std::size_t number = i + (code.token(i + 2) == "=" ? 3 : 2);
        if (is_one_of(number + 1, ")&|?;") &&
            code.token(number).find_first_not_of("0123456789") == std::string_view::npos)
            code.edit(number) += ".0";
    }
}

/// `vec2 a = f(x), b = y;` becomes two variables and two functions that set them. Those stand where the
/// statement stood, so they see the same names and macros. Gives the calls, each of which is left out where
/// the preprocessor leaves out its function.
std::string defer_initialisers(EditableCode& code) {
    std::string calls;
    std::string type;
    bool is_open = false;
    int depth = 0;
    for (std::size_t i = 0, statement = 0, count = 0; i < code.size(); ++i) {
        const std::string word(code.token(i));
        if (word == "(" || word == "{") ++depth;
        if (word == ")" || word == "}") --depth;
        if (depth > 0) continue;
        if (i == statement) type = is_plain_type(word) ? word : "";
        if (i == statement && is_precision(word)) ++statement;
        if (word == "=" && !type.empty() && !is_open && is_identifier(code.token(i - 1))) {
            code.edit(i) =
                fmt::format(";\n#define ISF_FIRST_{0}\n#line {1}\nvoid isf_first_{0}() {{ {2} =", count,
                            code.line_of(i), code.token(i - 1));
            calls += fmt::format("\n#ifdef ISF_FIRST_{0}\nisf_first_{0}();\n#endif\n", count++);
            is_open = true;
        } else if ((word == "," || word == ";") && std::exchange(is_open, false)) {
            code.edit(i) = word == "," ? "; } " + type + " " : "; }";
        }
        if (word == ";" || word == "}") statement = i + 1;
    }
    return calls;
}

}  // namespace

EsCode for_glsl_es(const std::string& code, const Document& document) {
    EditableCode edited(code);
    compare_as_floats(edited, document);
    std::string start = defer_initialisers(edited);
    std::string text;
    for (const std::string& piece : edited.pieces()) text += piece;
    return {std::move(text), std::move(start)};
}

}  // namespace gobo::isf
