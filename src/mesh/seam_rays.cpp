#include "seam_rays.hpp"

#include <algorithm>
#include <glm/common.hpp>
#include <glm/packing.hpp>

namespace gobo::mesh {
namespace {

/// Well within what a half float holds.
constexpr float far = 30'000;

vec2 bounded(vec2 step) {
    return step * std::min(1.0F, 1000 / std::max(length(step), 1e-20F));
}

struct Exit {
    /// -1 if there is no cut within reach.
    int edge;
    float steps;
};

/// Walks from triangle to triangle along a straight line in UV, to the first cut.
Exit walk(const Surface& surface, int triangle, vec2 from, vec2 step, float reach) {
    for (int count = 0; count < 1000; ++count) {
        const Surface::Chart& chart = surface.charts[triangle];
        Exit exit{-1, reach};
        for (int i = 0; i < 3; ++i) {
            const vec2 along = (chart.uvs[i == 2 ? 0 : i + 1] - chart.uvs[i]) * chart.winding;
            const float outward = cross(step, along);
            const float room = cross(chart.uvs[i] - from, along);
            if (outward > 0 && room < exit.steps * outward) exit = {3 * triangle + i, room / outward};
        }
        if (exit.edge < 0 || surface.joins[exit.edge].cut) return {exit.edge, std::max(exit.steps, 0.0F)};
        triangle = surface.joins[exit.edge].edge / 3;
    }
    return {-1, reach};
}

/// Lays the triangle beyond the edge flat beside this one, and carries the ray on there. Gives that triangle.
int cross_over(const Surface& surface, int edge, float stride, Ray& ray) {
    const Surface::Join join = surface.joins[edge];
    const Surface::Chart& near = surface.charts[edge / 3];
    if (join.edge < 0) {
        ray.onward = -ray.step;
        return edge / 3;
    }
    const vec2 side = near.uvs[(edge + 1) % 3] - near.uvs[edge % 3];
    const float way = std::clamp(dot(ray.entry - near.uvs[edge % 3], side) / dot(side, side), 0.0F, 1.0F);
    const int triangle = join.edge / 3;
    const Vertex& start = surface.corner(triangle, join.edge);
    const Vertex& end = surface.corner(triangle, join.edge + 1);
    ray.entry = mix(start.uv, end.uv, join.reversed ? 1 - way : way);

    const vec3 hinge = unit_or(end.position - start.position, {});
    const vec3 opposite = surface.corner(triangle, join.edge + 2).position - start.position;
    const vec3 inward = unit_or(opposite - hinge * dot(hinge, opposite), {});
    const float cosine = dot(unit_or(near.to_surface(ray.step), {}), hinge);
    const vec3 direction = cosine * hinge + std::sqrt(std::max(1 - cosine * cosine, 1e-6F)) * inward;
    ray.onward = bounded(surface.charts[triangle].to_uv(direction * stride));
    return triangle;
}

SeamRays::Packed packed(const Ray& ray) {
    return {packHalf2x16(ray.step), packHalf2x16(vec2(ray.crossing, ray.limit)), packUnorm2x16(ray.entry),
            packHalf2x16(ray.onward)};
}

/// Counts the cut tiles in any rectangle of them.
class CutCounts {
public:
    explicit CutCounts(const Atlas& atlas) : tiles_(atlas.tiles()), sums_((tiles_ + 1) * (tiles_ + 1)) {
        for (int y = 0; y < tiles_; ++y) {
            for (int x = 0; x < tiles_; ++x)
                sums_[(y + 1) * (tiles_ + 1) + x + 1] =
                    before(x, y + 1) + before(x + 1, y) - before(x, y) + (atlas.is_cut(x, y) ? 1 : 0);
        }
    }

    bool any_near(int x, int y, glm::ivec2 reach) const {
        const glm::ivec2 low = glm::ivec2(x, y) - reach;
        const glm::ivec2 high = glm::ivec2(x, y) + reach + 1;
        return before(high.x, high.y) + before(low.x, low.y) > before(low.x, high.y) + before(high.x, low.y);
    }

private:
    int before(int x, int y) const {
        return sums_[std::clamp(y, 0, tiles_) * (tiles_ + 1) + std::clamp(x, 0, tiles_)];
    }

    int tiles_;
    std::vector<int> sums_;
};

void extend(std::vector<SeamRays::Block>& rows, int x, int y, int number) {
    if (rows.empty() || rows.back().y != y || rows.back().x + rows.back().width != x)
        rows.push_back({x, y, 0, 1, number});
    ++rows.back().width;
}

/// Covers the tiles that are left with blocks that are as square as can be. A renderer shades twice what
/// lies on a rectangle's diagonal, which is half of a thin one.
std::vector<SeamRays::Block> blocks_of(std::vector<bool> left, int tiles) {
    const auto all_left = [&](int x, int y, int width, int height) {
        bool all = x + width <= tiles && y + height <= tiles;
        for (int i = 0; all && i < width * height; ++i) all = left[(y + i / width) * tiles + x + i % width];
        return all;
    };
    std::vector<SeamRays::Block> blocks;
    for (int tile = 0; tile < tiles * tiles; ++tile) {
        if (!left[tile]) continue;
        auto& [x, y, width, height, number] =
            blocks.emplace_back(SeamRays::Block{tile % tiles, tile / tiles, 1, 1, 0});
        while (all_left(x + width, y, 1, height + 1) && all_left(x, y + height, width, 1)) {
            ++width;
            ++height;
        }
        while (all_left(x, y + height, width, 1)) ++height;
        while (all_left(x + width, y, 1, height)) ++width;
        for (int i = 0; i < width * height; ++i) left[(y + i / width) * tiles + x + i % width] = false;
    }
    return blocks;
}

}  // namespace

std::array<vec2, 2> steps_at(const Atlas& atlas, const Atlas::Sample& sample, Axes axes) {
    if (axes == Axes::texels) return {vec2(1.0 / atlas.size(), 0), vec2(0, 1.0 / atlas.size())};
    const Surface& surface = atlas.surface();
    const Surface::Chart& chart = surface.charts[sample.triangle];
    vec3 smooth{};
    for (int i = 0; i < 3; ++i) smooth += sample.weights[i] * surface.corner(sample.triangle, i).normal;
    // The directions swirl where the surface faces this way, so it is a way that few flat things face.
    constexpr vec3 pole(0.29F, 0.88F, -0.38F);
    const vec3 flat = unit_or(cross(chart.along_u, chart.along_v), {0, 0, 1});
    const vec3 level = cross(pole, smooth);
    const vec3 first = unit_or(level - flat * dot(flat, level), unit_or(chart.along_u, {}));
    return {bounded(chart.to_uv(first)), bounded(chart.to_uv(cross(flat, first)))};
}

Ray trace(const Surface& surface, const Atlas::Sample& from, vec2 step, float reach) {
    const Exit first = walk(surface, from.triangle, from.uv, step, reach);
    // A gutter texel is not where its point is, so its ray starts with a jump.
    if (from.in_gutter && first.steps > 0.01F * reach) return {step, 0, first.steps, from.uv, step};
    if (first.edge < 0) return {step, far, far};
    Ray ray{
        .step = step, .crossing = from.in_gutter ? 0 : first.steps, .entry = from.uv + first.steps * step};
    const int beyond =
        cross_over(surface, first.edge, length(surface.charts[from.triangle].to_surface(step)), ray);
    ray.limit = ray.crossing + walk(surface, beyond, ray.entry, ray.onward, reach - ray.crossing).steps;
    return ray;
}

SeamRays::SeamRays(const Atlas& atlas, Axes axes, float reach, bool mend) {
    constexpr int side = Atlas::tile;
    const CutCounts cuts(atlas);
    std::vector<bool> is_plain(atlas.tiles() * atlas.tiles());
    std::array<Atlas::Sample, side * side> samples;
    std::array<std::array<vec2, 2>, side * side> steps{};
    std::array<Packed, rays_a_tile> found{};
    for (int tile = 0; tile < atlas.tiles() * atlas.tiles(); ++tile) {
        const int x = tile % atlas.tiles();
        const int y = tile / atlas.tiles();
        vec2 extent{};
        for (int i = 0; i < side * side; ++i) {
            samples[i] = atlas.at(x * side + i % side, y * side + i / side);
            if (samples[i].triangle < 0) continue;
            steps[i] = steps_at(atlas, samples[i], axes);
            extent = max(extent, max(abs(steps[i][0]), abs(steps[i][1])));
        }
        if (extent == vec2()) continue;

        bool crosses = false;
        if (mend &&
            cuts.any_near(x, y,
                          ceil(min(extent * reach, 1.0F) * static_cast<float>(atlas.size()) / float{side}))) {
            for (int i = 0; i < rays_a_tile; ++i) {
                const int texel = i / 2 % (side * side);
                const vec2 step = steps[texel][i / (rays_a_tile / 2)] * (i % 2 == 0 ? -1.0F : 1.0F);
                const Ray ray =
                    samples[texel].triangle < 0 ? Ray() : trace(atlas.surface(), samples[texel], step, reach);
                crosses = crosses || ray.crossing < far;
                found[i] = packed(ray);
            }
        }
        is_plain[tile] = !crosses;
        if (!crosses) continue;
        extend(crossing, x, y, static_cast<int>(rays.size() / rays_a_tile));
        rays.insert(rays.end(), found.begin(), found.end());
    }
    plain = blocks_of(std::move(is_plain), atlas.tiles());
}

}  // namespace gobo::mesh
