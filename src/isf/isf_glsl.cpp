#include "isf_glsl.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "glsl_es.hpp"
#include "glsl_names.hpp"
#include "isf_loops.hpp"
#include "isf_text.hpp"
#include "prelude_glsl.hpp"
#include "shadertoy_glsl.hpp"

namespace gobo::isf {
namespace {

const char* glsl_type(ParamType type) {
    switch (type) {
        case ParamType::boolean:
        case ParamType::event: return "bool";
        case ParamType::integer:
        case ParamType::choice: return "int";
        case ParamType::color: return "vec4";
        case ParamType::point: return "vec2";
        default: return "float";
    }
}

std::string declarations(const Document& document) {
    if (document.is_shadertoy()) return std::string(embedded::shadertoy_glsl);
    std::string text;
    for (const Control& control : document.controls)
        text +=
            fmt::format("uniform {} {};\n", glsl_type(control.spec.type), uniform_name(control.spec.name));
    for (const Image& image : document.images) {
        if (image.name.empty()) continue;
        text += fmt::format(
            "uniform sampler2D {1};\n"
            "#define _{0}_imgSize isf_size({1})\n"
            "#define _{0}_imgRect vec4(0.0, 0.0, isf_size({1}))\n"
            "#define _{0}_flip false\n",
            image.name, uniform_name(image.name));
    }
    return text;
}

std::string wrappers_for(const std::string& code) {
    // Only the true pow can give a constant its value, which it may do by way of a macro.
    const bool in_macro = [&] {
        std::istringstream lines(code);
        for (std::string line; std::getline(lines, line);) {
            if (has_word(line, "define") && has_word(line, "pow")) return true;
        }
        return false;
    }();
    std::istringstream statements(code);
    for (std::string statement; std::getline(statements, statement, ';');) {
        if (has_word(statement, "const") && (in_macro || has_word(statement, "pow"))) return "";
    }
    return "#define pow isf_power\n";
}

/// The user's #version goes, and each #extension moves to the top, where alone it may stand. What WebGL
/// needed one for is part of the language here, so none is required.
std::string assemble(const std::string& code, std::string_view version, const std::string& before,
                     const std::string& after) {
    std::string top = fmt::format("#version {}\n#line {}\n", version, first_own_line);
    std::string body;
    std::istringstream lines(code);
    for (std::string line; std::getline(lines, line); body += '\n') {
        std::istringstream words(line.substr(0, line.find(':')));
        char mark = 0;
        std::string directive;
        std::string name;
        words >> mark >> directive >> name;
        if (mark == '#' && directive == "extension") {
            top += fmt::format("#ifdef {0}\n#extension {0} : enable\n#endif\n", name);
        } else if (mark != '#' || directive != "version") {
            body += line;
        }
    }
    return fmt::format("{}{}{}#define main isf_main\n#line 1\n{}#undef main\n#line {}\n{}", top, before,
                       wrappers_for(code), body, 2 * first_own_line, after);
}

}  // namespace

Glsl translate(const Document& document, std::size_t pass, std::string_view version, bool cancellable) {
    const bool mipmaps =
        std::ranges::count(document.passes[pass].channels, Channel::Filter::mipmap, &Channel::filter) > 0;
    std::string prelude = fmt::format("#define ISF_MIPMAPS {:d}\n{}const int PASSINDEX = {};\n{}", mipmaps,
                                      embedded::prelude_glsl, pass, declarations(document));
    ShaderText code = document.code;
    code.fragment = document.fragment(pass);
    if (cancellable) {
        prelude += loop_limit_glsl;
        code.fragment = with_limited_loops(code.fragment);
        code.vertex = with_limited_loops(code.vertex);
    }
    const bool has_main = has_word(code.fragment, "main") && !document.is_shadertoy();
    const bool calls_image = !has_main && has_word(code.fragment, "mainImage");
    const bool guarded = cancellable && (has_word(code.fragment, "for") || has_word(code.fragment, "while"));

    const auto adapted = [&](const std::string& text) {
        return version.ends_with("es") ? for_glsl_es(text, document) : EsCode{text};
    };
    const EsCode vertex = adapted(code.vertex.empty() ? "void main() {}" : code.vertex);
    const EsCode fragment = adapted(code.fragment);

    std::string body = fragment.start + "isf_FragColor = vec4(0.0);";
    if (guarded) body += "if (isf_is_wanted())";
    body += calls_image ? " mainImage(isf_FragColor, isf_place().xy);" : " isf_main();";
    body += "if (isf_opaque) isf_FragColor.w = 1.0;";
    if (pass + 1 == document.passes.size()) {
        if (document.premultiplied) body += "isf_FragColor.xyz /= max(isf_FragColor.w, 1e-6);";
        if (!document.keeps_result()) body += "if (!(isf_FragColor.w > 0.002)) isf_FragColor = vec4(0.0);";
    }
    const std::string guard = guarded
                                  ? "uniform samplerBuffer isf_cancelled;\n"
                                    "bool isf_is_wanted() { return texelFetch(isf_cancelled, 0).r == 0.0; }\n"
                                  : "";
    return {assemble(vertex.code, version, "#define ISF_VERTEX\n" + prelude,
                     "void main() { isf_vertShaderInit(); " + vertex.start +
                         "isf_main(); gl_Position.y = -gl_Position.y; }\n"),
            assemble(fragment.code, version, guard + prelude, "void main() { " + body + " }\n")};
}

}  // namespace gobo::isf
