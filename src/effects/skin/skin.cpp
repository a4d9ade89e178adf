#include <fmt/core.h>

#include "model_renderer.hpp"
#include "profile.hpp"
#include "srgb.hpp"

namespace gobo {
namespace skin {
namespace {

using Input = Settings::Input;
using View = Settings::View;

const gl::Texture* or_null(const std::optional<gl::Texture>& texture) {
    return texture ? &*texture : nullptr;
}

bool has_backdrop(const Settings& settings) {
    return settings.input == Input::background &&
           (settings.view == View::result || settings.view == View::seams || settings.view == View::passes);
}

bool hides_background(const Settings& settings) {
    return has_backdrop(settings) && settings.background != Rgba{};
}

std::optional<Size> natural_size(const Values& values) {
    const Settings settings = Settings::table().read(values);
    if (settings.view != View::baked) return std::nullopt;
    return Size{settings.lightmap, settings.lightmap};
}

class Skin final : public Effect {
public:
    explicit Skin(Host& host) : host_(host), context_(host.gl()), renderer_(context_) {}

    void configure(const Values& values) override {
        Settings settings = Settings::table().read(values);
        std::shared_ptr<const TexelAtlas> unwrapped = lightmap_ ? lightmap_->unwrapped() : nullptr;
        const bool bakes = settings.view == View::baked;
        const bool same_model = unwrapped && unwrapped->model->path == settings.mesh &&
                                unwrapped->model->flip_v == settings.flip_v &&
                                unwrapped->model->is_baked == bakes;
        const auto model = same_model
                               ? unwrapped->model
                               : std::make_shared<const Model>(settings.mesh, settings.flip_v, bakes, host_);
        const auto maps = same_model && maps_->suits(settings)
                              ? maps_
                              : std::make_shared<const Maps>(*model, settings, host_);
        if (!same_model || unwrapped->atlas.size() != settings.lightmap) {
            unwrapped = std::make_shared<const TexelAtlas>(model, settings.lightmap);
            lightmap_ = std::make_unique<Lightmap>(context_, unwrapped);
        }
        if (!same_model && bakes && unwrapped->atlas.overlap() > mesh::tolerated_overlap) {
            host_.warn(
                fmt::format("the UVs of '{}' overlap on {:.0f}% of its texels, where the faces will share "
                            "their light; join any copies of one part, and unwrap it without overlaps",
                            model->path, 100 * unwrapped->atlas.overlap()));
        }
        warn_if_newly_hidden(hides_background(settings_), settings);
        if (maps != maps_ || settings.input != settings_.input || settings.view != settings_.view)
            lightmap_->forget();
        maps_ = maps;
        rig_.configure(settings);
        settings_ = std::move(settings);
    }

    void adjust(const Values& values) override {
        const bool was_hidden = hides_background(settings_);
        Settings::table().read_continuous(values, settings_);
        warn_if_newly_hidden(was_hidden, settings_);
        rig_.configure(settings_);
    }

    bool takes(Layout layout) const override { return layout == Layout::rgb; }

    FrameFormat output_format(const FrameFormat& input) const override {
        FrameFormat output = input;
        output.alpha = has_backdrop(settings_) ? input.alpha : settings_.background.a < 255;
        return output;
    }

    Frame render(const Frame& input, const FrameContext& frame_context, Needs /*needs*/) override {
        rig_.follow(frame_context);
        const gl::Texture* video = input.texture.get();
        const gl::Texture* albedo = settings_.input == Input::albedo ? video : or_null(maps_->albedo);
        const Pictures pictures{settings_.view == View::baked ? nullptr : albedo,
                                or_null(maps_->normal),
                                or_null(maps_->specular),
                                settings_.input == Input::light ? video : nullptr,
                                albedo == video,
                                albedo != video && maps_->takes_vertex_colors};
        if (pictures.albedo == video || pictures.slide == video) lightmap_->forget();
        const Lighting lit = lighting();
        lightmap_->bake(lit, pictures);

        Frame output = context_.textures().make(output_format(input.format));
        draw({settings_, *lightmap_->unwrapped(), lit, pictures, maps_->specular_gain, rig_.camera(),
              has_backdrop(settings_) ? video : nullptr},
             *output.texture);
        gl::check_errors("drawing the model");
        return output;
    }

private:
    void warn_if_newly_hidden(bool was_hidden, const Settings& settings) {
        if (!was_hidden && hides_background(settings))
            host_.warn("skin's background is hidden by the video; to see it, set input=none");
    }

    Lighting lighting() const {
        const ProfileConstants& constants = constants_of(settings_.profile);
        return {.direction = rig_.lamp(),
                .lamp = to_light(settings_.light),
                .ambient = to_light(settings_.ambient),
                .fill = static_cast<float>(settings_.fill),
                .translucency = static_cast<float>(settings_.translucency),
                .depth = constants.depth / static_cast<float>(settings_.size),
                .color = maps_->is_bare && settings_.input != Input::albedo && settings_.view != View::baked
                             ? constants.color
                             : mesh::vec3(1),
                .join_seams = settings_.seams};
    }

    void draw(const Scene& scene, const gl::Texture& target) {
        const auto blurred = [&]() -> const gl::Texture& {
            return lightmap_->blurred(Scattering::of(settings_));
        };
        renderer_.clear(scene, target);
        switch (settings_.view) {
            case View::result:
            case View::seams: return renderer_.draw(scene, blurred(), {0, 0, target.size()}, target);
            case View::lightmap:
            case View::position: return renderer_.draw_map(scene, lightmap_->unblurred(), target);
            case View::blurred:
            case View::baked: return renderer_.draw_map(scene, blurred(), target);
            case View::passes: return draw_passes(scene, target);
        }
    }

    /// In a row, or two by two if the frame is not wide.
    void draw_passes(const Scene& scene, const gl::Texture& target) {
        const auto [width, height] = target.size();
        const int columns = 2 * width >= 3 * height ? 4 : 2;
        const int rows = 4 / columns;
        Settings classic = settings_;
        classic.profile = Profile::gaussian;
        for (int i = 0; i < 4; ++i) {
            classic.passes = std::array{0, 1, 2, 4}[i];
            const int x = i % columns * width / columns;
            const int y = i / columns * height / rows;
            const Size size{(i % columns + 1) * width / columns - x, (i / columns + 1) * height / rows - y};
            renderer_.draw(scene, lightmap_->blurred(Scattering::of(classic)), {x, y, size}, target);
        }
    }

    Host& host_;
    gl::Context& context_;
    Settings settings_{};
    std::shared_ptr<const Maps> maps_;
    std::unique_ptr<Lightmap> lightmap_;
    CameraRig rig_;
    ModelRenderer renderer_;
};

}  // namespace
}  // namespace skin

EffectType skin_effect() {
    return {.name = "skin",
            .description = "A 3D model in translucent skin, wax or marble, with no lines at its UV seams",
            .group = "3D",
            .params = skin::Settings::table().specs(),
            .make_gl = [](const Services& services) { return std::make_unique<skin::Skin>(services.host); },
            .natural_size = skin::natural_size};
}

}  // namespace gobo
