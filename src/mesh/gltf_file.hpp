#pragma once

#include <tiny_gltf.h>

#include <memory>

#include "host.hpp"

namespace gobo::mesh {

/// A .gltf or .glb file, whose indices are yet to be checked. Other files come through the host, and pictures
/// stay as the bytes of their files.
std::shared_ptr<const tinygltf::Model> parse_gltf(const Bytes& bytes, const std::string& path, Host& host);

[[noreturn]] void refuse_extension(std::string_view name);

}  // namespace gobo::mesh
