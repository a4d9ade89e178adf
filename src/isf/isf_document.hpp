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
    enum class Kind { video, chosen, imported, wave, spectrum, buffer };

    std::string name;
    Kind kind;
    /// Of an imported one.
    std::string path;
    /// Of sound; 0 for all that there are.
    int columns = 0;
    bool repeats = false;

    // Of a buffer. An empty expression is the frame's own side.
    bool persistent = false;
    bool is_float = false;
    std::string width;
    std::string height;
};

struct Pass {
    /// Its place in Document::images. Where the header names no buffer, it has one with no name.
    std::size_t target = 0;
    /// For a mesh: an expression for the number of triangles, and the colour input that is behind them.
    std::string triangles;
    std::string background;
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
    bool is_shadertoy = false;
    bool may_hang = true;

    /// Whether the last pass draws into a buffer that the next frame reads.
    bool keeps_result() const { return images[passes.back().target].persistent; }
};

Document read_document(const ShaderText& text);

}  // namespace gobo::isf
