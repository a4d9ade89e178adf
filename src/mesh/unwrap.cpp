// Box mapping: each face is projected along the axis that it faces most, and neighbours that share an axis
// form a chart. That stretches a face by 1.7 at most, and the blur allows for stretch and crosses seams.

#include <algorithm>
#include <glm/common.hpp>
#include <glm/mat2x2.hpp>
#include <numbers>
#include <utility>

#include "mesh.hpp"

namespace gobo::mesh {
namespace {

/// From 0 to 5: x, y and z, and then their opposites.
int facing_of(vec3 normal) {
    const vec3 size = abs(normal);
    const int axis = size.x >= std::max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
    return normal[axis] < 0 ? axis + 3 : axis;
}

vec2 projected(vec3 position, int facing) {
    return {position[(facing + 1) % 3],
            facing < 3 ? position[(facing + 2) % 3] : -position[(facing + 2) % 3]};
}

/// By normals that are smoothed, but not over creases, so that a scan's noise does not break it into specks.
std::vector<int> choose_facings(const Mesh& mesh, std::span<const EdgePair> pairs) {
    std::vector<vec3> own(mesh.triangles.size());
    std::ranges::transform(mesh.triangles, own.begin(), [&](const Triangle& triangle) {
        return unit_or(area_of(mesh, triangle), {0, 0, 1});
    });
    std::vector<vec3> smooth = own;
    for (int round = 0; round < 12; ++round) {
        std::vector<vec3> sums = smooth;
        for (const auto& [first, second, reversed] : pairs) {
            if (!reversed || dot(smooth[first / 3], smooth[second / 3]) < 0.5F) continue;
            sums[first / 3] += smooth[second / 3];
            sums[second / 3] += smooth[first / 3];
        }
        std::ranges::transform(sums, own, smooth.begin(), unit_or);
    }
    std::vector<int> facings(own.size());
    for (std::size_t i = 0; i < own.size(); ++i) {
        const int facing = facing_of(smooth[i]);
        const bool is_edge_on = own[i][facing % 3] * (facing < 3 ? 1.0F : -1.0F) < 0.25F;
        facings[i] = is_edge_on ? facing_of(own[i]) : facing;
    }
    return facings;
}

struct Island {
    std::vector<int> triangles;
    int facing = 0;
    /// After projecting: the turn that gives it the least box, which is wider than it is high.
    glm::mat2 turn{1};
    vec2 low{};
    vec2 sides{INFINITY};
    /// Of that box in the lightmap.
    vec2 place{};
};

std::vector<Island> find_islands(const Mesh& mesh) {
    const std::vector<EdgePair> pairs = pair_edges(mesh, [](int) { return true; });
    std::vector<int> facings = choose_facings(mesh, pairs);
    std::vector<int> across(3 * facings.size(), -1);
    for (const auto& [first, second, reversed] : pairs) {
        if (!reversed) continue;
        across[first] = second / 3;
        across[second] = first / 3;
    }
    constexpr int taken = -1;
    std::vector<Island> islands;
    for (int seed = 0; seed < std::ssize(facings); ++seed) {
        if (facings[seed] == taken) continue;
        Island& island = islands.emplace_back(Island{{seed}, std::exchange(facings[seed], taken)});
        for (std::size_t i = 0; i < island.triangles.size(); ++i) {
            for (const int next : std::span(across).subspan(std::size_t{3} * island.triangles[i], 3)) {
                if (next < 0 || facings[next] != island.facing) continue;
                facings[next] = taken;
                island.triangles.push_back(next);
            }
        }
    }
    return islands;
}

void fit_box(const Mesh& mesh, Island& island) {
    constexpr int turns = 12;
    for (int i = 0; i < turns; ++i) {
        const float angle = std::numbers::pi_v<float> * static_cast<float>(i) / turns;
        const glm::mat2 turn(std::cos(angle), std::sin(angle), -std::sin(angle), std::cos(angle));
        vec2 low(INFINITY);
        vec2 high(-INFINITY);
        for (const int triangle : island.triangles) {
            for (const std::uint32_t index : mesh.triangles[triangle]) {
                const vec2 at = turn * projected(mesh.vertices[index].position, island.facing);
                low = min(low, at);
                high = max(high, at);
            }
        }
        // Of two equal boxes, the lower wins.
        const auto cost = [](vec2 sides) { return sides.y * (sides.x + 0.01F * sides.y); };
        if (cost(high - low) < cost(island.sides))
            std::tie(island.turn, island.low, island.sides) = std::tuple(turn, low, high - low);
    }
}

/// In rows, from the tallest. False if they do not fit at this scale.
bool pack(std::span<Island> islands, float scale) {
    // Four texels of the usual lightmap, unless the gaps would take all the room.
    const float gap = std::min(1.0F / 256, 0.4F / std::sqrt(static_cast<float>(islands.size())));
    vec2 at(gap / 2);
    float row = 0;
    for (Island& island : islands) {
        const vec2 sides = island.sides * scale + gap;
        if (at.x + sides.x > 1) at = {gap / 2, at.y + std::exchange(row, 0.0F)};
        island.place = at;
        at.x += sides.x;
        row = std::max(row, sides.y);
        if (at.x > 1 || at.y + row > 1) return false;
    }
    return true;
}

}  // namespace

void unwrap(Mesh& mesh) {
    std::vector<Island> islands = find_islands(mesh);
    for (Island& island : islands) fit_box(mesh, island);
    std::ranges::sort(islands, {},
                      [](const Island& island) { return std::pair(-island.sides.y, island.triangles[0]); });
    float scale = 0;
    for (int bit = 6; bit > -16; --bit) {
        if (const float larger = scale + std::ldexp(1.0F, bit); pack(islands, larger)) scale = larger;
    }
    pack(islands, scale);

    Mesh split;
    // Each vertex's latest copy. One from before an island's first is another island's.
    std::vector<std::int64_t> copies(mesh.vertices.size(), -1);
    for (const Island& island : islands) {
        const std::int64_t first = std::ssize(split.vertices);
        for (const int triangle : island.triangles) {
            for (std::uint32_t& index : mesh.triangles[triangle]) {
                if (copies[index] < first) {
                    copies[index] = std::ssize(split.vertices);
                    Vertex& vertex = split.vertices.emplace_back(mesh.vertices[index]);
                    vertex.uv =
                        island.place +
                        (island.turn * projected(vertex.position, island.facing) - island.low) * scale;
                    split.material_of.push_back(mesh.material_of[index]);
                }
                index = static_cast<std::uint32_t>(copies[index]);
            }
        }
    }
    mesh.vertices = std::move(split.vertices);
    mesh.material_of = std::move(split.material_of);
    mesh.is_unwrapped = mesh.is_remapped = true;
}

}  // namespace gobo::mesh
