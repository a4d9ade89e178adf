#pragma once

#include "mesh.hpp"

namespace gobo::mesh {

/// A prepared mesh, with how its triangles join. Edge `3t + i` runs from corner i of triangle t to the next.
class Surface {
public:
    /// How a triangle lies in the UV square.
    struct Chart {
        std::array<vec2, 3> uvs;
        /// 1 or -1 by its winding there, or 0 if it has no area.
        float winding;
        /// The surface's change with u and with v, and the other way round.
        vec3 along_u, along_v;
        vec3 u_gradient, v_gradient;

        vec3 to_surface(vec2 step) const { return along_u * step.x + along_v * step.y; }
        vec2 to_uv(vec3 step) const { return {dot(u_gradient, step), dot(v_gradient, step)}; }
    };

    struct Join {
        /// The other triangle's edge, or -1 at a border.
        int edge = -1;
        /// Whether that edge runs the other way, as it does between triangles that face alike.
        bool reversed = true;
        /// Whether a straight line in the UV square cannot carry on: at a border, a seam or a fold.
        bool cut = true;
    };

    explicit Surface(Mesh prepared);

    /// 1 if it is closed, but for holes that are a small part of the whole; -1 if it is so but inside out;
    /// and otherwise 0.
    int solidity() const;

    const Vertex& corner(int triangle, int index) const {
        return mesh.vertices[mesh.triangles[triangle][index % 3]];
    }

    Mesh mesh;
    std::vector<Chart> charts;
    std::vector<Join> joins;
};

}  // namespace gobo::mesh
