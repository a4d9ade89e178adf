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

void place_pictures(Mesh& mesh, bool flip_v) {
    const bool has_none =
        std::ranges::count(mesh.vertices, mesh.vertices[0].uv, &Vertex::uv) == std::ssize(mesh.vertices);
    for (std::size_t i = 0; i < mesh.vertices.size(); ++i) {
        Vertex& vertex = mesh.vertices[i];
        const Material& material = mesh.materials[mesh.material_of[i]];
        if (!std::isfinite(vertex.uv.x + vertex.uv.y)) vertex.uv = {};
        // A picture is then projected from the front.
        if (has_none && mesh.lacks_uvs) vertex.uv = {0.5F + vertex.position.x, 0.5F - vertex.position.y};
        const vec3 uv(vertex.uv, 1);
        vertex.map_uvs = {material.albedo.transform * uv, material.normal.transform * uv};
        mesh.is_remapped |= vertex.map_uvs != vec4(vertex.uv, vertex.uv);
        for (float* v : {&vertex.uv.y, &vertex.map_uvs.y, &vertex.map_uvs.w}) *v = flip_v ? 1 - *v : *v;
        vertex.material = {mesh.material_of[i],
                           material.albedo.wrap_code() + 9 * material.normal.wrap_code()};
    }
    mesh.is_remapped |= mesh.has_colors();
}

/// False if they do not lie within one tile.
bool place_uvs(Mesh& mesh) {
    // What an exporter's rounding leaves.
    constexpr float slack = 0.002F;
    vec2 low(INFINITY);
    vec2 high(-INFINITY);
    for (const Vertex& vertex : mesh.vertices) {
        low = min(low, vertex.uv);
        high = max(high, vertex.uv);
    }
    const vec2 tile = floor(low + slack);
    if (std::max(high.x - tile.x, high.y - tile.y) > 1 + slack) return false;
    mesh.is_remapped |= tile != vec2();
    const int grid = material_grid(mesh);
    for (std::size_t i = 0; i < mesh.vertices.size(); ++i) {
        vec2& uv = mesh.vertices[i].uv;
        uv = clamp(uv - tile, 0.0F, 1.0F);
        uv = (uv + vec2(mesh.material_of[i] % grid, mesh.material_of[i] / grid)) / static_cast<float>(grid);
    }
    return true;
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
        const vec2 s(b.map_uvs.z - a.map_uvs.z, b.map_uvs.w - a.map_uvs.w);
        const vec2 t(c.map_uvs.z - a.map_uvs.z, c.map_uvs.w - a.map_uvs.w);
        const float sign = cross(s, t) < 0 ? -1 : 1;
        const vec3 along_u = (b.position - a.position) * t.y - (c.position - a.position) * s.y;
        const vec3 along_v = (c.position - a.position) * s.x - (b.position - a.position) * t.x;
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
    const auto like = std::ranges::find(materials, material);
    if (like != materials.end()) return static_cast<int>(like - materials.begin());
    if (materials.size() == max_materials) fail("it is past the limit of {} materials", max_materials);
    materials.push_back(material);
    return static_cast<int>(materials.size()) - 1;
}

bool Mesh::has_colors() const {
    return std::ranges::any_of(vertices, [](const Vertex& vertex) { return vertex.color != vec3(1); });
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
    place_pictures(mesh, flip_v);
    add_normals(mesh);
    add_tangents(mesh);
    if (mesh.lacks_uvs || !place_uvs(mesh)) unwrap(mesh);
}

vec3 area_of(const Mesh& mesh, const Triangle& triangle) {
    const vec3 first = mesh.vertices[triangle[0]].position;
    return cross(mesh.vertices[triangle[1]].position - first, mesh.vertices[triangle[2]].position - first);
}

std::vector<EdgePair> pair_edges(const Mesh& mesh, const std::function<bool(int)>& counts) {
    const std::vector<std::uint32_t> places = weld(mesh.vertices);
    const auto place = [&](int edge, int end) { return places[mesh.triangles[edge / 3][(edge + end) % 3]]; };
    std::vector<std::pair<std::uint64_t, int>> edges;
    edges.reserve(3 * mesh.triangles.size());
    for (int edge = 0; edge < 3 * std::ssize(mesh.triangles); ++edge) {
        const auto [low, high] = std::minmax({place(edge, 0), place(edge, 1)});
        if (low != high && counts(edge / 3)) edges.emplace_back(std::uint64_t{low} << 32 | high, edge);
    }
    std::ranges::sort(edges);
    std::vector<EdgePair> pairs;
    for (std::size_t i = 0; i + 1 < edges.size(); ++i) {
        if (edges[i].first != edges[i + 1].first) continue;
        const int a = edges[i].second;
        const int b = edges[++i].second;
        pairs.push_back({a, b, place(a, 0) != place(b, 0)});
    }
    return pairs;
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
