#pragma once

#include <glad/gl.h>

#include <map>
#include <vector>

#include "frame.hpp"
#include "theme.hpp"

namespace gobo::studio {

/// Keeps the window's pixels, and paints again only the panels that have changed. Without a GPU, painting
/// them all would cost many times what the effects do. The window's context owns all that this makes.
class Compositor {
public:
    explicit Compositor(const GladGLContext& gl);

    const GladGLContext& gl() const { return gl_; }
    bool is_software() const { return is_software_; }

    /// For a change that ImGui's geometry does not show, such as a texture's.
    void invalidate(const Rect& area);
    void invalidate_all() { invalidate({-FLT_MAX, -FLT_MAX, FLT_MAX, FLT_MAX}); }

    /// Says whether anything has changed.
    bool paint(ImDrawData& data);
    void copy_to_window();

private:
    void resize(Size size);
    void compare(const ImDrawData& data);
    void repaint(ImDrawData& data, const Rect& area);

    const GladGLContext& gl_;
    bool is_software_;
    GLuint framebuffer_ = 0;
    GLuint pixels_ = 0;
    Size size_;
    /// What each of the last frame's draw lists covered, by a hash of its contents.
    std::map<std::size_t, Rect> painted_;
    /// No two of these overlap.
    std::vector<Rect> spoiled_;
};

}  // namespace gobo::studio
