#pragma once

#include <array>
#include <optional>

#include "gl_objects.hpp"

namespace gobo::gl {

using Vec4 = std::array<float, 4>;

/// Draws into textures with the current program. There are no vertex buffers: a vertex shader works its
/// vertex out from gl_VertexID.
class Canvas {
public:
    Canvas();

    void clear(const Texture& target, const Vec4& color);

    /// Scales `from` over the whole of `to`.
    void copy(const Texture& from, const Texture& to);

    /// Four vertices, as a strip.
    void draw_quad(const Texture& target);

    /// Separate triangles, of which the nearest shows.
    void draw_mesh(const Texture& target, int vertices);

private:
    void aim(const Texture& target, const Texture* depth = nullptr);

    Handle drawn_;
    Handle read_;
    Handle vertices_;
    std::optional<Texture> depth_;
};

}  // namespace gobo::gl
