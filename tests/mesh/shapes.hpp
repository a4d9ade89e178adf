#pragma once

#include "mesh.hpp"

namespace gobo::test {

/// Two unwrappings of a ball, and one of an open tube.
enum class Shape {
    /// One island that fills the UV square, with no room at its seam.
    globe,
    /// Six islands, each turned or mirrored in its own way.
    dice,
    /// Two halves, of which one is turned and squeezed.
    tube
};

/// Of diameter 1, with about 12 · detail² triangles.
mesh::Mesh make_shape(Shape shape, int detail);

std::string as_obj(const mesh::Mesh& mesh);

}  // namespace gobo::test
