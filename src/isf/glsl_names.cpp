#include "glsl_names.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <span>
#include <sstream>

#include "isf_text.hpp"
#include "prelude_glsl.hpp"
#include "shadertoy_glsl.hpp"

namespace gobo::isf {
namespace {

Names words_in(const char* text) {
    std::istringstream words(text);
    return {std::istream_iterator<std::string>(words), {}};
}

/// Those that GLSL 1.20 or WebGL 1 lets a shader use, or that some driver does, and the prelude's macros.
const Names& taken_words() {
    static const Names words = words_in(
        "active asm buffer cast centroid class coherent common enum extern external filter fixed flat goto "
        "half image1D "
        "image2D image3D inline input interface layout long namespace noinline noperspective output packed "
        "partition patch "
        "precise public readonly resource restrict sample shared short sizeof smooth static subroutine "
        "superp template "
        "this typedef uint union unsigned using uvec2 uvec3 uvec4 volatile writeonly "
        "pow texture texture2D texelFetch textureLod textureGrad textureOffset textureProj dFdy");
    return words;
}

/// For each built-in function, its forms as a result and its arguments. G is each of float and vec2 to vec4,
/// V the same from vec2, M each square matrix, f a float, i an int, 2 a vec2, 3 a vec3, 4 a vec4 and s a
/// sampler.
const std::map<std::string, Names, std::less<>>& builtin_functions() {
    static const auto functions = [] {
        std::map<std::string, Names, std::less<>> all;
        for (const auto& [forms, names] : std::initializer_list<std::pair<const char*, const char*>>{
                 {"GG",
                  "acos acosh asin asinh atan atanh ceil cos cosh degrees exp exp2 floor fract inversesqrt "
                  "log log2 "
                  "normalize radians round roundEven sin sinh sqrt tan tanh trunc"},
                 {"GG ii", "abs sign"},
                 {"GGG", "atan pow reflect"},
                 {"GGG VVf", "mod"},
                 {"GGG VVf iii", "max min"},
                 {"GGG VfV", "step"},
                 {"GGGG VVff iiii", "clamp"},
                 {"GGGG VVVf", "mix"},
                 {"GGGG VffV", "smoothstep"},
                 {"GGGG", "faceforward"},
                 {"GGGf", "refract"},
                 {"fG", "length"},
                 {"fGG", "distance dot"},
                 {"333", "cross"},
                 {"MM", "inverse transpose"},
                 {"fM", "determinant"},
                 {"4s2", "texture texture2D"},
                 {"4s2f", "texture texture2D textureLod"},
                 {"",
                  "dFdx dFdy fma frexp fwidth isinf isnan ldexp modf noise1 noise2 noise3 noise4 "
                  "outerProduct texelFetch "
                  "textureGrad textureOffset textureProj textureSize"}}) {
            for (const std::string& name : words_in(names)) all[name].merge(words_in(forms));
        }
        return all;
    }();
    return functions;
}

/// The overloads of NAME_ that call the built-in one, less those whose argument types are in `own`.
std::string forwarders(const std::string& name, const Names& own) {
    std::string text;
    for (const std::string& form : builtin_functions().at(name)) {
        const bool is_generic = form.find_first_of("GVM") != std::string::npos;
        for (int size = form.find('G') == std::string::npos ? 2 : 1; size <= (is_generic ? 4 : 2); ++size) {
            const auto type = [&](char code) -> std::string {
                if (code == 'i' || code == 's') return code == 'i' ? "int" : "sampler2D";
                if (code == 'f' || (code == 'G' && size == 1)) return "float";
                return fmt::format("{}{}", code == 'M' ? "mat" : "vec", code <= '4' ? code - '0' : size);
            };
            std::string types;
            std::string parameters;
            std::string arguments;
            for (std::size_t i = 1; i < form.size(); ++i) {
                types += type(form[i]) + ",";
                parameters += fmt::format("{}{} isf_{}", i > 1 ? "," : "", type(form[i]), i);
                arguments += fmt::format("{}isf_{}", i > 1 ? "," : "", i);
            }
            if (!own.contains(types))
                text += fmt::format("{0} {1}_({2}) {{ return {1}({3}); }} ", type(form[0]), name, parameters,
                                    arguments);
        }
    }
    return text;
}

bool is_prelude_macro(std::string_view name) {
    const std::string definition = fmt::format("#define {} ", name);
    return is_reserved(name) || embedded::prelude_glsl.find(definition) != std::string_view::npos ||
           embedded::shadertoy_glsl.find(definition) != std::string_view::npos;
}

bool is_type(std::string_view word) {
    static const Names types = words_in(
        "void bool int float vec2 vec3 vec4 ivec2 ivec3 ivec4 bvec2 bvec3 bvec4 mat2 mat3 mat4 sampler2D "
        "struct");
    return types.contains(word);
}

/// Less its blocks of `#ifndef GL_ES`, in which shaders define what old desktop drivers lacked.
std::string without_desktop_blocks(const std::string& code) {
    std::string kept;
    bool is_left_out = false;
    std::istringstream lines(code);
    for (std::string line; std::getline(lines, line);) {
        if (has_word(line, "ifndef", "GL_ES")) is_left_out = true;
        if (!is_left_out) kept.append(line).append("\n");
        if (line.find('#') != std::string::npos && (has_word(line, "else") || has_word(line, "endif")))
            is_left_out = false;
    }
    return kept;
}

/// What a shader declares.
struct OwnNames {
    OwnNames(const std::string& code, Names declared) : variables(std::move(declared)) {
        const std::vector<std::string_view> tokens = tokens_of(code);
        for (std::size_t i = 1; i + 1 < tokens.size(); ++i) {
            if (!is_identifier(tokens[i])) continue;
            const bool is_declared =
                is_type(tokens[i - 1]) || (is_identifier(tokens[i - 1]) && structs_.contains(tokens[i - 1]));
            if (tokens[i - 1] == "struct") structs_.emplace(tokens[i]);
            // As the later names of a list are, and no keyword is.
            const bool is_listed = tokens[i - 1] == "," &&
                                   (tokens[i + 1] == "=" || tokens[i + 1] == ";" || tokens[i + 1] == ",");
            if (tokens[i + 1] != "(") {
                if (is_declared || is_listed) variables.emplace(tokens[i]);
            } else if (is_declared) {
                functions[std::string(tokens[i])].insert(argument_types(std::span(tokens).subspan(i + 2)));
            }
        }
    }

    Names variables;
    /// With the argument types of each overload.
    std::map<std::string, Names, std::less<>> functions;

private:
    std::string argument_types(std::span<const std::string_view> tokens) const {
        std::string types;
        for (const std::string_view token : tokens) {
            if (token == ")") break;
            if (is_type(token) || structs_.contains(token)) types.append(token).append(",");
        }
        return types;
    }

    Names structs_;
};

}  // namespace

bool is_plain_type(std::string_view word) {
    static const Names types{"float", "int",   "uint",  "bool",  "vec2",  "vec3",  "vec4",
                             "ivec2", "ivec3", "ivec4", "uvec2", "uvec3", "uvec4", "bvec2",
                             "bvec3", "bvec4", "mat2",  "mat3",  "mat4"};
    return types.contains(word);
}

bool is_reserved(std::string_view name) {
    return taken_words().contains(name) || builtin_functions().contains(name);
}

std::string uniform_name(const std::string& name) {
    return is_reserved(name) ? name + "_" : name;
}

std::string without_clashes(const std::string& code, const Names& declared) {
    const OwnNames own(code, declared);
    const std::vector<Piece> pieces = pieces_of(code);
    const auto word_after = [&](std::size_t i) {
        for (++i; i < pieces.size(); ++i) {
            if (pieces[i].text[0] > ' ' || (!pieces[i].in_directive && pieces[i - 1].in_directive)) break;
        }
        return i;
    };
    const auto text_at = [&](std::size_t i) { return i < pieces.size() ? pieces[i].text : ""; };

    std::string result;
    for (const auto& [name, overloads] : own.functions) {
        if (!builtin_functions().contains(name)) continue;
        result += fmt::format("#ifdef GL_ES\n{}\n#else\n{}\n#endif\n#line 1\n",
                              forwarders(name, OwnNames(without_desktop_blocks(code), {}).functions[name]),
                              forwarders(name, overloads));
    }
    Names macros;
    int line = 1;
    bool in_constant = false;
    std::string_view last;
    for (std::size_t i = 0; i < pieces.size(); ++i) {
        const std::string_view word = pieces[i].text;
        const std::size_t next = word_after(word[0] > ' ' ? i : pieces.size());
        const auto is_renamed = [&](std::size_t at) {
            const std::string_view name = text_at(at);
            if (!is_reserved(name)) return false;
            // Only a built-in function can give a constant its value.
            if (text_at(word_after(at)) == "(" && builtin_functions().contains(name))
                return own.functions.contains(name) && !in_constant;
            return own.variables.contains(name) || own.functions.contains(name);
        };
        if (word == "#" && text_at(next) == "define") {
            const std::size_t name = word_after(next);
            const bool is_new = macros.emplace(text_at(name)).second && !is_prelude_macro(text_at(name));
            if (!is_new)
                result +=
                    fmt::format("#undef {}{}\n#line {}\n", text_at(name), is_renamed(name) ? "_" : "", line);
        }
        if (word == "#" && text_at(next) == "line") line = 0;
        result.append(word).append(is_renamed(i) ? "_" : "");
        line += word == "\n" ? 1 : 0;
        if (pieces[i].in_directive || word[0] <= ' ') continue;
        if (word == "const" && last != "(" && last != ",") in_constant = true;
        if (word == ";" || word == "{") in_constant = false;
        last = word;
    }
    return result;
}

}  // namespace gobo::isf
