#include <algorithm>
#include <cstring>

#include "fail.hpp"
#include "model.hpp"
#include "rabbit.hpp"
#include "srgb.hpp"

namespace gobo::skin {
namespace {

/// A material's share of a map: a picture or a plain colour, times a linear factor.
struct Patch {
    std::optional<Frame> picture;
    mesh::vec3 factor{1};
};

gl::Texture upload(const Frame& picture) {
    gl::Texture texture(picture.format.size, GL_RGBA8, gl::Texture::Levels::all);
    texture.write(picture.planes[0].data, GL_UNSIGNED_BYTE, static_cast<int>(picture.planes[0].stride / 4));
    glGenerateMipmap(GL_TEXTURE_2D);
    return texture;
}

void paint(const Patch& patch, Rgba plain, const Frame& combined, int left, int top, int side) {
    std::array<std::array<std::uint8_t, 256>, 3> tinted{};
    for (int c = 0; c < 3; ++c) {
        for (int code = 0; code < 256; ++code) tinted[c][code] = to_code(to_light(code) * patch.factor[c]);
    }
    for (int y = 0; y < side; ++y) {
        std::uint8_t* to = combined.planes[0].row(top + y) + 4 * left;
        for (int x = 0; x < side; ++x, to += 4) {
            std::memcpy(to, patch.picture ? patch.picture->planes[0].row(y) + 4 * x : &plain.r, 4);
            for (int c = 0; c < 3; ++c) to[c] = tinted[c][to[c]];
        }
    }
}

/// One texture, with each patch in its material's square; or none, if all are plain and it is not `needed`.
std::optional<gl::Texture> assemble(std::vector<Patch> patches, int grid, Rgba plain, Host& host,
                                    bool needed = false) {
    int side = 16;
    for (const Patch& patch : patches) {
        needed = needed || patch.picture || patch.factor != mesh::vec3(1);
        if (patch.picture)
            side = std::max({side, patch.picture->format.size.width, patch.picture->format.size.height});
    }
    if (!needed) return std::nullopt;
    if (grid == 1 && patches[0].picture && patches[0].factor == mesh::vec3(1))
        return upload(*patches[0].picture);
    side = std::min(side, 4096 / grid);
    const Frame combined = FramePool().make({.size = {side * grid, side * grid}});
    patches.resize(grid * grid);
    for (int i = 0; i < grid * grid; ++i) {
        if (std::optional<Frame>& picture = patches[i].picture;
            picture && picture->format.size != Size{side, side})
            // Its alpha is not used, and must not weigh its colours.
            picture = host.conversion({.size = picture->format.size}, {.size = {side, side}})(*picture);
        paint(patches[i], plain, combined, i % grid * side, i / grid * side, side);
    }
    return upload(combined);
}

float mean_of(const Frame& picture, int channel) {
    const auto [width, height] = picture.format.size;
    double sum = 0;
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) sum += picture.planes[0].row(y)[4 * x + channel];
    }
    return static_cast<float>(sum / 255 / width / height);
}

}  // namespace

Maps::Maps(const Model& model, const Settings& settings, Host& host) : names(names_in(settings)) {
    const mesh::Mesh& mesh = model.surface.mesh;
    const auto given = [&](const std::string& name, PictureUse use) -> std::optional<Frame> {
        if (name.empty()) return std::nullopt;
        const Bytes bytes = at_origin("the texture is missing", [&] { return host.asset(name); });
        return at_origin(fmt::format("the texture '{}'", name),
                         [&] { return host.decode_picture(bytes, use); });
    };
    // A mesh is often passed on without its pictures, and is still of use. glTF has their profiles ignored.
    const auto own = [&](const mesh::Picture& picture) -> std::optional<Frame> {
        if (picture.name.empty()) return std::nullopt;
        try {
            return host.decode_picture(picture.read(), PictureUse::data);
        } catch (const Error& error) {
            host.warn(fmt::format("'{}' is drawn without the texture '{}': {}", model.path, picture.name,
                                  error.what()));
            return std::nullopt;
        }
    };
    const std::array users{given(settings.albedo, PictureUse::color),
                           given(settings.normal, PictureUse::data),
                           given(settings.specular, PictureUse::data)};
    takes_vertex_colors = !users[0] && mesh.has_colors();
    std::array<std::vector<Patch>, 3> patches;
    for (const mesh::Material& material : mesh.materials) {
        patches[0].push_back(users[0] ? Patch{users[0]} : Patch{own(material.albedo), material.color});
        std::optional<Frame> bumps = users[1] ? users[1] : own(material.normal);
        // An OBJ names height maps and normal maps with one word.
        if (bumps && mean_of(*bumps, 2) < mean_of(*bumps, 0) + 0.1F) {
            host.warn(fmt::format("'{}' is left out, since it is not a tangent-space normal map",
                                  users[1] ? settings.normal : material.normal.name));
            bumps.reset();
        }
        patches[1].push_back({bumps});
        patches[2].push_back({users[2]});
    }
    // A grey with no picture is only what the exporter wrote.
    is_bare = !takes_vertex_colors && std::ranges::all_of(patches[0], [&](const Patch& patch) {
        return !patch.picture && patch.factor == mesh::vec3(patches[0][0].factor.x);
    });
    if (is_bare)
        patches[0].assign(patches[0].size(),
                          {model.path.empty() ? std::optional(rabbit_markings()) : std::nullopt});

    const int grid = material_grid(mesh);
    albedo = assemble(std::move(patches[0]), grid, {255, 255, 255}, host, takes_vertex_colors);
    normal = assemble(std::move(patches[1]), grid, {128, 128, 255}, host);
    specular = assemble(std::move(patches[2]), grid, {255, 255, 255}, host);
    if (users[2]) specular_gain = 1 / std::max(mean_of(*users[2], 0), 0.1F);
}

}  // namespace gobo::skin
