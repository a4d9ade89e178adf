#pragma once

#include <array>
#include <optional>

#include "gl_geometry.hpp"

namespace gobo::gl {

using Vec4 = std::array<float, 4>;

/// Draws into textures with the current program. Unless it is given a Geometry, a vertex shader works its
/// vertex out from gl_VertexID.
class Canvas {
public:
    Canvas();

    void clear(const Texture& target, const Vec4& color);

    /// Scales `from` over the whole of `to`.
    void copy(const Texture& from, const Texture& to, bool nearest = false, bool mirror = false);
    /// Makes it the source of glBlitFramebuffer().
    void read_from(const Texture& texture);

    /// Four vertices, as a strip.
    void draw_quad(const Texture& target);

    /// Separate triangles, of which the nearest shows.
    void draw_mesh(const Texture& target, int vertices);

    /// Triangles that do not overlap.
    void draw(const Texture& target, const Geometry& geometry);

    /// Clears a depth texture, and draws the nearest depths into it.
    void draw_depth(const Texture& depths, const Geometry& geometry);

private:
    void draw_to(const Texture& target, const Texture* depth = nullptr);

    Handle drawn_;
    Handle depth_only_;
    Handle read_;
    Handle vertices_;
    std::optional<Texture> depth_;
};

}  // namespace gobo::gl
