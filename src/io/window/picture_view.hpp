#pragma once

#include <glad/gl.h>

#include <array>
#include <map>
#include <optional>

#include "frame.hpp"

namespace gobo::window {

/// Where a picture lies in a window: as large as fits, in the middle.
struct Placement {
    Placement(Size picture, Size room);

    Size size;
    int left;
    int top;
};

/// A rectangle of a window's pixels, from its top left. It may reach past the window.
struct Area {
    int left = 0;
    int top = 0;
    Size size;

    bool operator==(const Area&) const = default;
};

/// Draws frames of any layout with the current OpenGL context, which owns all that this makes.
class PictureView {
public:
    explicit PictureView(GLADloadfunc find);

    void load(const Frame& frame);

    /// The last frame loaded, over black.
    void draw(Size room);

    /// For a close look: what falls in `clip` of the frame when it covers `whole`. It lies over a
    /// chequerboard, and enlarged chroma is not smoothed.
    void inspect(Size room, Area whole, Area clip);

private:
    struct Variant {
        bool is_rgb = false;
        bool has_alpha = false;
        bool is_unscaled = false;

        auto operator<=>(const Variant&) const = default;
    };

    /// Builds it when it is first needed.
    void use_program(Variant variant);
    void describe_format(const FrameFormat& format);
    void bind();
    void paint(Size room, Area whole, Area clip, bool inspecting);
    GLint uniform(const char* name) const { return gl_.GetUniformLocation(program_, name); }

    GladGLContext gl_{};
    std::map<Variant, GLuint> programs_;
    GLuint program_ = 0;
    GLuint corners_ = 0;
    std::array<GLuint, 4> textures_{};
    bool has_mipmaps_ = false;
    std::optional<FrameFormat> format_;
};

}  // namespace gobo::window
