#pragma once

#include "surface.hpp"

namespace gobo::mesh {

/// Which triangle each texel of a square map stands for.
class Atlas {
public:
    /// Texels that lie this near to an island stand for the nearest point of its edge, so that filtering
    /// never meets an empty one.
    static constexpr int gutter = 3;

    /// The side of the squares in which texels are sorted by what they need.
    static constexpr int tile = 8;

    struct Sample {
        /// -1 for an empty texel.
        int triangle = -1;
        bool in_gutter = false;
        vec2 uv{};
        /// Of the triangle's corners.
        vec3 weights{};
    };

    /// For UVs that judge_uvs() does not find useless.
    Atlas(const Surface& surface, int size);

    const Surface& surface() const { return surface_; }
    int size() const { return size_; }
    int tiles() const { return ceil_div(size_, tile); }

    Sample at(int x, int y) const;

    bool is_beside_cut(int x, int y) const { return beside_cut_[y * size_ + x]; }

    /// Whether a cut or its gutter passes through the tile.
    bool is_cut(int tile_x, int tile_y) const { return cut_tiles_[tile_y * tiles() + tile_x]; }

    /// The share of the covered texels that are covered more than once.
    double overlap() const { return overlap_; }

    /// The side of an average texel on the surface.
    double texel_size() const { return texel_size_; }

private:
    void cover(int triangle);
    void add_gutter(int edge);

    const Surface& surface_;
    int size_;
    /// A triangle, or in a gutter -2 less an edge; -1 if neither.
    std::vector<int> owners_;
    std::vector<bool> doubled_;
    std::vector<bool> beside_cut_;
    std::vector<bool> cut_tiles_;
    double overlap_ = 0;
    double texel_size_ = 0;
};

/// The mesh's vertices, with an inset of a texel wherever filtering would otherwise reach another island.
std::vector<Vertex> inset_vertices(const Atlas& atlas);

inline constexpr double tolerated_overlap = 0.01;

/// As a lightmap's. Useless ones cover next to nothing, collapse faces, or are no unwrapping at all.
enum class UvQuality { good, overlapping, useless };
UvQuality judge_uvs(const Surface& surface);

/// What is at a sample, between the corners of its triangle.
Vertex vertex_at(const Surface& surface, const Atlas::Sample& sample);

}  // namespace gobo::mesh
