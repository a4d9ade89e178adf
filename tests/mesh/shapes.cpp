#include "shapes.hpp"

#include <fmt/format.h>

#include <numbers>

namespace gobo::test {
namespace {

using namespace mesh;

constexpr float pi = std::numbers::pi_v<float>;

/// `at` gives the position and the UV for a place in the unit square.
template <class At>
void add_patch(Mesh& mesh, int columns, int rows, At at) {
    const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
    for (int y = 0; y <= rows; ++y) {
        for (int x = 0; x <= columns; ++x) {
            const auto [position, uv] = at(vec2(x, y) / vec2(columns, rows));
            mesh.vertices.push_back({.position = position, .uv = uv});
            const std::uint32_t here = first + y * (columns + 1) + x;
            if (x == columns || y == rows) continue;
            mesh.triangles.insert(mesh.triangles.end(), {{here, here + columns + 1, here + 1},
                                                         {here + 1, here + columns + 1, here + columns + 2}});
        }
    }
}

}  // namespace

Mesh make_shape(Shape shape, int detail) {
    Mesh mesh;
    if (shape == Shape::globe) {
        add_patch(mesh, 3 * detail, 2 * detail, [](vec2 way) {
            const float ring = std::sin(pi * way.y);
            return std::pair(0.5F * vec3(ring * std::sin(2 * pi * way.x), std::cos(pi * way.y),
                                         ring * std::cos(2 * pi * way.x)),
                             way);
        });
    }
    for (int face = 0; shape == Shape::dice && face < 6; ++face) {
        add_patch(mesh, detail, detail, [face](vec2 way) {
            const float sign = face < 3 ? 1 : -1;
            vec3 at{};
            at[face % 3] = sign;
            at[(face + 1) % 3] = sign * (2 * way.x - 1);
            at[(face + 2) % 3] = 1 - 2 * way.y;
            const vec2 turned = face % 2 == 0 ? way : vec2(face == 3 ? way.y : 1 - way.y, way.x);
            return std::pair(0.5F * normalize(at),
                             (vec2(face % 3, face / 3) + 0.04F + 0.92F * turned) / vec2(3, 2));
        });
    }
    for (int half = 0; shape == Shape::tube && half < 2; ++half) {
        add_patch(mesh, 2 * detail, detail, [half](vec2 way) {
            const float angle = pi * (way.x + static_cast<float>(half));
            return std::pair(vec3(0.5 * std::sin(angle), 0.5 - way.y, 0.5 * std::cos(angle)),
                             half == 0 ? way * vec2(1, 0.55) : vec2(0.1 + 0.7 * way.y, 1 - 0.42 * way.x));
        });
    }
    mesh.material_of.resize(mesh.vertices.size(), mesh.add_material({}));
    return mesh;
}

std::string as_obj(const Mesh& mesh) {
    std::string text;
    for (const Vertex& vertex : mesh.vertices)
        text += fmt::format("v {} {} {}\nvt {} {}\n", vertex.position.x, vertex.position.y, vertex.position.z,
                            vertex.uv.x, 1 - vertex.uv.y);
    for (const auto [a, b, c] : mesh.triangles)
        text += fmt::format("f {0}/{0} {1}/{1} {2}/{2}\n", a + 1, b + 1, c + 1);
    return text;
}

}  // namespace gobo::test
