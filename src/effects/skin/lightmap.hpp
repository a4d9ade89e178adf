#pragma once

#include "gl_canvas.hpp"
#include "shader.hpp"
#include "texel_atlas.hpp"

namespace gobo::skin {

/// With the atlas and the pictures, all that the unblurred lightmap depends on. Colours are linear.
struct Lighting {
    /// Toward the lamp.
    mesh::vec3 direction;
    mesh::vec3 lamp;
    mesh::vec3 ambient;
    float fill;
    float translucency;
    /// ProfileConstants::depth, in the model's units.
    mesh::vec3 depth;
    /// Times the albedo map.
    mesh::vec3 color;
    bool join_seams;

    bool operator==(const Lighting&) const = default;
};

/// Each may be null.
struct Pictures {
    const gl::Texture* albedo;
    const gl::Texture* normal;
    const gl::Texture* specular;
    /// Projected by the lamp.
    const gl::Texture* slide;
    /// Then it is not in a grid of materials.
    bool albedo_is_video = false;
    bool takes_vertex_colors = false;

    /// For a remapped mesh, in the shader that is in use.
    void describe_to(const Shader& shader, const mesh::Mesh& mesh) const;
};

/// With the unblurred lightmap, all that the blurred one depends on.
struct Scattering {
    static Scattering of(const Settings& settings);

    Profile profile;
    float size;
    bool join_seams;
    /// For the classic profile.
    int passes = 0;
    int taps_a_side = 0;
    int lookup_dist = 0;
    /// 0 for constant weights.
    float sigma = 0;

    bool operator==(const Scattering&) const = default;
};

/// The light on an atlas, times the root of the albedo, in linear half floats. Alpha, which is never
/// blurred, is how much of the lamp a texel sees.
class Lightmap {
public:
    Lightmap(gl::Context& context, std::shared_ptr<const TexelAtlas> unwrapped);

    const std::shared_ptr<const TexelAtlas>& unwrapped() const { return unwrapped_; }

    /// Does nothing if nothing has changed since the last time.
    void bake(const Lighting& lighting, const Pictures& pictures);

    /// Says that the pictures have changed.
    void forget() { lighting_.reset(); }

    const gl::Texture& unblurred() const { return baked_; }

    /// Good until the next call. It too is made again only if it must be.
    const gl::Texture& blurred(const Scattering& scattering);

private:
    /// Works out the part of the bake that does not move with the lamp.
    void apply_maps(const Pictures& pictures);
    const gl::Texture& blur_classic(const Scattering& scattering);
    const gl::Texture& blur_cascade(const Scattering& scattering);
    void route(SeamTiles::Key key);

    /// One pass, from `from` into the buffer that is not that. `set_up` gives each shader its own uniforms.
    const gl::Texture& pass(const gl::Texture& from, gl::Constants constants,
                            const std::function<void()>& set_up);

    std::shared_ptr<const TexelAtlas> unwrapped_;
    gl::Canvas canvas_;
    Shader shadow_;
    Shader maps_shader_;
    Shader bake_;
    Shader blur_;
    gl::Texture depths_;
    gl::Texture baked_;
    std::array<gl::Texture, 2> buffers_;
    std::optional<gl::Texture> roots_;
    std::optional<gl::Texture> bumps_;
    std::optional<SeamTiles> routes_;
    std::optional<Lighting> lighting_;
    std::optional<Scattering> scattering_;
    const gl::Texture* blurred_ = nullptr;
};

}  // namespace gobo::skin
