#include "mesh.hpp"

#include <algorithm>
#include <filesystem>
#include <glm/common.hpp>
#include <glm/gtc/type_precision.hpp>
#include <unordered_map>
#include <utility>

#include "fail.hpp"
#include "text.hpp"

namespace gobo::mesh {
namespace {

constexpr std::size_t max_materials = 64;

/// Checks the indices, and leaves out the vertices that nothing uses, so that they frame nothing.
void drop_unused(Mesh& mesh) {
    constexpr std::uint32_t unused = UINT32_MAX;
    std::vector<std::uint32_t> renumbered(mesh.vertices.size(), unused);
    Mesh kept;
    for (Triangle& triangle : mesh.triangles) {
        for (std::uint32_t& index : triangle) {
            if (index >= renumbered.size())
                fail("an index is out of range: {}, with {} vertices", index, renumbered.size());
            if (renumbered[index] == unused) {
                renumbered[index] = static_cast<std::uint32_t>(kept.vertices.size());
                kept.vertices.push_back(mesh.vertices[index]);
                kept.material_of.push_back(mesh.material_of[index]);
            }
            index = renumbered[index];
        }
    }
    mesh.vertices = std::move(kept.vertices);
    mesh.material_of = std::move(kept.material_of);
}

void centre(std::vector<Vertex>& vertices) {
    glm::dvec3 low(INFINITY);
    glm::dvec3 high(-INFINITY);
    for (const Vertex& vertex : vertices) {
        const glm::dvec3 at = vertex.position;
        if (!std::isfinite(at.x + at.y + at.z)) fail("a vertex has a position that is not a number");
        low = min(low, at);
        high = max(high, at);
    }
    const double side = std::max({high.x - low.x, high.y - low.y, high.z - low.z, 1e-40});
    for (Vertex& vertex : vertices)
        vertex.position = (glm::dvec3(vertex.position) - (low + high) / 2.0) / side;
}

void place_uvs(Mesh& mesh, bool flip_v) {
    // What an exporter's rounding leaves.
    constexpr float slack = 0.002F;
    const int grid = material_grid(mesh);
    for (std::size_t i = 0; i < mesh.vertices.size(); ++i) {
        vec2& uv = mesh.vertices[i].uv;
        if (std::isnan(uv.x + uv.y) || std::max(std::abs(uv.x - 0.5F), std::abs(uv.y - 0.5F)) > 0.5F + slack)
            fail("it has UVs outside 0-1, and a lightmap cannot repeat; unwrap it into one square");
        uv = clamp(vec2(uv.x, flip_v ? 1 - uv.y : uv.y), 0.0F, 1.0F);
        uv = (uv + vec2(mesh.material_of[i] % grid, mesh.material_of[i] / grid)) / static_cast<float>(grid);
    }
}

/// Twice its area, along its normal.
vec3 area_of(const Mesh& mesh, const Triangle& triangle) {
    const vec3 first = mesh.vertices[triangle[0]].position;
    return cross(mesh.vertices[triangle[1]].position - first, mesh.vertices[triangle[2]].position - first);
}

/// Those that are missing are smooth across seams, and sharp where faces meet at more than 75 degrees.
void add_normals(Mesh& mesh) {
    constexpr float crease = 0.26F;
    for (Vertex& vertex : mesh.vertices) vertex.normal = unit_or(vertex.normal, {});
    if (std::ranges::count(mesh.vertices, vec3(), &Vertex::normal) == 0) return;
    const std::vector<std::uint32_t> places = weld(mesh.vertices);
    // The faces at a place fall into smooth groups, which are chained.
    struct Group {
        vec3 sum;
        int next;
    };
    std::vector<Group> groups;
    std::vector<int> first(places.size(), -1);
    std::vector<std::pair<std::uint32_t*, int>> bare;
    for (Triangle& triangle : mesh.triangles) {
        const vec3 area = area_of(mesh, triangle);
        for (std::uint32_t& index : triangle) {
            int group = first[places[index]];
            while (group >= 0 &&
                   dot(groups[group].sum, area) < crease * length(groups[group].sum) * length(area))
                group = groups[group].next;
            if (group < 0) {
                group = static_cast<int>(groups.size());
                groups.push_back({vec3(), std::exchange(first[places[index]], group)});
            }
            groups[group].sum += area;
            if (mesh.vertices[index].normal == vec3()) bare.emplace_back(&index, group);
        }
    }
    for (const auto& [index, group] : bare) {
        const vec3 normal = unit_or(groups[group].sum, {0, 0, 1});
        if (const Vertex old = mesh.vertices[*index]; old.normal != vec3() && old.normal != normal) {
            mesh.material_of.push_back(int{mesh.material_of[*index]});
            *index = static_cast<std::uint32_t>(mesh.vertices.size());
            mesh.vertices.push_back(old);
        }
        mesh.vertices[*index].normal = normal;
    }
}

void add_tangents(Mesh& mesh) {
    std::vector<std::array<vec3, 2>> sums(mesh.vertices.size(), {vec3(), vec3()});
    for (const Triangle& triangle : mesh.triangles) {
        const Vertex& a = mesh.vertices[triangle[0]];
        const Vertex& b = mesh.vertices[triangle[1]];
        const Vertex& c = mesh.vertices[triangle[2]];
        const float sign = cross(b.uv - a.uv, c.uv - a.uv) < 0 ? -1 : 1;
        const vec3 along_u =
            (b.position - a.position) * (c.uv.y - a.uv.y) - (c.position - a.position) * (b.uv.y - a.uv.y);
        const vec3 along_v =
            (c.position - a.position) * (b.uv.x - a.uv.x) - (b.position - a.position) * (c.uv.x - a.uv.x);
        for (const std::uint32_t index : triangle) {
            sums[index][0] += sign * along_u;
            sums[index][1] += sign * along_v;
        }
    }
    for (std::size_t i = 0; i < sums.size(); ++i) {
        const vec3 normal = mesh.vertices[i].normal;
        const vec3 tangent = unit_or(sums[i][0] - normal * dot(normal, sums[i][0]), {});
        mesh.vertices[i].tangent = {tangent, dot(cross(normal, tangent), sums[i][1]) < 0 ? 1 : -1};
    }
}

}  // namespace

int Mesh::add_material(const Material& material) {
    const auto like = std::ranges::find_if(materials, [&](const Material& other) {
        return other.color == material.color && other.albedo.name == material.albedo.name &&
               other.normal.name == material.normal.name;
    });
    if (like != materials.end()) return static_cast<int>(like - materials.begin());
    if (materials.size() == max_materials) fail("it is past the limit of {} materials", max_materials);
    materials.push_back(material);
    return static_cast<int>(materials.size()) - 1;
}

void Mesh::check_room_for(std::size_t more) const {
    if (more > max_triangles - triangles.size()) fail("it is past the limit of 5 million triangles");
}

Mesh read_mesh(const Bytes& bytes, const std::string& path, Host& host) {
    const std::string extension = lower_case(std::filesystem::path(path).extension().string());
    const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    if (bytes.empty()) fail("it is empty");
    if (text.starts_with("glTF") || extension == ".gltf" || extension == ".glb")
        return read_gltf(bytes, path, host);
    if (extension != ".obj") fail("it is not a mesh that Gobo reads; export it as .glb, .gltf or .obj");
    return read_obj(bytes, path, host);
}

int material_grid(const Mesh& mesh) {
    return static_cast<int>(std::ceil(std::sqrt(static_cast<double>(mesh.materials.size()))));
}

void prepare(Mesh& mesh, bool flip_v) {
    drop_unused(mesh);
    centre(mesh.vertices);
    std::erase_if(mesh.triangles,
                  [&](const Triangle& triangle) { return length(area_of(mesh, triangle)) < 1e-12F; });
    if (mesh.triangles.empty()) fail("it holds no triangles");
    drop_unused(mesh);
    centre(mesh.vertices);
    place_uvs(mesh, flip_v);
    add_normals(mesh);
    add_tangents(mesh);
}

// The two sides of a seam are often worked out apart, and differ in their last bits. So a place is filed
// under each of the cells that it could have been rounded into.
std::vector<std::uint32_t> weld(const std::vector<Vertex>& vertices) {
    constexpr double cells = 1 << 17;
    constexpr double doubt = 0.05;
    std::unordered_map<std::uint64_t, std::uint32_t> filed(2 * vertices.size());
    std::vector<std::uint32_t> places(vertices.size());
    for (std::uint32_t i = 0; i < vertices.size(); ++i) {
        const glm::dvec3 at = (glm::dvec3(vertices[i].position) + 1.0) * cells + 0.37;
        const auto key = [](glm::u64vec3 cell) { return cell.x << 40 | cell.y << 20 | cell.z; };
        places[i] = filed.try_emplace(key(at), i).first->second;
        for (int corner = 0; corner < 8; ++corner) {
            const glm::dvec3 side(corner & 1, corner >> 1 & 1, corner >> 2);
            if (const std::uint64_t other = key(at + (2.0 * side - 1.0) * doubt); other != key(at))
                filed.try_emplace(other, places[i]);
        }
    }
    return places;
}

}  // namespace gobo::mesh
