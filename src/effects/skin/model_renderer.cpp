#include "model_renderer.hpp"

#include "compose_glsl.hpp"
#include "map_glsl.hpp"
#include "surface_glsl.hpp"

namespace gobo::skin {
namespace {

using mesh::vec2;
using mesh::vec4;

vec4 corners_of(Camera::Area area) {
    return {area.x, area.y, area.x + area.size.width, area.y + area.size.height};
}

vec2 sides_of(const gl::Texture& texture) {
    return {texture.size().width, texture.size().height};
}

float exposure_of(const Scene& scene) {
    return static_cast<float>(std::exp2(scene.settings.exposure));
}

vec4 fractions_of(Rgba color) {
    return vec4(color.r, color.g, color.b, color.a) / 255.0F;
}

}  // namespace

ModelRenderer::ModelRenderer(gl::Context& context)
    : surface_(context, embedded::surface_glsl),
      compose_(context, embedded::compose_glsl),
      map_(context, embedded::map_glsl) {}

void ModelRenderer::draw_model(const Scene& scene, const gl::Texture& light, const Camera& camera) {
    const Pictures& pictures = scene.pictures;
    surface_.use({{"ALBEDO", pictures.albedo != nullptr},
                  {"NORMAL", pictures.normal != nullptr},
                  {"SPECULAR", pictures.specular != nullptr},
                  {"SEAMS", scene.settings.view == Settings::View::seams},
                  {"REMAPPED", scene.unwrapped.remapping.has_value()}});
    pictures.describe_to(surface_, scene.unwrapped.model->surface.mesh);
    if (pictures.albedo != nullptr) surface_.set("albedo_map", *pictures.albedo);
    surface_.set("color", scene.lighting.color);
    surface_.set("exposure", exposure_of(scene));
    surface_.set("light", light);
    surface_.set("normals", scene.unwrapped.normals);
    if (pictures.normal != nullptr) surface_.set("normal_map", *pictures.normal);
    if (pictures.specular != nullptr) surface_.set("specular_map", *pictures.specular);
    surface_.set("to_screen", camera.to_screen);
    surface_.set("eye", camera.eye);
    surface_.set("direction", scene.lighting.direction);
    surface_.set("lamp", scene.lighting.lamp);
    surface_.set("fill", scene.lighting.fill);
    surface_.set("shine", static_cast<float>(scene.settings.shine) * scene.specular_gain);
    surface_.set("roughness", static_cast<float>(scene.settings.roughness));
    samples_->draw(scene.unwrapped.geometry, camera.bounds, *figure_);
}

void ModelRenderer::clear(const Scene& scene, const gl::Texture& target) {
    const vec4 color = fractions_of(scene.settings.background);
    scene.backdrop != nullptr ? canvas_.copy(*scene.backdrop, target)
                              : canvas_.clear(target, {color.r, color.g, color.b, color.a});
}

void ModelRenderer::draw(const Scene& scene, const gl::Texture& light, Camera::Area panel,
                         const gl::Texture& target) {
    if (panel.size.width == 0 || panel.size.height == 0) return;
    if (!figure_ || figure_->size() != target.size()) {
        figure_.reset();
        samples_.emplace(target.size());
        figure_.emplace(target.size());
    }
    const Camera camera(*scene.unwrapped.model, scene.settings, scene.camera, target.size(), panel);
    draw_model(scene, light, camera);

    compose_.use({{"BACKDROP", scene.backdrop != nullptr}});
    compose_.set("figure", *figure_);
    if (scene.backdrop != nullptr) compose_.set("backdrop", *scene.backdrop);
    compose_.set("background", fractions_of(scene.settings.background));
    compose_.set("bounds", corners_of(camera.bounds) / vec4(sides_of(target), sides_of(target)));
    canvas_.draw_quad(target);
}

void ModelRenderer::draw_map(const Scene& scene, const gl::Texture& map, const gl::Texture& target) {
    const Settings::View view = scene.settings.view;
    map_.use({{"POSITION", view == Settings::View::position}});
    map_.set("exposure", exposure_of(scene));
    map_.set("background", fractions_of(scene.settings.background));
    map_.set("map", map);
    map_.set("positions", scene.unwrapped.positions);
    const vec2 frame = sides_of(target);
    map_.set("frame", frame);
    // With bars beside it, a baked map would match no UVs.
    map_.set("extent", view == Settings::View::baked ? frame : vec2(std::min(frame.x, frame.y)));
    canvas_.draw_quad(target);
}

}  // namespace gobo::skin
