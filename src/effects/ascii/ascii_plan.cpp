#include "ascii_plan.hpp"

#include <algorithm>
#include <cmath>

namespace gobo {
namespace {

int rounded(double value) {
    return static_cast<int>(std::lround(value));
}

int step_for(Size cell) {
    if (cell == Size{6, 6}) return 2;
    return std::min(cell.width, cell.height) >= 8 && cell.width % 2 == 0 && cell.height % 2 == 0 ? 2 : 1;
}

/// Larger cells look for broader lines, though not in proportion: fine lines still matter to them.
GaussianPair blurs_for(Size samples_a_cell) {
    const double scale =
        std::sqrt(std::max(std::min(samples_a_cell.width, samples_a_cell.height) / 4.0, 1.0));
    return {Gaussian(0.7 * scale), Gaussian(1.3 * scale)};
}

/// Only a line's sides vote, so its votes grow with the cell's side and not with its area. Under 4 samples a
/// side, rounding up would break an outline into dots.
int votes_for(int of_sixteen, Size samples_a_cell) {
    const double side = std::sqrt(samples_a_cell.width * samples_a_cell.height);
    const double votes = of_sixteen * side / 4;
    return std::max(1, side < 4 ? static_cast<int>(votes) : rounded(votes));
}

/// A stop doubles the light, and luma is light to the power of about 1/2.2.
double exposure_of(const AsciiSettings& settings) {
    return std::exp2(settings.exposure / 2.2);
}

/// The glyph whose ink, as a share of the ramp's range, is nearest to the tone.
int glyph_for_tone(double tone, const std::vector<int>& ink) {
    // Where no ink tells the glyphs apart, the order in which they were typed does.
    if (ink.front() == ink.back()) return rounded(tone * (ink.size() - 1));
    const double wanted = std::lerp(ink.front(), ink.back(), tone);
    std::size_t glyph = 0;
    while (glyph + 1 < ink.size() && 2 * wanted > ink[glyph] + ink[glyph + 1]) ++glyph;
    return static_cast<int>(glyph);
}

std::array<int, 512> boost_gains(double boost) {
    // Below this, a colour is mostly noise.
    constexpr int darkest = 24;
    // Strokes are thin and lie on the dark side of an edge, so they need more.
    const double stroke_boost = 1 - (1 - boost) * (1 - boost);
    std::array<int, 512> gains{};
    for (int peak = 0; peak < 256; ++peak) {
        const double headroom = 255.0 / std::max(peak, darkest);
        gains.at(peak) = rounded(256 * std::pow(headroom, boost));
        gains.at(256 + peak) = rounded(256 * std::pow(headroom, stroke_boost));
    }
    return gains;
}

}  // namespace

AsciiPlan::AsciiPlan(const AsciiSettings& settings, const GlyphSet& glyphs, const FrameFormat& input)
    : format(input),
      view(settings.view),
      is_mosaic(settings.is_mosaic()),
      cell(settings.cell_size()),
      grid{ceil_div(input.size.width, cell.width), ceil_div(input.size.height, cell.height)},
      edges(settings.edges || shows_samples()),
      step(step_for(cell)),
      samples{ceil_div(input.size.width, step), ceil_div(input.size.height, step)},
      samples_a_cell{cell.width / step, cell.height / step},
      blurs(blurs_for(samples_a_cell)),
      needed(votes_for(settings.votes, samples_a_cell)),
      bonus(settings.hysteresis ? needed / 2 : 0),
      outline_step(input.levels().span() / 7),
      by_shape(!glyphs.shapes.glyphs.empty()),
      shapes(glyphs.shapes.glyphs),
      first_stroke(glyphs.ramp_size()),
      mono(settings.color == AsciiSettings::Color::mono),
      black(input.encode({0, 0, 0})) {
    const ColorMatrix matrix =
        input.is_rgb() ? ColorMatrix{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}} : rgb_from_yuv(input.tags);
    for (int row = 0; row < 3; ++row) {
        for (int channel = 0; channel < 3; ++channel)
            to_rgb[row][channel] = rounded(256 * matrix[row][channel]);
    }

    for (int i = 0; i < direction_count; ++i) view_colors.at(i) = input.encode(direction_colors.at(i));
    view_colors[no_direction] = black;
    view_colors.back() = input.encode({255, 255, 255});

    const Size shared = input.subsampling(1);
    chroma_weights.resize(glyphs.masks.size(),
                          Mask({cell.width / shared.width, cell.height / shared.height}));
    adjust(settings, glyphs);
    light(settings, nullptr);
}

void AsciiPlan::light(const AsciiSettings& settings, const Lighting* next) {
    lighting = next != nullptr ? std::optional(*next) : std::nullopt;
    light_gain = next != nullptr ? next->gain : 256;
    // Light that is added brings its noise along.
    const double noise_gain =
        next != nullptr ? std::clamp(light_gain / 256.0, 1.0, 2.0) * (1 + settings.autolight / 3) : 1;
    deadband = settings.hysteresis ? rounded(settings.deadband * noise_gain) : 0;
    line_threshold = rounded(settings.threshold * (format.levels().span() << blur_bits) * 256 / light_gain);
}

void AsciiPlan::adjust(const AsciiSettings& settings, const GlyphSet& glyphs) {
    const LumaLevels levels = format.levels();
    const double exposure = exposure_of(settings);
    for (int luma = 0; luma < 256; ++luma) {
        const double exposed = exposure * (luma - levels.black) / levels.span();
        const double level = std::clamp(0.5 + settings.contrast * (exposed - 0.5), 0.0, 1.0);
        const double tone = settings.invert ? 1 - level : level;
        tone_for_luma.at(luma) = rounded(255 * tone);
        if (is_mosaic) continue;
        glyph_for_luma.at(luma) = by_shape ? ShapeTable::place_of(rounded(tone * (ShapeTable::tones - 1)))
                                           : glyph_for_tone(tone, glyphs.ink);
    }
    const double slope = (settings.invert ? -1 : 1) * settings.contrast * exposure / levels.span();
    for (int i = 0; i < 3; ++i) tilt_factors.at(i) = rounded(512 * slope / ShapeTable::step.at(i));
    // Under clear pixels, a tint would show a mosaic of the input to a reader that drops the alpha.
    fill = settings.background.a > 0 ? rounded(255 * settings.fill) : 0;
    shading = rounded(255 * settings.shading);
    gain = boost_gains(settings.boost);
    const bool same_alphas = foreground[3] == settings.foreground.a && background[3] == settings.background.a;
    foreground = format.encode(settings.foreground);
    background = format.encode(settings.background);
    if (same_alphas && !weights.empty()) return;

    if (is_mosaic) {
        weights = alphas = glyphs.masks;
        for (Mask& mask : alphas) std::ranges::fill(mask.pixels, 255);
        for (std::size_t glyph = 0; glyph < weights.size(); ++glyph)
            weights[glyph].resize_into(chroma_weights[glyph]);
        return;
    }
    std::array<std::uint8_t, 256> weight_of{};
    std::array<std::uint8_t, 256> alpha_of{};
    for (int coverage = 0; coverage < 256; ++coverage) {
        const double ink = coverage / 255.0 * foreground[3] / 255;
        const double alpha = ink + (1 - ink) * background[3] / 255;
        alpha_of.at(coverage) = rounded(255 * alpha);
        // Ink under clear pixels would show a mosaic of the input to a reader that drops the alpha.
        weight_of.at(coverage) = alpha_of[coverage] > 0 ? rounded(255 * ink / alpha) : 0;
    }
    weights = alphas = glyphs.masks;
    for (Mask& mask : weights)
        for (std::uint8_t& pixel : mask.pixels) pixel = weight_of[pixel];
    for (Mask& mask : alphas)
        for (std::uint8_t& pixel : mask.pixels) pixel = alpha_of[pixel];

    for (std::size_t glyph = 0; glyph < weights.size(); ++glyph) {
        Mask& chroma = chroma_weights[glyph];
        weights[glyph].resize_into(chroma);
        if (chroma.size == cell) continue;
        // A clear background has no colour to share with the ink.
        for (std::uint8_t& weight : chroma.pixels)
            weight = background[3] == 0 && weight > 0 ? 255 : 255 - (255 - weight) * (255 - weight) / 255;
    }
}

}  // namespace gobo
