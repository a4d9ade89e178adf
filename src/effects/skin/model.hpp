#pragma once

#include "gl_geometry.hpp"
#include "skin_settings.hpp"
#include "surface.hpp"

namespace gobo::skin {

struct Model {
    /// An empty path is the rabbit. With `for_baking`, it keeps UVs that overlap, since a game will use them.
    Model(const std::string& file, bool flipped, bool for_baking, Host& host);

    std::string path;
    bool flip_v;
    bool is_baked;
    mesh::Surface surface;
    /// From its centre to its furthest vertex.
    float radius = 0;
    /// The shape that it sweeps out as it turns: distances from the upright axis, with their heights.
    std::vector<mesh::vec2> outline;
};

/// The pictures on a model: the user's, or else the mesh's own.
struct Maps {
    Maps(const Model& model, const Settings& settings, Host& host);

    /// Whether these are what the settings ask for.
    bool suits(const Settings& settings) const { return names == names_in(settings); }
    static std::array<std::string, 3> names_in(const Settings& settings) {
        return {settings.albedo, settings.normal, settings.specular};
    }

    std::array<std::string, 3> names;
    /// In the mesh's UVs. Each is there only if the model has such a map.
    std::optional<gl::Texture> albedo;
    std::optional<gl::Texture> normal;
    std::optional<gl::Texture> specular;
    /// Whether the albedo is to be multiplied by the substance's own colour.
    bool is_bare = false;
    /// Whether it is to be multiplied by the colours of the vertices.
    bool takes_vertex_colors = false;
    /// Brings the specular map's mean to 1.
    float specular_gain = 1;
};

}  // namespace gobo::skin
