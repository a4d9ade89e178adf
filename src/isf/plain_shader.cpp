#include <algorithm>
#include <map>

#include "fail.hpp"
#include "isf_document.hpp"
#include "isf_text.hpp"

namespace gobo::isf {
namespace {

const std::map<std::string, HostUniform::Source>& plain_uniforms() {
    using enum HostUniform::Source;
    static const std::map<std::string, HostUniform::Source> sources{{"u_time", time},
                                                                    {"u_delta", delta},
                                                                    {"u_frame", frame},
                                                                    {"u_date", date},
                                                                    {"u_resolution", resolution},
                                                                    {"u_mouse", pointer_pixels},
                                                                    {"u_pixelDensity", one},
                                                                    {"time", time},
                                                                    {"resolution", resolution},
                                                                    {"mouse", pointer},
                                                                    {"surfaceSize", surface},
                                                                    {"date", date}};
    return sources;
}

/// Shaders that have come from Shadertoy keep its names.
std::optional<HostUniform::Source> source_of(const std::string& name) {
    using enum HostUniform::Source;
    if (name == "iTime" || name == "iGlobalTime") return time;
    if (name == "iResolution") return resolution;
    const auto found = plain_uniforms().find(name);
    return found != plain_uniforms().end() ? std::optional(found->second) : std::nullopt;
}

/// Their hosts have a vertex shader that fills these.
std::string vertex_shader_for(const std::string& code) {
    std::string declared;
    std::string filled;
    for (const char* qualifier : {"varying", "in"}) {
        for (const auto& [type, name] : declarations_of(code, qualifier)) {
            const char* value = name == "surfacePosition"
                                    ? "vec4((isf_FragNormCoord - 0.5) * RENDERSIZE / RENDERSIZE.y, 0, 1)"
                                : name == "v_position" ? "vec4(2.0 * isf_FragNormCoord - 1.0, 0, 1)"
                                : name == "v_color"    ? "vec4(1)"
                                : name == "v_normal"   ? "vec4(0, 0, 1, 0)"
                                                       : "vec4(isf_FragNormCoord, 0, 1)";
            if (has_word(declared, name)) continue;
            declared += fmt::format("out {} {};\n", type, name);
            filled += fmt::format("{} = {}({});", name, type, value);
        }
    }
    return declared + "void main() {" + filled + "}";
}

/// glslViewer runs the shader once more for each of its buffers, with a name defined.
std::string define_for_buffer(const std::string& name) {
    for (const auto& [prefix, macro] :
         {std::pair<std::string, const char*>("u_buffer", "BUFFER_"), {"u_doubleBuffer", "DOUBLE_BUFFER_"}}) {
        if (name.starts_with(prefix))
            return fmt::format("#define {}{}\n#line 1\n", macro, name.substr(prefix.size()));
    }
    return "";
}

void add_sampler(Document& document, const std::string& name) {
    const bool has_video = std::ranges::count(document.images, true, &Image::shows_video) > 0;
    const std::string define = define_for_buffer(name);
    if (!define.empty() || name == "backbuffer" || name == "u_backbuffer") {
        if (document.passes.size() + 1 == max_passes)
            fail("{}: it is past the limit of {} passes", document.code.path, max_passes);
        document.passes.push_back(
            {.target = document.images.size(), .code = define + document.code.fragment});
        document.images.push_back(
            {.name = name, .kind = Image::Kind::buffer, .persistent = true, .is_float = !define.empty()});
        return;
    }
    document.images.push_back(
        {.name = name, .kind = Image::Kind::chosen, .repeats = true, .shows_video = !has_video});
    document.params.push_back(
        {.name = name,
         .type = ParamType::file,
         .help = has_video ? "A picture, which repeats" : "A picture, in the place of the video",
         .takes_input = true});
}

}  // namespace

bool has_plain_uniforms(std::string_view code) {
    return std::ranges::any_of(declarations_of(code, "uniform"), [](const Declaration& uniform) {
        return plain_uniforms().contains(uniform.name);
    });
}

void describe_plain_shader(Document& document) {
    document.dialect = Document::Dialect::plain;
    document.description = "A plain GLSL shader";
    document.alpha = Document::Alpha::none;
    const std::string code = document.code.fragment;
    if (has_word(code, "include", "\""))
        fail("{}: it has an #include, which Gobo does not follow; paste that file in", document.code.path);
    // One beside it is for a 3D model.
    document.code.vertex_path.clear();
    document.code.vertex = vertex_shader_for(code);

    const std::vector<Declaration> uniforms = declarations_of(code, "uniform");
    for (const auto& [type, name] : uniforms) {
        if (type == "sampler2D" && std::ranges::count(document.images, name, &Image::name) == 0)
            add_sampler(document, name);
    }
    for (const Declaration& uniform : uniforms) {
        const auto& [type, name] = uniform;
        const int components = type == "float" || type == "int" ? 1
                               : type.starts_with("vec")        ? type.back() - '0'
                                                                : 0;
        const auto image = std::ranges::find(document.images, name,
                                             [](const Image& each) { return each.name + "Resolution"; });
        const auto source =
            image != document.images.end() ? HostUniform::Source::image_size : source_of(name);
        if (source && components > 0 && components <= 4) {
            document.host_uniforms.push_back({name, *source, components, type == "int",
                                              static_cast<std::size_t>(image - document.images.begin())});
        }
    }

    Pass last{.target = document.images.size()};
    // What it has drawn for the next frame to read is only shown.
    for (const Image& image : document.images) {
        if (image.name.ends_with("backbuffer"))
            last.code = fmt::format("void main() {{ gl_FragColor = IMG_THIS_PIXEL({}); }}", image.name);
    }
    document.images.push_back({.kind = Image::Kind::buffer});
    document.passes.push_back(last);
}

}  // namespace gobo::isf
