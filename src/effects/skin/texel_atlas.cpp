#include "texel_atlas.hpp"

#include <glm/common.hpp>
#include <glm/exponential.hpp>

namespace gobo::skin {
namespace {

using namespace mesh;

/// A corner holds its place, from 0 to 1, and the column and number of its block's first tile.
gl::Geometry rectangles(std::span<const SeamRays::Block> blocks, int size) {
    std::vector<vec4> corners;
    std::vector<Triangle> triangles;
    for (const SeamRays::Block& block : blocks) {
        const auto first = static_cast<std::uint32_t>(corners.size());
        triangles.insert(triangles.end(), {{first, first + 1, first + 2}, {first + 2, first + 1, first + 3}});
        for (int i = 0; i < 4; ++i) {
            const vec2 texel =
                vec2(block.x + i % 2 * block.width, block.y + i / 2 * block.height) * float{Atlas::tile};
            corners.emplace_back(texel / static_cast<float>(size), block.x, block.number);
        }
    }
    return {std::span<const vec4>(corners), {4}, std::span<const Triangle>(triangles)};
}

/// How many times larger a triangle is in the UVs of the albedo and of the normal map than in the lightmap's.
vec2 map_scales(const Surface& surface, int triangle) {
    const Vertex& a = surface.corner(triangle, 0);
    const vec4 s = surface.corner(triangle, 1).map_uvs - a.map_uvs;
    const vec4 t = surface.corner(triangle, 2).map_uvs - a.map_uvs;
    const float own = cross(surface.corner(triangle, 1).uv - a.uv, surface.corner(triangle, 2).uv - a.uv);
    return sqrt(abs(vec2(s.x * t.y - s.y * t.x, s.z * t.w - s.w * t.z) / own));
}

}  // namespace

TexelAtlas::TexelAtlas(std::shared_ptr<const Model> unwrapped, int side)
    : model(std::move(unwrapped)),
      atlas(model->surface, side),
      geometry(std::span<const Vertex>(inset_vertices(atlas)), {3, 3, 2, 4, 2, 3, 4, 2},
               std::span<const Triangle>(model->surface.mesh.triangles)),
      positions(size(), GL_RGBA32F),
      normals(size(), GL_RGBA16F),
      tangents(size(), GL_RGBA16F),
      steps(size(), GL_RGBA16F) {
    // Row 0 is at the top, which mirrors the picture.
    if (model->surface.solidity() > 0) geometry.show_only(GL_CW);
    constexpr int batch = 16;
    std::vector textures{&positions, &normals, &tangents, &steps};
    if (model->surface.mesh.is_remapped) {
        remapping = {gl::Texture(size(), GL_RGBA32F), gl::Texture(size(), GL_RGBA16F),
                     gl::Texture(size(), GL_RGBA16F)};
        textures.insert(textures.end(), {&remapping->map_uvs, &remapping->colors, &remapping->materials});
    }
    std::vector<std::vector<vec4>> rows(textures.size());
    for (int top = 0; top < side; top += batch) {
        const int count = std::min(batch, side - top);
        for (std::vector<vec4>& texels : rows) texels.assign(side * count, vec4());
        for (int i = 0; i < side * count; ++i) {
            const Atlas::Sample sample = atlas.at(i % side, top + i / side);
            if (sample.triangle < 0) continue;
            const Vertex vertex = vertex_at(model->surface, sample);
            const auto [first, second] = steps_at(atlas, sample, Axes::surface);
            rows[0][i] = {vertex.position, sample.in_gutter ? 0.5 : 1};
            rows[1][i] = {vertex.normal, atlas.is_beside_cut(i % side, top + i / side) ? 1 : 0};
            rows[2][i] = vertex.tangent;
            rows[3][i] = {first, second};
            if (!remapping) continue;
            rows[4][i] = vertex.map_uvs;
            rows[5][i] = {vertex.color, 1};
            rows[6][i] = {vertex.material,
                          map_scales(model->surface, sample.triangle) / static_cast<float>(side)};
        }
        for (std::size_t i = 0; i < rows.size(); ++i)
            textures[i]->write_rows(top, count, rows[i].data(), GL_RGBA, GL_FLOAT);
    }
}

SeamTiles::SeamTiles(const TexelAtlas& unwrapped, Key wanted, SeamRays traced)
    : key(wanted),
      plain(rectangles(traced.plain, unwrapped.atlas.size())),
      crossing(rectangles(traced.crossing, unwrapped.atlas.size())),
      rays({rays_a_row, std::max(ceil_div(static_cast<int>(traced.rays.size()), rays_a_row), 1)},
           GL_RGBA32UI) {
    traced.rays.resize(rays_a_row * rays.size().height);
    rays.write_rows(0, rays.size().height, traced.rays.data(), GL_RGBA_INTEGER, GL_UNSIGNED_INT);
}

}  // namespace gobo::skin
