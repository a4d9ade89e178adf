#include "model.hpp"

#include <algorithm>

#include "atlas.hpp"
#include "fail.hpp"
#include "rabbit.hpp"

namespace gobo::skin {
namespace {

mesh::Surface load(const std::string& path, bool flip_v, bool for_baking, Host& host) {
    const Bytes bytes = path.empty() ? Bytes() : host.asset(path);
    return at_origin(fmt::format("the mesh '{}'", path), [&] {
        mesh::Mesh loaded = path.empty() ? rabbit() : mesh::read_mesh(bytes, path, host);
        prepare(loaded, flip_v && !path.empty());
        mesh::Surface surface(std::move(loaded));
        if (path.empty() || surface.mesh.is_unwrapped) return surface;
        const mesh::UvQuality quality = judge_uvs(surface);
        if (quality == mesh::UvQuality::good || (for_baking && quality == mesh::UvQuality::overlapping))
            return surface;
        unwrap(surface.mesh);
        return mesh::Surface(std::move(surface.mesh));
    });
}

}  // namespace

Model::Model(const std::string& file, bool flipped, bool for_baking, Host& host)
    : path(file), flip_v(flipped), is_baked(for_baking), surface(load(file, flipped, for_baking, host)) {
    if (for_baking && surface.mesh.is_unwrapped)
        fail("the mesh '{}' has no UVs that a baked lightmap could be read by; unwrap it into one square",
             path);
    if (surface.solidity() < 0)
        host.warn(fmt::format("the mesh '{}' is inside out, which spoils its light; flip its faces", path));
    constexpr int slices = 256;
    std::array<float, slices + 1> widths{};
    for (const mesh::Vertex& vertex : surface.mesh.vertices) {
        const mesh::vec3 at = vertex.position;
        float& width = widths[std::clamp(static_cast<int>((at.y + 0.5F) * slices), 0, slices)];
        width = std::max({width, std::hypot(at.x, at.z), 1e-4F});
        radius = std::max(radius, length(at));
    }
    for (int i = 0; i <= slices; ++i) {
        for (const int end : {i, i + 1}) {
            if (widths[i] > 0) outline.emplace_back(widths[i], static_cast<float>(end) / slices - 0.5F);
        }
    }
}

}  // namespace gobo::skin
