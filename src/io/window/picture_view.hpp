#pragma once

#include <glad/gl.h>

#include <array>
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

/// Draws frames of any layout with the current OpenGL context, which owns all that this makes.
class PictureView {
public:
    explicit PictureView(GLADloadfunc find);

    void load(const Frame& frame);

    /// The last frame loaded, over black.
    void draw(Size room);

private:
    GLint uniform(const char* name) const { return gl_.GetUniformLocation(program_, name); }

    GladGLContext gl_{};
    GLuint program_ = 0;
    std::optional<FrameFormat> format_;
};

}  // namespace gobo::window
