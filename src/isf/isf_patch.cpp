#include "isf_patch.hpp"

#include <map>

#include "glsl_names.hpp"
#include "isf_text.hpp"

namespace gobo::isf {
namespace {

Names isf_names() {
    return {"TIME", "TIMEDELTA", "DATE", "FRAMEINDEX", "PASSINDEX", "RENDERSIZE"};
}

Names shadertoy_names() {
    return {"iResolution", "iTime",     "iGlobalTime", "iTimeDelta",         "iFrameRate",
            "iFrame",      "iMouse",    "iDate",       "iChannelResolution", "iChannelTime",
            "iSampleRate", "iChannel0", "iChannel1",   "iChannel2",          "iChannel3"};
}

Names header_names(const Document& document) {
    Names names;
    if (document.is_shadertoy()) return names;
    for (const Control& control : document.controls) names.insert(control.spec.name);
    for (const Image& image : document.images) names.insert(image.name);
    return names;
}

Names host_uniforms(const Document& document) {
    Names names = header_names(document);
    if (document.is_shadertoy()) return shadertoy_names();
    if (document.dialect == Document::Dialect::isf) names.merge(isf_names());
    return names;
}

class GlslPatcher : EditableCode {
public:
    explicit GlslPatcher(const std::string& code) : EditableCode(code) {}

    std::string patch(const Document& document, bool is_fragment) {
        const Names uniforms = host_uniforms(document);
        int depth = 0;
        bool in_members = false;
        for (std::size_t i = 0, statement = 0; i < size(); ++i) {
            const std::string word(token(i));
            if (word == "{") {
                in_members =
                    depth == 0 ? token(i - 1) != ")" : token(i - 1) == "struct" || token(i - 2) == "struct";
                ++depth;
            }
            if (word == "}") {
                --depth;
                in_members = false;
            }
            if (word == "mainImage" && token(i + 2) == "out") edit(i + 2) = "inout";
            if (word == "gl_FragData" && token(i + 2) == "0") {
                erase(i + 1, i + 3);
                edit(i) = "gl_FragColor";
            }
            if (word == ";" && depth == 0) patch_global(statement, i, uniforms, is_fragment);
            if (is_plain_type(word) && i == statement && !in_members) initialise(i);
            if (is_plain_type(word) && depth == 0 && token(i - 1) != "uniform" &&
                (i == statement || token(statement) == "const") && uniforms.contains(token(i + 1)) &&
                token(i + 2) == "=")
                redefined_.emplace(token(i + 1));
            if (word == ";" || word == "{" || word == "}" || (word == "(" && token(i - 1) == "for") ||
                (is_precision(word) && i == statement))
                statement = i + 1;
        }
        Names taken = document.dialect == Document::Dialect::isf ? Names{} : isf_names();
        taken.merge(redefined_);
        std::string code;
        for (std::size_t i = 0; i < pieces().size(); ++i) {
            code += !output_.empty() && pieces()[i] == output_ ? "gl_FragColor" : pieces()[i];
            if (taken.contains(pieces()[i])) code += '_';
            if (zeroed_.contains(i)) code.append("=").append(zeroed_[i]).append("(0)");
        }
        return code;
    }

private:
    void erase(std::size_t first, std::size_t last) {
        for (std::size_t i = first; i <= last && i < size(); ++i) edit(i).clear();
    }

    void patch_global(std::size_t first, std::size_t end, const Names& uniforms, bool is_fragment) {
        const std::size_t name = end - (token(end - 1) == "]" ? 4 : 1);
        bool is_one = name > first && name < end;
        bool is_output = false;
        for (std::size_t i = first; i < end; ++i) {
            is_one &= token(i) != ",";
            is_output |= token(i) == "out";
        }
        // The prelude has it, where the driver takes it.
        if (token(end - 3) == "precision" && token(end - 1).find("sampler") != std::string_view::npos)
            erase(end - 3, end);
        if (is_one && token(first) == "uniform" && uniforms.contains(token(name))) erase(first, end);
        if (is_one && is_fragment && is_output && output_.empty() && token(name - 1) == "vec4" &&
            token(name) != ")") {
            output_ = token(name);
            erase(first, end);
        }
    }

    /// Goes through `a, b = f(c, d), e;` after a type.
    void initialise(std::size_t type) {
        for (std::size_t i = type + 1; is_identifier(token(i)) && token(i + 1) != "("; ++i) {
            if (token(i + 1) == "," || token(i + 1) == ";") zeroed_[piece_of(i)] = token(type);
            for (int depth = 0; i < size() && (depth > 0 || token(i) != ","); ++i) {
                if (token(i) == ";") return;
                depth += token(i) == "(" ? 1 : (token(i) == ")" ? -1 : 0);
            }
        }
    }

    /// The type of each piece that names a variable with no first value.
    std::map<std::size_t, std::string> zeroed_;
    std::string output_;
    /// The host's names that it gives values of its own.
    Names redefined_;
};

}  // namespace

std::string patch(const std::string& code, const Document& document, bool is_fragment) {
    return without_clashes(GlslPatcher(code).patch(document, is_fragment), header_names(document));
}

}  // namespace gobo::isf
