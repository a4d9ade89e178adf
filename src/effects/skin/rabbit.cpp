#include "rabbit.hpp"

#include <cstring>
#include <glm/gtc/constants.hpp>
#include <glm/gtc/quaternion.hpp>

namespace gobo::skin {
namespace {

using namespace mesh;

/// An ellipsoid. One that is off the middle has a twin on the other side.
struct Part {
    vec3 centre;
    vec3 radii;
    /// In degrees, about x, y and z.
    vec3 turn;
    /// Left, top, width and height in the UV square, in 32nds. A twin is to its right.
    glm::ivec4 island;
    /// How far its sides curl forward.
    float curl = 0;
    Rgba tint{255, 255, 255};
};

constexpr int squares = 32;

const std::array<Part, 11> parts{{
    {{0, 0.27F, -0.05F}, {0.25F, 0.28F, 0.27F}, {-12, 0, 0}, {0, 0, 19, 11}},
    {{0, 0.61F, 0.08F}, {0.2F, 0.17F, 0.185F}, {8, 0, 0}, {0, 11, 19, 10}},
    {{0.125F, 0.96F, 0.01F}, {0.078F, 0.25F, 0.008F}, {-10, 22, -14}, {20, 0, 6, 11}, 0.055F},
    {{0.185F, 0.14F, -0.04F}, {0.115F, 0.145F, 0.18F}, {0, 10, 0}, {20, 11, 6, 6}},
    {{0.2F, 0.035F, 0.14F}, {0.062F, 0.125F, 0.042F}, {90, 18, 0}, {20, 17, 6, 5}},
    {{0.085F, 0.17F, 0.19F}, {0.05F, 0.175F, 0.055F}, {-14, 0, 4}, {0, 21, 5, 7}},
    {{0.043F, 0.555F, 0.228F}, {0.06F, 0.046F, 0.045F}, {0, 20, 0}, {10, 21, 5, 4}},
    {{0, 0.12F, -0.33F}, {0.075F, 0.075F, 0.075F}, {}, {20, 22, 6, 4}},
    {{0.098F, 0.645F, 0.222F}, {0.024F, 0.03F, 0.018F}, {-8, 32, 0}, {0, 29, 3, 3}, 0, {44, 30, 30}},
    {{0, 0.592F, 0.262F}, {0.024F, 0.016F, 0.016F}, {}, {8, 29, 3, 3}, 0, {235, 165, 175}},
    {{0, 0.515F, 0.21F}, {0.04F, 0.028F, 0.04F}, {}, {26, 22, 5, 4}},
}};

void add(Mesh& mesh, const Part& part, int side) {
    const int around = 8 * part.island.z + 16;
    const int down = 6 * part.island.w + 12;
    const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
    const glm::quat turn(radians(part.turn));
    const vec2 corner = vec2(part.island.x + side * part.island.z, part.island.y) + 0.15F;
    for (int j = 0; j <= down; ++j) {
        for (int i = 0; i <= around; ++i) {
            const vec2 way = vec2(i, j) / vec2(around, down);
            const float longitude =
                glm::two_pi<float>() * static_cast<float>(i % around) / static_cast<float>(around);
            const float ring = j == down ? 0 : std::sin(glm::pi<float>() * way.y);
            const vec3 ball(-ring * std::sin(longitude), std::cos(glm::pi<float>() * way.y),
                            -ring * std::cos(longitude));
            vec3 at = part.centre + turn * (ball * part.radii + vec3(0, 0, part.curl * ball.x * ball.x));
            if (side == 1) at.x = -at.x;
            mesh.vertices.push_back(
                {.position = at,
                 .uv = (corner + way * (vec2(part.island.z, part.island.w) - 0.3F)) / float{squares}});
            if (i == around || j == down) continue;
            const std::uint32_t here = first + j * (around + 1) + i;
            const std::uint32_t across = here + (side == 0 ? 1 : around + 1);
            const std::uint32_t under = here + (side == 0 ? around + 1 : 1);
            mesh.triangles.push_back({here, under, across});
            mesh.triangles.push_back({across, under, here + around + 2});
        }
    }
}

int copies_of(const Part& part) {
    return part.centre.x > 0 ? 2 : 1;
}

}  // namespace

Mesh rabbit() {
    Mesh mesh;
    for (const Part& part : parts) {
        for (int side = 0; side < copies_of(part); ++side) add(mesh, part, side);
    }
    mesh.material_of.resize(mesh.vertices.size(), mesh.add_material({}));
    return mesh;
}

Frame rabbit_markings() {
    constexpr int square = 8;
    Frame picture = FramePool().make({.size = {square * squares, square * squares}});
    fill_plane(picture, 0, 255);
    for (const Part& part : parts) {
        const glm::ivec4 island = part.island * square;
        for (int y = island.y; y < island.y + island.w; ++y) {
            for (int x = island.x; x < island.x + island.z * copies_of(part); ++x)
                std::memcpy(picture.planes[0].row(y) + 4 * x, &part.tint, 4);
        }
    }
    return picture;
}

}  // namespace gobo::skin
