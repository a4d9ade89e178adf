#include "readback.hpp"

#include <graphics/vec4.h>

#include <algorithm>

namespace gobo::plugin {

Readback::~Readback() {
    obs_enter_graphics();
    bare_.reset();
    staging_.reset();
    result_.reset();
    held_.reset();
    obs_leave_graphics();
}

std::pair<unsigned, unsigned> Readback::size() const {
    obs_source_t* target = obs_filter_get_target(filter_);
    return {obs_source_get_base_width(target), obs_source_get_base_height(target)};
}

gs_texture_t* Readback::capture(Target& target, const std::function<void()>& draw_source) const {
    const auto [width, height] = size();
    if (!target) target.reset(gs_texrender_create(GS_RGBA, GS_ZS_NONE));
    gs_texrender_reset(target.get());
    if (!gs_texrender_begin(target.get(), width, height)) return nullptr;
    const vec4 clear{};
    gs_clear(GS_CLEAR_COLOR, &clear, 0, 0);
    gs_ortho(0, static_cast<float>(width), 0, static_cast<float>(height), -100, 100);
    gs_blend_state_push();
    gs_blend_function(GS_BLEND_ONE, GS_BLEND_ZERO);
    draw_source();
    gs_blend_state_pop();
    gs_texrender_end(target.get());
    return gs_texrender_get_texture(target.get());
}

void Readback::hold() {
    // In linear light, a source would multiply its colours by their alpha.
    const bool was_linear = gs_set_linear_srgb(false);
    shown_ = capture(held_, [&] { obs_source_skip_video_filter(filter_); });
    gs_set_linear_srgb(was_linear);
    staged_at_.reset();
}

void Readback::submit_staged(Look& look) {
    std::uint8_t* pixels = nullptr;
    std::uint32_t stride = 0;
    if (!staged_at_ || !gs_stagesurface_map(staging_.get(), &pixels, &stride)) return;
    if (std::optional<Picture> picture = look.spare_picture()) {
        picture->width = gs_stagesurface_get_width(staging_.get());
        picture->height = gs_stagesurface_get_height(staging_.get());
        picture->seconds = *staged_at_;
        const std::size_t row = 4 * picture->width;
        picture->pixels.resize(row * picture->height);
        for (std::size_t y = 0; y < picture->height; ++y)
            std::copy_n(pixels + y * stride, row, &picture->pixels[y * row]);
        look.submit(std::move(*picture));
    }
    gs_stagesurface_unmap(staging_.get());
}

void Readback::upload(const Picture& result) {
    if (!result_ || gs_texture_get_width(result_.get()) != result.width ||
        gs_texture_get_height(result_.get()) != result.height)
        result_.reset(gs_texture_create(result.width, result.height, GS_RGBA, 1, nullptr, GS_DYNAMIC));
    shown_ = result_.get();
    if (result_) gs_texture_set_image(result_.get(), result.pixels.data(), 4 * result.width, false);
}

void Readback::exchange(Look& look, double seconds) {
    if (!look.is_loaded()) return;
    look.take_result([&](const Picture& result) { upload(result); });
    submit_staged(look);
    staged_at_.reset();
    // OBS gives a filter its source with the colours multiplied by their alpha, in linear light.
    gs_texture_t* source = capture(bare_, [&] {
        if (obs_source_process_filter_begin(filter_, GS_RGBA, OBS_NO_DIRECT_RENDERING))
            obs_source_process_filter_tech_end(filter_, obs_get_base_effect(OBS_EFFECT_DEFAULT), 0, 0,
                                               "DrawAlphaDivide");
    });
    if (source == nullptr) return;
    const unsigned width = gs_texture_get_width(source);
    const unsigned height = gs_texture_get_height(source);
    if (!staging_ || gs_stagesurface_get_width(staging_.get()) != width ||
        gs_stagesurface_get_height(staging_.get()) != height)
        staging_.reset(gs_stagesurface_create(width, height, GS_RGBA));
    if (!staging_) return;
    gs_stage_texture(staging_.get(), source);
    staged_at_ = seconds;
}

void Readback::draw() const {
    const auto [width, height] = size();
    if (width == 0 || height == 0) return;
    gs_effect_t* effect = obs_get_base_effect(shown_ != nullptr ? OBS_EFFECT_DEFAULT : OBS_EFFECT_SOLID);
    if (shown_ != nullptr) {
        gs_effect_set_texture_srgb(gs_effect_get_param_by_name(effect, "image"), shown_);
    } else {
        gs_effect_set_color(gs_effect_get_param_by_name(effect, "color"), 0xff000000);
    }
    const bool was_srgb = gs_framebuffer_srgb_enabled();
    gs_enable_framebuffer_srgb(true);
    while (gs_effect_loop(effect, shown_ != nullptr ? "Draw" : "Solid"))
        gs_draw_sprite(shown_, 0, width, height);
    gs_enable_framebuffer_srgb(was_srgb);
}

}  // namespace gobo::plugin
