#include <cmath>

#include "gltf_file.hpp"

namespace gobo::mesh {
namespace {

using Model = std::shared_ptr<const tinygltf::Model>;

/// An empty value if there is none.
tinygltf::Value member(const tinygltf::Value& object, const char* name) {
    return object.Has(name) ? object.Get(name) : tinygltf::Value();
}

tinygltf::Value member(const tinygltf::ExtensionMap& extensions, const char* name) {
    return extensions.contains(name) ? extensions.at(name) : tinygltf::Value();
}

float number_in(const tinygltf::Value& value, float otherwise) {
    return value.IsNumber() ? static_cast<float>(value.GetNumberAsDouble()) : otherwise;
}

int index_in(const tinygltf::Value& value, int otherwise) {
    return value.IsInt() ? value.GetNumberAsInt() : otherwise;
}

template <class Vector>
Vector numbers_in(const tinygltf::Value& list, Vector otherwise) {
    for (int i = 0; i < std::min<int>(otherwise.length(), static_cast<int>(list.ArrayLen())); ++i)
        otherwise[i] = number_in(list.Get(i), otherwise[i]);
    return otherwise;
}

/// What a material says of one texture.
struct TextureUse {
    int index;
    int uv_set;
    /// KHR_texture_transform.
    tinygltf::Value transform;

    template <class Info>
    static TextureUse of(const Info& info) {
        return {info.index, info.texCoord, member(info.extensions, "KHR_texture_transform")};
    }
};

Wrap wrap_of(int mode) {
    if (mode == TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE) return Wrap::clamp;
    return mode == TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT ? Wrap::mirror : Wrap::repeat;
}

Picture picture_of(const Model& model, const TextureUse& use) {
    if (use.index < 0) return {};
    const tinygltf::Texture& texture = item(model->textures, use.index, "a texture");
    int index = texture.source;
    for (const char* format : {"EXT_texture_webp", "EXT_texture_avif"}) {
        if (index < 0) index = index_in(member(member(texture.extensions, format), "source"), index);
    }
    const tinygltf::Image& image = item(model->images, index, "an image");
    Picture picture{image.uri.empty() ? fmt::format("image {}", index) : image.uri, [model, &image] {
                        if (image.bufferView < 0 && image.image.empty())
                            fail("it is missing, or cannot be read");
                        const auto bytes = image.bufferView < 0 ? std::span(image.image)
                                                                : bytes_of(*model, image.bufferView);
                        return Bytes(bytes.begin(), bytes.end());
                    }};
    if (texture.sampler >= 0) {
        const tinygltf::Sampler& sampler = item(model->samplers, texture.sampler, "a sampler");
        picture.wraps = {wrap_of(sampler.wrapS), wrap_of(sampler.wrapT)};
    }
    const vec2 scale = numbers_in(member(use.transform, "scale"), vec2(1));
    const float turn = number_in(member(use.transform, "rotation"), 0);
    picture.transform = {scale.x * vec2(std::cos(turn), -std::sin(turn)),
                         scale.y * vec2(std::sin(turn), std::cos(turn)),
                         numbers_in(member(use.transform, "offset"), vec2())};
    return picture;
}

}  // namespace

std::pair<Material, int> read_material(const Model& model, int index) {
    if (index < 0) return {};
    const tinygltf::Material& given = item(model->materials, index, "a material");
    const std::vector<double>& factor = given.pbrMetallicRoughness.baseColorFactor;
    vec3 color = factor.size() >= 3 ? vec3(factor[0], factor[1], factor[2]) : vec3(1);
    TextureUse albedo = TextureUse::of(given.pbrMetallicRoughness.baseColorTexture);
    if (const tinygltf::Value gloss = member(given.extensions, "KHR_materials_pbrSpecularGlossiness");
        gloss.IsObject()) {
        color = numbers_in(member(gloss, "diffuseFactor"), vec3(1));
        const tinygltf::Value info = member(gloss, "diffuseTexture");
        albedo = {index_in(member(info, "index"), -1), index_in(member(info, "texCoord"), 0),
                  member(member(info, "extensions"), "KHR_texture_transform")};
    }
    const TextureUse normal = TextureUse::of(given.normalTexture);
    const TextureUse& leading = albedo.index >= 0 || normal.index < 0 ? albedo : normal;
    return {{color, picture_of(model, albedo), picture_of(model, normal)},
            index_in(member(leading.transform, "texCoord"), leading.uv_set)};
}

}  // namespace gobo::mesh
