#pragma once

#include <glm/geometric.hpp>
#include <glm/mat3x2.hpp>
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
    /// From the top left: of a picture as it is read, and of the lightmap once the mesh is prepared.
    vec2 uv{};
    /// Along u. Its w is the side of cross(normal, tangent) on which the picture's top lies.
    vec4 tangent{};
    /// Added to `uv` when the lightmap is read.
    vec2 inset{};
    /// Linear. It multiplies the albedo.
    vec3 color{1};
    /// Where its albedo and its normal map are read. These may lie outside 0 to 1.
    vec4 map_uvs{};
    /// Its material's number, and the albedo's Picture::wrap_code() plus 9 times the normal map's.
    vec2 material{};
};

/// What a picture shows outside 0 to 1.
enum class Wrap { repeat, clamp, mirror };

/// A picture that a mesh names. It is read only if it is used.
struct Picture {
    int wrap_code() const { return static_cast<int>(wraps[0]) + 3 * static_cast<int>(wraps[1]); }
    bool operator==(const Picture& other) const {
        return name == other.name && transform == other.transform && wraps == other.wraps;
    }

    /// Empty if there is none.
    std::string name;
    std::function<Bytes()> read;
    /// From the mesh's UVs to its own.
    glm::mat3x2 transform{1};
    std::array<Wrap, 2> wraps{};
};

struct Material {
    /// Linear.
    vec3 color{1};
    Picture albedo;
    Picture normal;

    bool operator==(const Material&) const = default;
};

using Triangle = std::array<std::uint32_t, 3>;

struct Mesh {
    std::vector<Vertex> vertices;
    std::vector<Triangle> triangles;
    std::vector<Material> materials;
    /// An index into `materials` for each vertex.
    std::vector<int> material_of;
    /// Whether some face has none.
    bool lacks_uvs = false;

    // Once it is prepared.
    /// Whether the lightmap's UVs have been made here.
    bool is_unwrapped = false;
    /// Whether its pictures cannot be read at the lightmap's UVs, or are to be multiplied by vertex colours.
    bool is_remapped = false;

    bool has_colors() const;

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
/// normals and tangents, and the UVs of each material in a square of their own. If they are missing or
/// do not lie within one tile, it is unwrapped.
void prepare(Mesh& mesh, bool flip_v);

/// Gives a prepared mesh new UVs for its lightmap, in which no two faces overlap.
void unwrap(Mesh& mesh);

/// Twice a triangle's area, along its normal.
vec3 area_of(const Mesh& mesh, const Triangle& triangle);

/// Edge `3t + i` runs from corner i of triangle t to the next.
struct EdgePair {
    int first;
    int second;
    /// Whether they run opposite ways, as they do between triangles that face alike.
    bool reversed;
};

/// The edges that meet, among the triangles whose number `counts` is true for.
std::vector<EdgePair> pair_edges(const Mesh& mesh, const std::function<bool(int)>& counts);

/// The file that a mesh or material file names, which may be in quotes, in another letter case, or under a
/// path of the machine that it was made on. If there is none, the plain reading.
std::string find_named_file(const std::string& naming_file, std::string name);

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
