#pragma once

#include <array>
#include <string>
#include <vector>

#include "effect.hpp"

namespace gobo::isf {

inline constexpr std::size_t max_passes = 64;

using Numbers = std::array<double, 4>;

/// An input that is a number, or a few.
struct Control {
    /// Its name is the uniform's too.
    ParamSpec spec;
    /// What the shader gets for each choice.
    std::vector<int> values;
    /// For a colour or a point: the header's default, which typed text can only come near.
    Numbers exact{};
    /// For a point: what the picture's bottom left and top right stand for, unless it is in pixels.
    std::array<double, 2> low{0, 0};
    std::array<double, 2> high{1, 1};
    bool in_pixels = false;
    bool follows_pointer = false;
};

/// Anything that the shader can sample.
struct Image {
    enum class Kind { video, chosen, imported, wave, spectrum, spectrum_and_wave, buffer };

    std::string name;
    Kind kind;
    /// Of an imported one.
    std::string path;
    /// Of sound; 0 for all that there are.
    int columns = 0;
    bool repeats = false;
    /// Of a chosen one: until a picture is given, it is the video.
    bool shows_video = false;

    // Of a buffer. An empty expression is the frame's own side.
    bool persistent = false;
    bool is_float = false;
    std::string width;
    std::string height;
};

/// One of Shadertoy's iChannels.
struct Channel {
    enum class Filter { linear, nearest, mipmap };

    /// Its place in Document::images; none is transparent black.
    std::optional<std::size_t> image;
    Filter filter = Filter::linear;
    /// If it is not given, as the image itself says.
    std::optional<bool> repeats;
};

/// A uniform that a plain shader declares, and that its own host would fill.
struct HostUniform {
    enum class Source {
        time,
        delta,
        frame,
        date,
        resolution,
        pointer_pixels,
        pointer,
        surface,
        one,
        image_size
    };

    std::string name;
    Source source;
    int components;
    bool is_int = false;
    /// For image_size.
    std::size_t image = 0;
};

struct Pass {
    /// Its place in Document::images. Where the header names no buffer, it has one with no name.
    std::size_t target = 0;
    /// For a mesh: an expression for the number of triangles, and the colour input that is behind them.
    std::string triangles;
    std::string background;
    /// Its own fragment shader, in the place of the document's, and what messages call that.
    std::string code;
    std::string tab;
    std::array<Channel, 4> channels{};
};

/// A shader file, understood.
struct Document {
    /// With plain line ends, and comments blanked so that every line keeps its number.
    ShaderText code;
    std::string description;
    /// The first of its categories.
    std::string group = "Shaders";
    /// Whether the renderer corrects the video's light first.
    bool autolight = false;
    std::optional<double> local_contrast;
    /// The input that gives the side of its tiles, if it works in tiles.
    std::string tile;
    /// The controls and the chosen images, in the header's order.
    std::vector<ParamSpec> params;
    std::vector<Control> controls;
    std::vector<Image> images;
    std::vector<Pass> passes;

    enum class Alpha { own, of_input, none };
    /// Where the result's alpha comes from, which says whether it can have any.
    Alpha alpha = Alpha::own;
    /// The video's colours and the result's are multiplied by their alpha.
    bool premultiplied = false;
    /// Plain shaders are those of glslViewer, The Book of Shaders and GLSL Sandbox.
    enum class Dialect { isf, shadertoy, plain };
    Dialect dialect = Dialect::isf;
    std::vector<HostUniform> host_uniforms;
    /// With which each pass's own code begins: Shadertoy's Common tab.
    int common_lines = 0;
    /// For the user, when it is loaded.
    std::vector<std::string> warnings;
    bool may_hang = true;

    bool is_shadertoy() const { return dialect == Dialect::shadertoy; }
    const std::string& fragment(std::size_t pass) const {
        return passes[pass].code.empty() ? code.fragment : passes[pass].code;
    }
    /// Whether any of its code has this word.
    bool mentions(std::string_view word) const;

    /// Whether the last pass draws into a buffer that the next frame reads.
    bool keeps_result() const { return images[passes.back().target].persistent; }
};

Document read_document(const ShaderText& text);

// These describe a document that has no ISF header, and has only its code so far.

void describe_shadertoy(Document& document);
void describe_plain_shader(Document& document);
/// Whether it declares a uniform that only the hosts of plain shaders fill.
bool has_plain_uniforms(std::string_view code);

[[noreturn]] void refuse_cube_map();

/// From the JSON that Shadertoy exports.
Document read_shadertoy_export(const ShaderText& text);

}  // namespace gobo::isf
