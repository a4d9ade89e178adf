#pragma once

#include <glm/geometric.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>
#include <span>

#include "host.hpp"

namespace gobo::mesh {

using glm::vec2;
using glm::vec3;
using glm::vec4;

inline constexpr std::size_t max_triangles = 5'000'000;

struct Vertex {
    vec3 position{};
    /// Zero if the file has none.
    vec3 normal{};
    /// From the top left of a picture.
    vec2 uv{};
    /// Along u. Its w is the side of cross(normal, tangent) on which the picture's top lies.
    vec4 tangent{};
    /// Added to `uv` when the lightmap is read.
    vec2 inset{};
};

/// A picture that a mesh names. It is read only if it is used.
struct Picture {
    /// Empty if there is none.
    std::string name;
    std::function<Bytes()> read;
};

struct Material {
    /// Linear.
    vec3 color{1};
    Picture albedo;
    Picture normal;
};

using Triangle = std::array<std::uint32_t, 3>;

struct Mesh {
    std::vector<Vertex> vertices;
    std::vector<Triangle> triangles;
    std::vector<Material> materials;
    /// An index into `materials` for each vertex.
    std::vector<int> material_of;

    /// Gives the index of this material, or of one like it that is there already.
    int add_material(const Material& material);

    /// Throws past the limit.
    void check_room_for(std::size_t more) const;
};

/// Reads glTF, GLB or OBJ, whichever the bytes hold. What the file refers to is beside `path`.
Mesh read_mesh(const Bytes& bytes, const std::string& path, Host& host);
Mesh read_gltf(const Bytes& bytes, const std::string& path, Host& host);
Mesh read_obj(const Bytes& bytes, const std::string& path, Host& host);

/// With several materials, each gets one square of a grid this many a side, in reading order.
int material_grid(const Mesh& mesh);

/// Checks a mesh and makes it ready for use: centred, with a longest side of 1, no degenerate triangles,
/// normals and tangents, and the UVs of each material in a square of their own.
void prepare(Mesh& mesh, bool flip_v);

/// For each vertex, a number that it shares with those in the same place.
std::vector<std::uint32_t> weld(const std::vector<Vertex>& vertices);

inline float cross(vec2 a, vec2 b) {
    return a.x * b.y - a.y * b.x;
}

/// `otherwise` if the vector has no direction.
inline vec3 unit_or(vec3 vector, vec3 otherwise) {
    const float squared = dot(vector, vector);
    return squared > 1e-30F && squared < 1e30F ? vector / std::sqrt(squared) : otherwise;
}

}  // namespace gobo::mesh
