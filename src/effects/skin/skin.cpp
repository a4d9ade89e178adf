#include "skin.hpp"

#include <fmt/core.h>

#include "portrait.hpp"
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

class Skin final : public Effect {
public:
    explicit Skin(Host& host) : host_(host), context_(host.gl()), portrait_(context_) {}

    void configure(const Values& values) override {
        Settings settings = Settings::table().read(values);
        std::shared_ptr<const Sheet> sheet = lightmap_ ? lightmap_->sheet() : nullptr;
        const bool same_model =
            sheet && sheet->model->path == settings.mesh && sheet->model->flip_v == settings.flip_v;
        const auto model =
            same_model ? sheet->model : std::make_shared<const Model>(settings.mesh, settings.flip_v, host_);
        const auto maps = same_model && maps_->suits(settings)
                              ? maps_
                              : std::make_shared<const Maps>(*model, settings, host_);
        if (!same_model || sheet->atlas.size() != settings.lightmap) {
            sheet = std::make_shared<const Sheet>(model, settings.lightmap);
            lightmap_ = std::make_unique<Lightmap>(context_, sheet);
        }
        if (!same_model && sheet->atlas.overlap() > 0.01) {
            host_.warn(
                fmt::format("the UVs of '{}' overlap on {:.0f}% of its texels, where the faces will share "
                            "their light; join any copies of one part, and unwrap it without overlaps",
                            model->path, 100 * sheet->atlas.overlap()));
        }
        if (hides_background(settings) && !hides_background(settings_))
            host_.warn("skin's background is hidden by the video; to see it, set input=none");
        if (maps != maps_ || settings.input != settings_.input || settings.view != settings_.view)
            lightmap_->forget();
        maps_ = maps;
        stance_.configure(settings);
        settings_ = std::move(settings);
    }

    bool takes(Layout layout) const override { return layout == Layout::rgb; }

    FrameFormat output_format(const FrameFormat& input) const override {
        FrameFormat output = input;
        output.alpha = has_backdrop(settings_) ? input.alpha : settings_.background.a < 255;
        return output;
    }

    Frame render(const Frame& input, const Moment& moment, Needs /*needs*/) override {
        stance_.follow(moment);
        const gl::Texture* video = input.texture.get();
        const gl::Texture* albedo = settings_.input == Input::albedo ? video : or_null(maps_->albedo);
        const Pictures pictures{settings_.view == View::baked ? nullptr : albedo, or_null(maps_->normal),
                                or_null(maps_->specular), settings_.input == Input::light ? video : nullptr};
        if (pictures.albedo == video || pictures.slide == video) lightmap_->forget();
        const Lighting lit = lighting();
        lightmap_->bake(lit, pictures);

        Frame output = context_.textures().make(output_format(input.format));
        draw({settings_, *lightmap_->sheet(), lit, pictures, maps_->specular_gain, stance_.camera(),
              has_backdrop(settings_) ? video : nullptr},
             *output.texture);
        gl::check_errors("drawing the model");
        return output;
    }

private:
    Lighting lighting() const {
        const Substance& substance = substance_of(settings_.profile);
        return {.direction = stance_.lamp(),
                .lamp = to_light(settings_.light),
                .ambient = to_light(settings_.ambient),
                .fill = static_cast<float>(settings_.fill),
                .translucency = static_cast<float>(settings_.translucency),
                .depth = substance.depth / static_cast<float>(settings_.size),
                .color = maps_->is_bare && settings_.input != Input::albedo && settings_.view != View::baked
                             ? substance.color
                             : mesh::vec3(1),
                .mend = settings_.seams};
    }

    void draw(const Scene& scene, const gl::Texture& target) {
        const auto blurred = [&]() -> const gl::Texture& {
            return lightmap_->blurred(Scattering::of(settings_));
        };
        portrait_.clear(scene, target);
        switch (settings_.view) {
            case View::result:
            case View::seams: return portrait_.draw(scene, blurred(), {0, 0, target.size()}, target);
            case View::lightmap:
            case View::position: return portrait_.draw_map(scene, lightmap_->unblurred(), target);
            case View::blurred:
            case View::baked: return portrait_.draw_map(scene, blurred(), target);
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
            portrait_.draw(scene, lightmap_->blurred(Scattering::of(classic)), {x, y, size}, target);
        }
    }

    Host& host_;
    gl::Context& context_;
    Settings settings_{};
    std::shared_ptr<const Maps> maps_;
    std::unique_ptr<Lightmap> lightmap_;
    Stance stance_;
    Portrait portrait_;
};

}  // namespace
}  // namespace skin

const EffectType& skin_effect() {
    static const EffectType type{
        .name = "skin",
        .description = "A 3D model in translucent skin, wax or marble, with no lines at its UV seams",
        .params = skin::Settings::table().specs(),
        .make_gl = [](const Services& services) { return std::make_unique<skin::Skin>(services.host); }};
    return type;
}

}  // namespace gobo
