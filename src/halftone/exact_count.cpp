#include "exact_count.hpp"

#include <cmath>

#include "method.hpp"

namespace gobo::halftone {
namespace {

constexpr int nudge_gain = full * 3 / 4;

/// The threshold at which diffusion carries no error on average, fitted to Floyd-Steinberg. At the usual
/// one half, thin parts of a map soak up points from the thick parts before them.
double balanced_threshold(double density) {
    const double rarer = std::clamp(std::min(density, 1 - density), 0.0, 0.5);
    const double threshold = 0.09 + 0.41 * std::pow(2 * rarer, 0.42);
    return density < 0.5 ? threshold : 1 - threshold;
}

/// Turns a row of random bytes into nudges that set each cell's threshold.
class Thresholds {
public:
    Thresholds(const Tone& tone, double noise) {
        constexpr double per_unit = 256.0 * 128 * full / nudge_gain;
        for (int shade = 1; shade < 256; ++shade) {
            const double threshold = balanced_threshold(static_cast<double>(tone.table[shade]) / full);
            const double swing = 2 * noise * std::min({threshold, 1 - threshold, 0.25});
            lows_[shade] = static_cast<std::uint16_t>(128.5 * 256 +
                                                      per_unit * std::max(0.5 - threshold - swing / 2, -0.7));
            swings_[shade] = static_cast<std::uint16_t>(per_unit * swing / 256);
        }
    }

    void apply(const std::uint8_t* shades, int width, std::uint8_t* row) const {
        // Painted maps are mostly runs of one shade, and those need no lookups.
        constexpr int run = 16;
        for (int x = 0; x < width; x += run) {
            if (std::memcmp(shades + x, shades + x + 1, run) == 0) {
                const std::uint16_t low = lows_[shades[x]];
                const std::uint16_t swing = swings_[shades[x]];
                for (int i = x; i < x + run; ++i)
                    row[i] = static_cast<std::uint16_t>(low + swing * row[i]) >> 8;
                continue;
            }
            for (int i = x; i < x + run; ++i) row[i] = (lows_[shades[i]] + swings_[shades[i]] * row[i]) >> 8;
        }
    }

private:
    std::array<std::uint16_t, 256> lows_{};
    std::array<std::uint16_t, 256> swings_{};
};

/// 64 levels of 0 or 1, as bits.
std::uint64_t packed(const std::uint8_t* levels) {
    static_assert(std::endian::native == std::endian::little);
    std::uint64_t bits = 0;
    for (int i = 0; i < 64; i += 8) {
        std::uint64_t word = 0;
        std::memcpy(&word, levels + i, sizeof word);
        bits |= (word * 0x0102040810204080 >> 56) << i;
    }
    return bits;
}

/// Dithers into `bits`, and counts the marks.
std::int64_t mark(const DensityGrid& grid, Method& method, int gain, std::uint64_t seed,
                  Grid<std::uint64_t> bits) {
    constexpr int margin = DensityGrid::margin;
    static const LevelQuantizer binary(std::array<std::uint8_t, 2>{0, 255}, false);
    const Shades shades = grid.shades.view();
    const Tone tone = Tone::ramp(0, 255, gain);
    const Thresholds thresholds(tone, method.options().noise);
    std::vector<std::uint8_t> marks(bits.width * 64);
    std::int64_t marked = 0;
    const auto keep = [&](int y, std::span<const std::uint8_t> levels) {
        if (y < margin) return;
        const std::uint8_t* __restrict shade = shades.row(y) + margin;
        const std::uint8_t* __restrict level = &levels[margin];
        std::uint8_t* __restrict to = marks.data();
        std::uint16_t in_row = 0;
        for (int x = 0, end = grid.columns; x < end; ++x) {
            to[x] = std::min(level[x], shade[x]);
            in_row += to[x];
        }
        marked += in_row;
        for (int i = 0; i < bits.width; ++i) bits.row(y - margin)[i] = packed(to + 64 * i);
    };
    const auto nudges = [&](int y, std::uint8_t* row) {
        fill_noise(seed, y, shades.width, row);
        if (method.diffuses()) thresholds.apply(shades.row(y), shades.width, row);
    };
    method.run(Pass<LevelQuantizer>{binary, tone, {shades}, keep, nudges, nudge_gain});
    return marked;
}

}  // namespace

Marks::Marks(const DensityGrid& grid, int count, const ScatterOptions& options)
    : words_((grid.columns + 63) / 64), bits_(words_ * grid.rows) {
    const Grid<std::uint64_t> bits{bits_.data(), words_, grid.rows};
    Method method({.kernel = options.kernel, .noise = options.noise});
    struct Attempt {
        int gain;
        std::uint64_t seed;
        std::int64_t marked;
    };
    std::optional<Attempt> best;
    const double aim = count * 1.0015 + 0.3;
    const int timeout = std::clamp(1'000'000 / count, 4, 24);
    double gain = 256.0 * full * aim / grid.sum;
    for (int number = 0; number < 200 && (!best || number < timeout); ++number) {
        gain = std::clamp(gain, 1.0, 32767.0);
        Attempt attempt{static_cast<int>(std::lround(gain)), hashed(options.seed, number)};
        marked_ = attempt.marked = mark(grid, method, attempt.gain, attempt.seed, bits);
        if (marked_ >= count && (!best || marked_ < best->marked)) best = attempt;
        if (best && best->marked <= count + count / 200) break;
        if (!best && attempt.gain == 32767 && number >= timeout) break;
        // A kernel that loses error gives a count that is not in proportion, so the steps must grow.
        const double haste = best ? 0.7 : 1 + number / 2.0;
        gain *= std::clamp(std::pow(aim / (static_cast<double>(marked_) + 0.3), haste), 0.7, 1.5);
    }
    if (!best) refuse<Error>("this kernel cannot place ", count, " points on this map; choose another");
    if (best->marked != marked_) marked_ = mark(grid, method, best->gain, best->seed, bits);
    surplus_ = marked_ - count;
    phase_ = static_cast<std::int64_t>(hashed(options.seed, marked_) % marked_);
}

}  // namespace gobo::halftone
