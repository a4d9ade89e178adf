#include "edges.hpp"

#include <algorithm>
#include <cmath>

namespace gobo {

constexpr double max_sigma = 4;
constexpr double max_k = 2;
static_assert(max_sigma * max_k <= Gaussian::max_sigma);

const ParamTable<EdgesSettings>& EdgesSettings::table() {
    using S = EdgesSettings;
    using enum ParamType;
    // clang-format off
    static const ParamTable<S> params{
        {&S::sigma, {.name = "sigma", .label = "Line width", .type = real, .initial = "1.4", .min = 0.4, .max = max_sigma, .unit = "px",
            .help = "The narrow blur; larger gives thicker lines and less detail"}},
        {&S::k, {.name = "k", .label = "Line spread", .type = real, .initial = "1.6", .min = 1.1, .max = max_k,
            .help = "How many times wider the second blur is"}},
        {&S::p, {.name = "p", .label = "Line strength", .type = real, .initial = "40", .min = 0, .max = 100,
            .help = "How strongly edges are sharpened into lines"}},
        {&S::epsilon, {.name = "epsilon", .label = "Shadow level", .type = real, .initial = "0.22", .min = -1, .max = 2, .unit = "of white",
            .help = "Anything lighter than this is bare paper; anything darker is shaded"}},
        {&S::phi, {.name = "phi", .label = "Hardness", .type = real, .initial = "10", .min = 0.1, .max = 100,
            .help = "How fast shading turns to full ink; high values give pure black and white"}},
        {&S::lines, {.name = "lines", .label = "Lines only", .type = boolean, .initial = "false",
            .help = "Draw lines alone and leave dark areas unshaded; threshold then replaces epsilon"}},
        {&S::threshold, {.name = "threshold", .type = real, .initial = "0.0065", .min = 0, .max = 0.2, .unit = "of white",
            .help = "With lines, how much darker than its surroundings a line must be"}},
        {&S::ink, {.name = "ink", .type = color, .initial = "000000", .help = "The lines"}},
        {&S::paper, {.name = "paper", .type = color, .initial = "ffffff", .help = "Behind them; 00000000 is transparent"}},
        {&S::invert, {.name = "invert", .type = boolean, .initial = "false",
            .help = "Swap the ink and the paper"}},
        {&S::autolight, autolight_param()},
        {&S::stable, stable_lines_param()},
    };
    // clang-format on
    return params;
}

EffectType edges_effect() {
    return {.name = "edges",
            .description = "Pen-and-ink line art, by extended difference of Gaussians (XDoG)",
            .group = "Stylize",
            .params = EdgesSettings::table().specs(),
            .make_cpu = make_edges_cpu,
            .make_gl = has_compute_shaders ? make_edges_gl : nullptr,
            .prefiltering = EffectType::Prefiltering::lines,
            .local_contrast = 0.15};
}

EdgesPlan::EdgesPlan(const EdgesSettings& settings, const FrameFormat& format)
    : blurs{Gaussian(settings.sigma), Gaussian(settings.sigma * settings.k)},
      kind(kind_for(settings.colors())),
      ink(format.encode(settings.colors().ink)),
      paper(format.encode(settings.colors().paper)) {
    const LumaLevels levels = format.levels();

    // As many fractional bits as keep both factors within 15 bits, so that the sum fits 32.
    const double white = levels.span() << blur_bits;
    const double depth_a_unit = settings.phi * 32768 / full_depth / white;
    shift = std::min(14, std::ilogb(32767 / (depth_a_unit * std::max(settings.p, 1.0))));
    const double scale = std::ldexp(depth_a_unit, shift);
    edge = static_cast<int>(std::lround(scale * settings.p));
    tone = settings.lines ? 0 : -static_cast<int>(std::lround(scale));
    const double paper_level = (levels.black << blur_bits) + settings.epsilon * white;
    offset = static_cast<int>(
        std::lround(settings.lines ? -edge * settings.threshold * white : -tone * paper_level));
}

}  // namespace gobo
