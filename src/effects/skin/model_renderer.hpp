#pragma once

#include "camera_rig.hpp"
#include "lightmap.hpp"

namespace gobo::skin {

/// What the finished picture shows, apart from the light.
struct Scene {
    const Settings& settings;
    const TexelAtlas& unwrapped;
    const Lighting& lighting;
    Pictures pictures;
    float specular_gain;
    mesh::vec3 camera;
    /// Null for the background colour.
    const gl::Texture* backdrop;
};

/// Draws the model, or one of its maps.
class ModelRenderer {
public:
    explicit ModelRenderer(gl::Context& context);

    /// Fills `target` with what is behind the model.
    void clear(const Scene& scene, const gl::Texture& target);

    /// Adds the model, in one panel of it.
    void draw(const Scene& scene, const gl::Texture& light, Camera::Area panel, const gl::Texture& target);

    /// As a square in the middle of `target`.
    void draw_map(const Scene& scene, const gl::Texture& map, const gl::Texture& target);

private:
    void draw_model(const Scene& scene, const gl::Texture& light, const Camera& camera);

    gl::Canvas canvas_;
    Shader surface_;
    Shader compose_;
    Shader map_;
    std::optional<gl::Multisampler> samples_;
    /// The model alone, with premultiplied alpha.
    std::optional<gl::Texture> figure_;
};

}  // namespace gobo::skin
