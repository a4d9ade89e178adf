#include <algorithm>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "fail.hpp"
#include "gltf_accessor.hpp"
#include "mesh.hpp"

namespace gobo::mesh {
namespace {

glm::dmat4 transform_of(const tinygltf::Node& node) {
    if (node.matrix.size() == 16) return glm::make_mat4(node.matrix.data());
    glm::dmat4 transform(1);
    const std::vector<double>& turn = node.rotation;
    if (node.translation.size() == 3)
        transform = translate(transform, glm::make_vec3(node.translation.data()));
    if (turn.size() == 4) transform *= mat4_cast(normalize(glm::dquat(turn[3], turn[0], turn[1], turn[2])));
    return node.scale.size() == 3 ? scale(transform, glm::make_vec3(node.scale.data())) : transform;
}

class Reader {
public:
    explicit Reader(std::shared_ptr<const tinygltf::Model> model) : model_(std::move(model)) {}

    Mesh read() {
        if (model_->scenes.empty()) {
            for (const tinygltf::Mesh& mesh : model_->meshes) add(mesh, glm::dmat4(1));
            return std::move(mesh_);
        }
        std::vector<std::pair<int, glm::dmat4>> waiting;
        for (const int root : item(model_->scenes, std::max(model_->defaultScene, 0), "the scene").nodes)
            waiting.emplace_back(root, 1);
        for (std::size_t i = 0; i < waiting.size(); ++i) {
            if (waiting.size() > model_->nodes.size() + 1) fail("its nodes do not form a tree");
            const tinygltf::Node& node = item(model_->nodes, waiting[i].first, "a node");
            const glm::dmat4 transform = waiting[i].second * transform_of(node);
            if (node.mesh >= 0)
                add(item(model_->meshes, node.mesh, "a mesh"), node.skin < 0 ? transform : glm::dmat4(1));
            for (const int child : node.children) waiting.emplace_back(child, transform);
        }
        return std::move(mesh_);
    }

private:
    void add(const tinygltf::Mesh& mesh, const glm::dmat4& transform) {
        for (const tinygltf::Primitive& part : mesh.primitives) {
            if (part.mode >= TINYGLTF_MODE_TRIANGLES && part.attributes.contains("POSITION"))
                add(part, transform);
        }
    }

    void add(const tinygltf::Primitive& part, const glm::dmat4& transform) {
        const auto [material, uv_set] = read_material(model_, part.material);
        const Accessor positions(*model_, part.attributes.at("POSITION"), 3);
        const std::size_t count = positions.count();
        const auto attribute = [&](const std::string& name, int components) -> std::optional<Accessor> {
            if (!part.attributes.contains(name)) return std::nullopt;
            Accessor accessor(*model_, part.attributes.at(name), components);
            if (accessor.count() != count) fail("its attributes differ in length");
            return accessor;
        };
        const std::optional<Accessor> uvs = attribute(fmt::format("TEXCOORD_{}", uv_set), 2);
        const std::optional<Accessor> normals = attribute("NORMAL", 3);
        const std::optional<Accessor> colors = attribute("COLOR_0", 3);
        mesh_.lacks_uvs |= !uvs;
        if (mesh_.vertices.size() + count > 3 * max_triangles) mesh_.check_room_for(max_triangles + 1);

        add_triangles(part, count, determinant(transform) < 0);
        const glm::dmat3 for_normals = transpose(inverse(glm::dmat3(transform)));
        for (std::size_t i = 0; i < count; ++i) {
            mesh_.vertices.push_back({vec3(transform * glm::dvec4(positions.triple(i), 1)),
                                      normals ? vec3(normalize(for_normals * normals->triple(i))) : vec3(),
                                      uvs ? vec2(uvs->at(i, 0), uvs->at(i, 1)) : vec2()});
            if (colors) mesh_.vertices.back().color = clamp(colors->triple(i), 0.0, 1.0);
        }
        mesh_.material_of.resize(mesh_.vertices.size(), mesh_.add_material(material));
    }

    void add_triangles(const tinygltf::Primitive& part, std::size_t vertices, bool mirrored) {
        std::optional<Accessor> indices;
        if (part.indices >= 0) indices.emplace(*model_, part.indices, 1);
        const auto corner = [&](std::size_t i) {
            const double index = indices ? indices->at(i, 0) : static_cast<double>(i);
            if (std::isnan(index) || index < 0 || index >= static_cast<double>(vertices))
                fail("an index is out of range: {}, with {} vertices", index, vertices);
            return static_cast<std::uint32_t>(mesh_.vertices.size() + static_cast<std::size_t>(index));
        };
        const std::size_t corners = indices ? indices->count() : vertices;
        const bool apart = part.mode == TINYGLTF_MODE_TRIANGLES;
        const bool fan = part.mode == TINYGLTF_MODE_TRIANGLE_FAN;
        mesh_.check_room_for(apart ? corners / 3 : corners);
        for (std::size_t i = 0; i + 2 < corners; i += apart ? 3 : 1) {
            Triangle& triangle =
                mesh_.triangles.emplace_back(Triangle{corner(fan ? 0 : i), corner(i + 1), corner(i + 2)});
            if (mirrored != (!apart && !fan && i % 2 == 1)) std::swap(triangle[1], triangle[2]);
        }
    }

    std::shared_ptr<const tinygltf::Model> model_;
    Mesh mesh_;
};

}  // namespace

Mesh read_gltf(const Bytes& bytes, const std::string& path, Host& host) {
    return Reader(parse_gltf(bytes, path, host)).read();
}

}  // namespace gobo::mesh
