#include "isf_programs.hpp"

#include <cstdio>
#include <cstring>
#include <sstream>

#include "fail.hpp"
#include "gl_dialect.hpp"
#include "isf_glsl.hpp"

namespace gobo::isf {
namespace {

struct Diagnostic {
    /// How far the driver got.
    std::pair<int, long> progress;
    std::string message;
};

/// Takes the line's number, or 0, and the word "error" from the front of a message. Drivers write
/// "0:7(12): error: ...", "0(7) : error C0000: ..." or "ERROR: 0:7: ...".
long strip_place(std::string& message) {
    if (message.starts_with("ERROR: ")) message.erase(0, 7);
    long line = 0;
    for (const char* form : {"%*d:%8ld(%*d): %n", "%*d(%8ld) : %n", "%*d:%8ld: %n"}) {
        long number = 0;
        int length = 0;
        if (std::sscanf(message.c_str(), form, &number, &length) != 1 || length == 0) continue;
        line = number;
        message.erase(0, length);
        break;
    }
    for (const char* kind : {"error: ", "error C", "preprocessor error: "}) {
        if (message.starts_with(kind) && message.find(": ") != std::string::npos)
            message.erase(0, message.find(": ") + 2);
    }
    return line;
}

Diagnostic diagnostic_of(const gl::BuildError& error, const Document& document, std::size_t pass) {
    using Step = gl::BuildError::Step;
    std::istringstream log(error.what());
    std::string first = "the driver refuses it, and gives no reason";
    for (std::string line; std::getline(log, line);) {
        if (line.find("error") == std::string::npos && !line.starts_with("ERROR")) continue;
        first = line.substr(0, 300);
        break;
    }
    long line = strip_place(first);
    std::string cause = first.substr(0, first.find("; candidates are"));
    for (const auto& [ours, theirs] : {std::pair("isf_main", "main"),
                                       {"isf_sample", "texture"},
                                       {"isf_FragColor", "gl_FragColor"},
                                       {"isf_level", "textureLod"},
                                       {"isf_texel", "texelFetch"},
                                       {"isf_power", "pow"}}) {
        for (std::size_t at = 0; (at = cause.find(ours, at)) != std::string::npos;)
            cause.replace(at, std::strlen(ours), theirs);
    }

    const ShaderText& code = document.code;
    std::string path = error.step == Step::vertex && !code.vertex_path.empty() ? code.vertex_path : code.path;
    Diagnostic diagnostic{
        .progress = {error.step == Step::fragment ? 0 : 1 + static_cast<int>(error.step), line}};
    if (const std::string& tab = document.passes[pass].tab; !tab.empty()) {
        const bool in_common = line > 0 && line <= document.common_lines;
        path += ": " + (in_common ? "Common" : tab);
        if (!in_common && line > 0 && line < first_own_line) line -= document.common_lines;
    }
    if (line >= 2 * first_own_line) {
        diagnostic.message =
            fmt::format("{}: at its end: {}; look for a missing main() or closing brace", path, cause);
    } else if (line >= first_own_line) {
        diagnostic.progress.second = 0;
        diagnostic.message =
            fmt::format("{}: a name in its header is one that GLSL or ISF uses: {}", path, cause);
    } else {
        diagnostic.message =
            line > 0 ? fmt::format("{}:{}: {}", path, line, cause) : fmt::format("{}: {}", path, cause);
    }
    return diagnostic;
}

}  // namespace

Programs build_programs(const Document& document, gl::Context& context) {
    std::optional<Diagnostic> furthest;
    for (const char* version : gl::glsl_versions()) {
        Programs programs;
        try {
            for (std::size_t pass = 0; pass < document.passes.size(); ++pass) {
                const Glsl glsl =
                    translate(document, pass, version, document.may_hang && context.has_cancel_flag());
                programs.push_back(context.programs().build(glsl.vertex, glsl.fragment));
                if (glGetUniformLocation(programs.back()->get(), "isf_cube") >= 0)
                    at_origin(document.code.path, refuse_cube_map);
            }
            return programs;
        } catch (const gl::BuildError& error) {
            const Diagnostic diagnostic = diagnostic_of(error, document, programs.size());
            if (!furthest || diagnostic.progress > furthest->progress) furthest = diagnostic;
        }
    }
    throw Error(furthest->message);
}

}  // namespace gobo::isf
