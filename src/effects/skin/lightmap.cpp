#include "lightmap.hpp"

#include <algorithm>
#include <glm/gtc/matrix_transform.hpp>

#include "apply_maps_glsl.hpp"
#include "bake_glsl.hpp"
#include "blur_glsl.hpp"
#include "profile.hpp"
#include "shadow_glsl.hpp"

namespace gobo::skin {

using mesh::vec2;
using mesh::vec3;

Scattering Scattering::of(const Settings& settings) {
    Scattering scattering{settings.profile, static_cast<float>(settings.size), settings.seams};
    if (settings.profile != Profile::gaussian) return scattering;
    scattering.passes = settings.passes;
    scattering.taps_a_side = settings.samples / 2;
    scattering.lookup_dist = settings.lookup_dist;
    scattering.sigma =
        settings.weights == Settings::Weights::constant ? 0 : static_cast<float>(settings.sigma);
    return scattering;
}

Lightmap::Lightmap(gl::Context& context, std::shared_ptr<const TexelAtlas> unwrapped)
    : unwrapped_(std::move(unwrapped)),
      shadow_(context, embedded::shadow_glsl),
      maps_shader_(context, embedded::apply_maps_glsl),
      bake_(context, embedded::bake_glsl),
      blur_(context, embedded::blur_glsl),
      depths_(unwrapped_->size(), GL_DEPTH_COMPONENT32F),
      baked_(unwrapped_->size(), GL_RGBA16F),
      buffers_{gl::Texture(unwrapped_->size(), GL_RGBA16F), gl::Texture(unwrapped_->size(), GL_RGBA16F)} {}

void Pictures::describe_to(const Shader& shader, const mesh::Mesh& mesh) const {
    const int grid = material_grid(mesh);
    shader.set("grids", vec2(albedo_is_video ? 1 : grid, grid));
    shader.set("tinting", takes_vertex_colors ? 1.0F : 0.0F);
}

void Lightmap::apply_maps(const Pictures& pictures) {
    const auto use = [&](bool albedo) {
        const std::optional<TexelAtlas::Remapping>& remapping = unwrapped_->remapping;
        maps_shader_.use({{"ALBEDO", albedo}, {"NORMAL", !albedo}, {"REMAPPED", remapping.has_value()}});
        maps_shader_.set("normals", unwrapped_->normals);
        if (!remapping) return;
        pictures.describe_to(maps_shader_, unwrapped_->model->surface.mesh);
        maps_shader_.set("map_uvs", remapping->map_uvs);
        maps_shader_.set("colors", remapping->colors);
        maps_shader_.set("materials", remapping->materials);
    };
    if (pictures.albedo != nullptr) {
        if (!roots_) roots_.emplace(unwrapped_->size());
        use(true);
        maps_shader_.set("albedo_map", *pictures.albedo);
        canvas_.draw_quad(*roots_);
    }
    if (pictures.normal != nullptr) {
        if (!bumps_) bumps_.emplace(unwrapped_->size(), GL_RGBA16F);
        use(false);
        maps_shader_.set("tangents", unwrapped_->tangents);
        maps_shader_.set("normal_map", *pictures.normal);
        canvas_.draw_quad(*bumps_);
    }
}

void Lightmap::bake(const Lighting& lighting, const Pictures& pictures) {
    if (lighting_ == lighting) return;
    if (!lighting_) apply_maps(pictures);
    const Model& model = *unwrapped_->model;
    const float radius = 1.02F * model.radius;
    const vec3 up = std::abs(lighting.direction.y) > 0.9999F ? vec3(0, 0, -1) : vec3(0, 1, 0);
    const glm::mat4 to_lamp = glm::ortho(-radius, radius, radius, -radius, -radius, radius) *
                              lookAt(vec3(), -lighting.direction, up);
    shadow_.use();
    shadow_.set("to_lamp", to_lamp);
    canvas_.draw_depth(depths_, unwrapped_->geometry);

    bake_.use({{"ALBEDO", pictures.albedo != nullptr},
               {"NORMAL", pictures.normal != nullptr},
               {"SLIDE", pictures.slide != nullptr}});
    if (roots_) bake_.set("roots", *roots_);
    if (bumps_) bake_.set("bumps", *bumps_);
    if (pictures.slide != nullptr) bake_.set("slide", *pictures.slide);
    bake_.set("positions", unwrapped_->positions);
    bake_.set("normals", unwrapped_->normals);
    bake_.set("depths", depths_);
    bake_.set("to_lamp", to_lamp);
    bake_.set("radius", radius);
    bake_.set("direction", lighting.direction);
    bake_.set("lamp", lighting.lamp);
    bake_.set("ambient", lighting.ambient);
    bake_.set("fill", lighting.fill);
    bake_.set("translucency", lighting.translucency);
    bake_.set("depth", lighting.depth);
    bake_.set("color", lighting.color);
    bake_.set("least_cover", lighting.join_seams ? 0.25F : 0.75F);
    canvas_.draw_quad(baked_);
    lighting_ = lighting;
    scattering_.reset();
}

const gl::Texture& Lightmap::blurred(const Scattering& scattering) {
    if (scattering_ != scattering)
        blurred_ =
            scattering.profile == Profile::gaussian ? &blur_classic(scattering) : &blur_cascade(scattering);
    scattering_ = scattering;
    return *blurred_;
}

// Rays that reach further than is needed do no harm, so a slider that moves need not trace them each time.
void Lightmap::route(SeamTiles::Key key) {
    if (routes_ && routes_->key.axes == key.axes && routes_->key.join_seams == key.join_seams &&
        routes_->key.reach >= key.reach && routes_->key.reach <= 2 * key.reach) {
        return;
    }
    routes_.emplace(*unwrapped_, key);
    for (const gl::Texture& buffer : buffers_) canvas_.clear(buffer, {});
}

const gl::Texture& Lightmap::pass(const gl::Texture& from, gl::Constants constants,
                                  const std::function<void()>& set_up) {
    const gl::Texture& to = buffers_[&from == buffers_.data() ? 1 : 0];
    constants.emplace_back("CROSSING", 0);
    for (const gl::Geometry* tiles : {&routes_->plain, &routes_->crossing}) {
        if (tiles->is_empty()) continue;
        constants.back().second = tiles == &routes_->crossing ? 1 : 0;
        blur_.use(constants);
        blur_.set("source", from);
        blur_.set("unblurred", baked_);
        blur_.set("steps", unwrapped_->steps);
        blur_.set("rays", routes_->rays);
        set_up();
        canvas_.draw(to, *tiles);
    }
    return to;
}

const gl::Texture& Lightmap::blur_classic(const Scattering& scattering) {
    const gl::Texture* light = &baked_;
    if (scattering.passes == 0 || scattering.taps_a_side == 0) return *light;
    route({mesh::Axes::texels, static_cast<float>(scattering.taps_a_side * scattering.lookup_dist),
           scattering.join_seams});
    const float sigma = scattering.sigma / scattering.size;
    for (int i = 0; i < scattering.passes; ++i) {
        light = &pass(*light, {{"CLASSIC", 1}, {"TAPS", scattering.taps_a_side}, {"ADDS", 0}}, [&] {
            blur_.set("axis", static_cast<float>(i % 2));
            blur_.set("spacing", static_cast<float>(scattering.lookup_dist));
            blur_.set("falloff", sigma > 0 ? 0.5F / (sigma * sigma) : 0);
        });
    }
    return *light;
}

const gl::Texture& Lightmap::blur_cascade(const Scattering& scattering) {
    const Cascade cascade(constants_of(scattering.profile).gaussians,
                          static_cast<float>(unwrapped_->atlas.texel_size()) * scattering.size);
    const gl::Texture* light = &baked_;
    if (cascade.levels.empty()) return *light;
    float reach = 0;
    for (const Cascade::Level& level : cascade.levels)
        reach = std::max(reach, static_cast<float>(level.taps) * level.spacing);
    route({mesh::Axes::surface, reach / scattering.size, scattering.join_seams});
    for (const Cascade::Level& level : cascade.levels) {
        for (const int axis : {0, 1}) {
            const vec3 gain = light == &baked_ ? cascade.first_weight : vec3(1);
            light = &pass(*light, {{"CLASSIC", 0}, {"TAPS", level.taps}, {"ADDS", axis}}, [&] {
                blur_.set("axis", static_cast<float>(axis));
                blur_.set("spacing", level.spacing / scattering.size);
                blur_.set("falloff", level.decay);
                blur_.set("gain", gain);
                blur_.set("added", level.weight);
            });
        }
    }
    return *light;
}

}  // namespace gobo::skin
