#include "shot_palette.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace gobo {
namespace {

using halftone::Color;
using halftone::Palette;

/// About `count` pixels from all over the frame. Those that are wholly transparent are left out.
Palette pixels_of(const Frame& frame, int count) {
    const auto [width, height] = frame.format.size;
    const int step = std::max(1, static_cast<int>(std::sqrt(width * height / count)));
    Palette pixels;
    for (int y = std::min(step, height) / 2, row = 0; y < height; y += step, ++row) {
        // Staggered, so that no upright stripe is missed.
        for (int x = row * 7 % std::min(step, width); x < width; x += step) {
            const std::uint8_t* pixel = frame.planes[0].row(y) + 4 * x;
            if (pixel[3] > 0) pixels.push_back({pixel[0], pixel[1], pixel[2]});
        }
    }
    return pixels;
}

int squared_distance(Color a, Color b) {
    return (a.r - b.r) * (a.r - b.r) + (a.g - b.g) * (a.g - b.g) + (a.b - b.b) * (a.b - b.b);
}

/// How far pixels are from the nearest colour: the RMS, and the least of the worst 2%.
std::pair<double, double> misfit(const Palette& pixels, const Palette& palette) {
    if (pixels.empty()) return {};
    std::vector<int> least(pixels.size(), INT32_MAX);
    for (std::size_t i = 0; i < pixels.size(); ++i) {
        for (const Color color : palette) least[i] = std::min(least[i], squared_distance(pixels[i], color));
    }
    const auto worst = least.begin() + std::ssize(least) / 50;
    std::ranges::nth_element(least, worst, std::greater());
    return {std::sqrt(std::accumulate(least.begin(), least.end(), 0.0) / static_cast<double>(least.size())),
            std::sqrt(*worst)};
}

double mean_level(const Palette& pixels) {
    double sum = 0;
    for (const Color pixel : pixels) sum += pixel.r + pixel.g + pixel.b;
    return sum / 3 / std::max<double>(pixels.size(), 1);
}

/// A pan moves the pixels and a change of light moves the histogram; a cut moves both a long way.
bool is_cut(const Palette& before, const Palette& now) {
    std::array<int, 64> counts{};
    const auto bin = [](Color color) { return color.r / 64 * 16 + color.g / 64 * 4 + color.b / 64; };
    const std::size_t size = std::min(before.size(), now.size());
    std::size_t moved = 0;
    for (std::size_t i = 0; i < size; ++i) {
        ++counts[bin(now[i])];
        --counts[bin(before[i])];
        moved += squared_distance(before[i], now[i]) > 40 * 40 ? 1 : 0;
    }
    std::size_t shifted = 0;
    for (const int count : counts) shifted += std::max(count, 0);
    return 2 * moved > size && 3 * shifted > size;
}

}  // namespace

bool ShotPalette::follow(const Frame& frame) {
    const Palette before = std::exchange(probes_, pixels_of(frame, 1024));
    const bool cut = colors_.empty() || is_cut(before, probes_);
    const auto [usual, worst] = misfit(probes_, cut ? Palette(1) : colors_);
    const bool outgrown = usual > 2 * first_misfit_.first + 8 || worst > 2 * first_misfit_.second + 30;
    const bool fading = !before.empty() && std::abs(mean_level(probes_) - mean_level(before)) > 0.25;
    // A palette that was taken in the middle of a fade is taken once more at its end.
    if (!cut && !outgrown && (fading || !provisional_)) return false;
    provisional_ = fading && !cut;
    const Palette old = std::exchange(colors_, halftone::choose_palette(pixels_of(frame, 32'768), count_));
    first_misfit_ = misfit(probes_, colors_);
    return colors_ != old;
}

}  // namespace gobo
