#pragma once

#include "model.hpp"
#include "seam_rays.hpp"

namespace gobo::skin {

/// A model unwrapped at one size: what each texel of its lightmap stands for.
struct TexelAtlas {
    TexelAtlas(std::shared_ptr<const Model> unwrapped, int side);

    Size size() const { return {atlas.size(), atlas.size()}; }

    std::shared_ptr<const Model> model;
    mesh::Atlas atlas;
    gl::Geometry geometry;
    /// Its alpha is 1 on an island, 0.5 in a gutter, and 0 elsewhere.
    gl::Texture positions;
    /// Its alpha is 1 beside a cut.
    gl::Texture normals;
    gl::Texture tangents;
    /// Both steps of Axes::surface.
    gl::Texture steps;

    /// The vertices' values, for a mesh that is remapped.
    struct Remapping {
        gl::Texture map_uvs;
        gl::Texture colors;
        /// Vertex::material, and then a texel's side in the UVs of the albedo and of the normal map.
        gl::Texture materials;
    };
    std::optional<Remapping> remapping;
};

/// Where on an atlas a blur has work to do, and how it gets across the seams.
struct SeamTiles {
    struct Key {
        mesh::Axes axes;
        float reach;
        bool join_seams;

        bool operator==(const Key&) const = default;
    };

    static constexpr int rays_a_row = 4096;

    SeamTiles(const TexelAtlas& unwrapped, Key wanted)
        : SeamTiles(unwrapped, wanted, {unwrapped.atlas, wanted.axes, wanted.reach, wanted.join_seams}) {}

    Key key;
    gl::Geometry plain;
    gl::Geometry crossing;
    gl::Texture rays;

private:
    SeamTiles(const TexelAtlas& unwrapped, Key wanted, mesh::SeamRays traced);
};

}  // namespace gobo::skin
