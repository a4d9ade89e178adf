#pragma once

#include <initializer_list>

#include "gl_objects.hpp"

namespace gobo::gl {

/// Triangles in the GPU's memory.
class Geometry {
public:
    /// A vertex is all floats: so many for each attribute in turn, from location 0.
    template <class Vertex, class Triangle>
    Geometry(std::span<const Vertex> vertices, std::initializer_list<int> attributes,
             std::span<const Triangle> triangles)
        : Geometry(std::as_bytes(vertices), attributes, std::as_bytes(triangles)) {
        static_assert(sizeof(Triangle) == 3 * sizeof(GLuint));
    }

    bool is_empty() const { return count_ == 0; }

    /// For a closed mesh: draws only the triangles that run this way round on the screen, GL_CW or GL_CCW.
    void show_only(GLenum winding) { front_ = winding; }

    /// With the current program, into the current framebuffer.
    void draw() const;

private:
    Geometry(std::span<const std::byte> vertices, std::initializer_list<int> attributes,
             std::span<const std::byte> indices);

    Handle layout_;
    Buffer vertices_;
    Buffer indices_;
    GLsizei count_;
    GLenum front_ = GL_NONE;
};

}  // namespace gobo::gl
