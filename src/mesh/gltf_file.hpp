#pragma once

#include <tiny_gltf.h>

#include <memory>

#include "fail.hpp"
#include "mesh.hpp"

namespace gobo::mesh {

/// A .gltf or .glb file, whose indices are yet to be checked. Other files come through the host, and pictures
/// stay as the bytes of their files.
std::shared_ptr<const tinygltf::Model> parse_gltf(const Bytes& bytes, const std::string& path, Host& host);

template <class T>
const T& item(const std::vector<T>& items, int index, const char* kind) {
    if (index < 0 || index >= std::ssize(items)) fail("the index of {} is out of range: {}", kind, index);
    return items[index];
}

/// Of a buffer view.
std::span<const std::uint8_t> bytes_of(const tinygltf::Model& model, int index);

/// A material, and the number of the TEXCOORD that its pictures are read by.
std::pair<Material, int> read_material(const std::shared_ptr<const tinygltf::Model>& model, int index);

[[noreturn]] void refuse_extension(std::string_view name);

}  // namespace gobo::mesh
