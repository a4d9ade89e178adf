#include "sobel.hpp"

#include <cmath>

namespace gobo {

const ParamTable<SobelSettings>& SobelSettings::table() {
    using S = SobelSettings;
    using enum ParamType;
    // clang-format off
    static const ParamTable<S> params{
        {&S::gain, {.name = "gain", .type = real, .initial = "4", .min = 0, .max = 16,
            .help = "Brightness of the outlines; at 1, only a step from black to white is fully lit"}},
        {&S::threshold, {.name = "threshold", .type = real, .initial = "0.015", .min = 0, .max = 1, .unit = "of white",
            .help = "Steps in luma smaller than this stay black, which hides noise"}},
        {&S::color, {.name = "color", .type = choice, .initial = "mono", .choices = {"mono", "direction"},
            .help = "White outlines, or red for vertical, green for horizontal, yellow for rising and blue for falling"}},
    };
    // clang-format on
    return params;
}

EffectType sobel_effect() {
    return {.name = "sobel",
            .description = "Light outlines on black, from the Sobel gradient",
            .params = SobelSettings::table().specs(),
            .make_cpu = make_sobel_cpu,
            .make_gl = has_compute_shaders ? make_sobel_gl : nullptr};
}

SobelPlan::SobelPlan(const SobelSettings& settings, const FrameFormat& format)
    : by_direction(settings.color == SobelSettings::Color::direction), black(format.encode({0, 0, 0})) {
    const double full_step = 4.0 * format.levels().span();
    floor = static_cast<int>(std::lround(settings.threshold * full_step));
    gain = static_cast<int>(std::lround(settings.gain * 255 / full_step * 2048));
    for (int i = 0; i < direction_count; ++i) {
        colors.at(i) = format.encode(by_direction ? direction_colors.at(i) : Rgba{255, 255, 255});
    }
}

bool Sobel::takes(Layout layout) const {
    return settings_.color == SobelSettings::Color::mono || layout == Layout::yuv444 || layout == Layout::rgb;
}

}  // namespace gobo
