#pragma once

#include "gl_geometry.hpp"

namespace gobo::gl {

/// Draws a mesh with smooth edges, at four samples a pixel if the driver has them.
class Multisampler {
public:
    struct Area {
        int x;
        int y;
        Size size;
    };

    explicit Multisampler(Size size);

    /// With the current program. Only `area` of the target is written, and what the mesh does not cover of
    /// that becomes clear.
    void draw(const Geometry& mesh, Area area, const Texture& target) const;

private:
    Handle color_;
    Handle depth_;
    Handle drawn_;
    Handle resolved_;
};

}  // namespace gobo::gl
