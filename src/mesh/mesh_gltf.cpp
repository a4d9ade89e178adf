#include <algorithm>
#include <cstring>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "fail.hpp"
#include "gltf_file.hpp"
#include "mesh.hpp"

namespace gobo::mesh {
namespace {

template <class T>
const T& item(const std::vector<T>& items, int index, const char* kind) {
    if (index < 0 || index >= std::ssize(items)) fail("the index of {} is out of range: {}", kind, index);
    return items[index];
}

std::span<const std::uint8_t> bytes_of(const tinygltf::Model& model, int index) {
    const tinygltf::BufferView& view = item(model.bufferViews, index, "a buffer view");
    const Bytes& buffer = item(model.buffers, view.buffer, "a buffer").data;
    if (view.byteOffset > buffer.size() || view.byteLength > buffer.size() - view.byteOffset)
        fail("it is cut off: a view runs past the end of its buffer");
    return std::span(buffer).subspan(view.byteOffset, view.byteLength);
}

/// Numbers of any of glTF's types.
class Accessor {
public:
    Accessor(const tinygltf::Model& model, int index, int components)
        : about_(item(model.accessors, index, "an accessor")) {
        if (about_.sparse.isSparse || about_.bufferView < 0)
            fail("it has sparse accessors, which Gobo does not read; export it without");
        const auto view = bytes_of(model, about_.bufferView);
        const int stride = about_.ByteStride(model.bufferViews[about_.bufferView]);
        size_ = tinygltf::GetComponentSizeInBytes(about_.componentType);
        if (stride <= 0 || size_ > 4 || tinygltf::GetNumComponentsInType(about_.type) != components)
            fail("accessor {} is of the wrong type", index);
        stride_ = stride;
        if (about_.count > view.size() || about_.byteOffset > view.size() ||
            (about_.count > 0 &&
             about_.byteOffset + std::uint64_t{about_.count - 1} * stride_ + components * size_ >
                 view.size())) {
            fail("it is cut off: accessor {} runs past the end of its data", index);
        }
        bytes_ = view.subspan(about_.byteOffset);
    }

    std::size_t count() const { return about_.count; }

    double at(std::size_t index, int component) const {
        const std::uint8_t* from = &bytes_[index * stride_ + component * size_];
        const auto read = [&]<class T>(T number) {
            std::memcpy(&number, from, sizeof number);
            return std::is_integral_v<T> && about_.normalized
                       ? std::max(-1.0, number / double{std::numeric_limits<T>::max()})
                       : number;
        };
        switch (about_.componentType) {
            case TINYGLTF_COMPONENT_TYPE_BYTE: return read(std::int8_t());
            case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE: return read(std::uint8_t());
            case TINYGLTF_COMPONENT_TYPE_SHORT: return read(std::int16_t());
            case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT: return read(std::uint16_t());
            case TINYGLTF_COMPONENT_TYPE_FLOAT: return read(float());
            default: return read(std::uint32_t());
        }
    }

    glm::dvec3 triple(std::size_t index) const { return {at(index, 0), at(index, 1), at(index, 2)}; }

private:
    const tinygltf::Accessor& about_;
    std::span<const std::uint8_t> bytes_;
    std::size_t stride_ = 0;
    int size_ = 0;
};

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

    Picture picture(int texture) const {
        if (texture < 0) return {};
        const int index = item(model_->textures, texture, "a texture").source;
        const tinygltf::Image& image = item(model_->images, index, "an image");
        return {image.uri.empty() ? fmt::format("image {}", index) : image.uri, [model = model_, &image] {
                    if (image.bufferView < 0 && image.image.empty()) fail("it is missing, or cannot be read");
                    const auto bytes =
                        image.bufferView < 0 ? std::span(image.image) : bytes_of(*model, image.bufferView);
                    return Bytes(bytes.begin(), bytes.end());
                }};
    }

    void add(const tinygltf::Primitive& part, const glm::dmat4& transform) {
        Material material;
        int uv_set = 0;
        if (part.material >= 0) {
            const tinygltf::Material& given = item(model_->materials, part.material, "a material");
            const tinygltf::PbrMetallicRoughness& base = given.pbrMetallicRoughness;
            material = {base.baseColorFactor.size() >= 3 ? vec3(glm::make_vec3(base.baseColorFactor.data()))
                                                         : vec3(1),
                        picture(base.baseColorTexture.index), picture(given.normalTexture.index)};
            uv_set = base.baseColorTexture.texCoord;
        }
        const auto uv_index = part.attributes.find(fmt::format("TEXCOORD_{}", uv_set));
        if (uv_index == part.attributes.end())
            fail("it has no UVs, or a part of it has none; unwrap it and export it with them");
        const Accessor positions(*model_, part.attributes.at("POSITION"), 3);
        const Accessor uvs(*model_, uv_index->second, 2);
        std::optional<Accessor> normals;
        if (part.attributes.contains("NORMAL")) normals.emplace(*model_, part.attributes.at("NORMAL"), 3);
        const std::size_t count = positions.count();
        if (uvs.count() != count || (normals && normals->count() != count))
            fail("its attributes differ in length");
        if (mesh_.vertices.size() + count > 3 * max_triangles) mesh_.check_room_for(max_triangles + 1);

        add_triangles(part, count, determinant(transform) < 0);
        const glm::dmat3 for_normals = transpose(inverse(glm::dmat3(transform)));
        for (std::size_t i = 0; i < count; ++i) {
            mesh_.vertices.push_back({vec3(transform * glm::dvec4(positions.triple(i), 1)),
                                      normals ? vec3(normalize(for_normals * normals->triple(i))) : vec3(),
                                      vec2(uvs.at(i, 0), uvs.at(i, 1))});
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
