#include "sobel.hpp"

#include <cmath>

namespace gobo {

const ParamTable<SobelSettings>& SobelSettings::table() {
    using S = SobelSettings;
    using enum ParamType;
    // clang-format off
    static const ParamTable<S> params{
        {&S::gain, {.name = "gain", .label = "Brightness", .type = real, .initial = "4", .min = 0, .max = 16,
            .help = "Brightness of the outlines; at 1, only a step from black to white is fully lit"}},
        {&S::threshold, {.name = "threshold", .type = real, .initial = "0.015", .min = 0, .max = 1, .unit = "of white",
            .help = "Steps in luma smaller than this are not drawn, which hides noise"}},
        {&S::color, {.name = "color", .type = choice, .initial = "mono", .choices = {"mono", "direction"},
            .help = "Outlines in the ink, or red for vertical, green for horizontal, yellow for rising and blue for falling"}},
        {&S::ink, {.name = "ink", .type = color, .initial = "ffffff", .help = "The outlines, with color=mono"}},
        {&S::paper, {.name = "paper", .type = color, .initial = "000000", .help = "Behind them; 00000000 is transparent"}},
        {&S::autolight, autolight_param()},
        {&S::stable, stable_lines_param()},
    };
    // clang-format on
    return params;
}

EffectType sobel_effect() {
    return {.name = "sobel",
            .description = "Light outlines on black, from the Sobel gradient",
            .group = "Stylize",
            .params = SobelSettings::table().specs(),
            .make_cpu = make_sobel_cpu,
            .make_gl = has_compute_shaders ? make_sobel_gl : nullptr,
            .prefiltering = EffectType::Prefiltering::lines,
            .local_contrast = 0.15};
}

SobelPlan::SobelPlan(const SobelSettings& settings, const FrameFormat& format) : kind(settings.kind()) {
    const bool by_direction = settings.color == SobelSettings::Color::direction;
    const TwoColors two(settings.ink, settings.paper);
    paper = format.encode(by_direction ? settings.paper : two.paper);
    const double full_step = 4.0 * format.levels().span();
    floor = static_cast<int>(std::lround(settings.threshold * full_step));
    gain = static_cast<int>(std::lround(settings.gain * 255 / full_step * 2048));
    for (int i = 0; i < direction_count; ++i) {
        colors.at(i) = format.encode(by_direction ? direction_colors.at(i) : two.ink);
        colors.at(i)[3] = two.ink.a;
    }
}

}  // namespace gobo
