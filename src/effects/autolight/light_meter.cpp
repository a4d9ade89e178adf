#include "light_meter.hpp"

#include <bit>
#include <cmath>
#include <numeric>
#include <utility>

namespace gobo {
namespace {

/// Levels are shares of white, as encoded.
constexpr double bright_level = 0.92;
constexpr double subject_level = 0.47;
constexpr double max_gain = 4;
constexpr double least_gamma = 0.55;
/// Of local contrast, and of everything together. They are what keeps noise down.
constexpr double max_local_slope = 2.5;
constexpr double max_slope = 6;
/// The time constant with which a change of light is followed.
constexpr double settling_seconds = 0.4;

double ramp(double value, double from, double to) {
    return std::clamp((value - from) / (to - from), 0.0, 1.0);
}

int nearest_int(double value) {
    return static_cast<int>(std::lround(value));
}

/// At a rate of 1 it jumps. Otherwise it ignores the first `slack` of the distance, so that noise and small
/// movements leave it at rest.
void follow(double& value, double target, double slack, double rate) {
    const double distance = target - value;
    value += rate < 1 ? rate * (distance - std::clamp(distance, -slack, slack)) : distance;
}

/// Luma above black. What is clear is taken as black, which counts for nothing.
int level_of(const Channels& pixel, bool rgb, LumaLevels levels) {
    const int luma = rgb ? luma_of(pixel[0], pixel[1], pixel[2]) : pixel[0];
    return pixel[3] < 128 ? 0 : std::clamp(luma - levels.black, 0, levels.span());
}

/// The first bin by which this share of the total is reached.
template <class Histogram>
int percentile(const Histogram& bins, double share) {
    double left = share * std::accumulate(bins.begin(), bins.end(), 0.0);
    int bin = 0;
    while (bin + 1 < std::ssize(bins) && (left -= bins[bin]) > 0) ++bin;
    return bin;
}

/// Slopes in proportion to the counts, with a mean of 1. What passes the limit is shared among the rest.
template <std::size_t Count>
std::array<double, Count> equalised(std::array<double, Count> counts) {
    const double total = std::accumulate(counts.begin(), counts.end(), 0.0);
    for (double& count : counts) count = total > 1e-9 ? count * Count / total : 1;
    for (int round = 0; round < 4; ++round) {
        double excess = 0;
        for (const double count : counts) excess += std::max(count - max_local_slope, 0.0);
        for (double& count : counts) count = std::min(count, max_local_slope) + excess / Count;
    }
    return counts;
}

/// How much each tile counts for a node, along one side.
std::array<double, FrameSamples::max_tiles> reach_of(int node, int nodes, int tiles) {
    std::array<double, FrameSamples::max_tiles> weights{};
    for (int tile = 0; tile < tiles; ++tile) {
        const double away = std::abs((tile + 0.5) * (nodes - 1) / tiles - node);
        const double near = std::max(1 - away * away / 3.6, 0.0);
        weights.at(tile) = near * near * near;
    }
    return weights;
}

}  // namespace

void FrameSamples::prepare(const FrameFormat& frame) {
    const int longer = std::max(frame.size.width, frame.size.height);
    const auto count = [&](int length) {
        return tile * std::max(2, (length * max_tiles + longer / 2) / longer);
    };
    format = frame;
    size = {count(frame.size.width), count(frame.size.height)};
    pixels.resize(size.width * static_cast<std::size_t>(size.height));
}

void FrameSamples::take(const Frame& frame) {
    prepare(frame.format);
    std::array<int, std::size_t{tile} * max_tiles> columns{};
    for (int i = 0; i < size.width; ++i) columns.at(i) = (2 * i + 1) * format.size.width / (2 * size.width);
    for (int row = 0; row < size.height; ++row) {
        const int y = (2 * row + 1) * format.size.height / (2 * size.height);
        Channels* const samples = &pixels[row * static_cast<std::size_t>(size.width)];
        if (format.is_rgb()) {
            for (int i = 0; i < size.width; ++i)
                std::copy_n(frame.planes[0].row(y) + 4 * columns[i], 4, samples[i].begin());
            continue;
        }
        const Size shared = format.subsampling(1);
        const std::uint8_t* luma = frame.planes[0].row(y);
        const std::uint8_t* blue = frame.planes[1].row(y / shared.height);
        const std::uint8_t* red = frame.planes[2].row(y / shared.height);
        const std::uint8_t* alpha = format.alpha ? frame.planes[3].row(y) : nullptr;
        for (int i = 0; i < size.width; ++i) {
            const int x = columns[i];
            const int chroma = x >> (shared.width - 1);
            samples[i] = {luma[x], blue[chroma], red[chroma],
                          alpha != nullptr ? alpha[x] : std::uint8_t{255}};
        }
    }
}

const Lighting& LightMeter::measure(const FrameSamples& samples, const LightSettings& settings,
                                    double seconds) {
    const bool is_first = std::exchange(format_, samples.format) != samples.format;
    if (is_first) {
        held_ = samples;
        size_ = samples.size;
        tiles_ = {size_.width / FrameSamples::tile, size_.height / FrameSamples::tile};
        lighting_ = {.levels = samples.format.levels(),
                     .nodes = {ceil_div(tiles_.width, 2) + 1, ceil_div(tiles_.height, 2) + 1}};
        luma_.resize(samples.pixels.size());
        weights_.resize(luma_.size());
        central_.clear();
        for (int y = 0; y < size_.height; ++y) {
            for (int x = 0; x < size_.width; ++x) {
                const double across = ((x + 0.5) / size_.width - 0.5) / 0.2;
                const double down = ((y + 0.5) / size_.height - 0.5) / 0.3;
                central_.push_back(static_cast<float>(std::exp(-(across * across + down * down) / 2)));
            }
        }
    }
    hold(samples);
    read(held_);
    // A clock that stands still, as it does for single pictures, counts as a usual frame.
    const double elapsed = seconds > 0 ? seconds : 1.0 / 30;
    const Change change = compare_tiles(samples);
    const double rate = change.is_cut || is_first ? 1 : -std::expm1(-elapsed / settling_seconds);
    // Gain that lagged behind a fade from black would burn the picture out.
    follow_exposure(std::max(rate, std::min(20 * (change.brightening - 1), 0.95)));
    follow_tint(held_, rate);
    follow_contrast(rate);
    make_lighting(settings);
    return lighting_;
}

void LightMeter::hold(const FrameSamples& samples) {
    constexpr int count = FrameSamples::tile * FrameSamples::tile;
    constexpr int most_drift = 3 * count;
    constexpr int most_noise = 20 * count;
    for (int tile = 0; tile < tiles_.width * tiles_.height; ++tile) {
        const int corner = (tile / tiles_.width * size_.width + tile % tiles_.width) * FrameSamples::tile;
        const auto place = [&](int i) {
            return corner + i / FrameSamples::tile * size_.width + i % FrameSamples::tile;
        };
        std::array<int, 4> drift{};
        int noise = 0;
        for (int i = 0; i < count; ++i) {
            for (int c = 0; c < 4; ++c) {
                const int difference = samples.pixels[place(i)][c] - held_.pixels[place(i)][c];
                drift[c] += difference;
                noise += std::abs(difference);
            }
        }
        if (noise <= most_noise &&
            std::ranges::all_of(drift, [](int sum) { return std::abs(sum) <= most_drift; }))
            continue;
        for (int i = 0; i < count; ++i) held_.pixels[place(i)] = samples.pixels[place(i)];
    }
}

void LightMeter::read(const FrameSamples& samples) {
    const LumaLevels levels = lighting_.levels;
    const bool rgb = samples.format.is_rgb();
    std::array<int, 256> histogram{};
    for (std::size_t i = 0; i < luma_.size(); ++i) {
        luma_[i] = level_of(samples.pixels[i], rgb, levels);
        ++histogram[luma_[i]];
    }
    histogram[0] = 0;
    const int brightest = std::max(percentile(histogram, 0.99), 1);
    brightest_ = static_cast<double>(brightest) / levels.span();
    // A picture with nothing in it but noise is left dark, and a screen or a green screen as it was meant.
    correctable_ = ramp(brightest_, 0.04, 0.12) * (1 - ramp(flat_share(samples), 0.35, 0.55));

    // The lesser step to either side is large on a curved surface, and small beside an outline.
    std::array<float, 256> by_step{};
    std::array<float, 256> by_luma{};
    for (int level = 0; level < 256; ++level) {
        by_step[level] = static_cast<float>(0.15 + ramp(level, 0.012 * brightest, 0.052 * brightest));
        by_luma[level] = static_cast<float>(ramp(level, 0.02 * brightest, 0.12 * brightest));
    }
    const auto [width, height] = size_;
    for (int y = 0; y < height; ++y) {
        const int row = y * width;
        const int above = std::max(y - 1, 0) * width;
        const int below = std::min(y + 1, height - 1) * width;
        for (int x = 0; x < width; ++x) {
            const int here = luma_[row + x];
            const auto step = [&](int a, int b) {
                return std::min(std::abs(luma_[a] - here), std::abs(luma_[b] - here));
            };
            const int steps =
                step(row + std::max(x - 1, 0), row + std::min(x + 1, width - 1)) + step(above + x, below + x);
            weights_[row + x] = by_step[std::min(steps, 255)] * by_luma[here];
        }
    }
}

/// Of the samples that are neither black nor white: those that equal all four neighbours, as a camera's
/// seldom do.
double LightMeter::flat_share(const FrameSamples& samples) const {
    const int width = size_.width;
    const int white = lighting_.levels.span() * 94 / 100;
    int flat = 0;
    int count = 1;
    for (int i = width; i < width * (size_.height - 1); ++i) {
        if (luma_[i] == 0 || luma_[i] > white) continue;
        const auto equals = [&](int away) {
            return std::bit_cast<std::uint32_t>(samples.pixels[i + away]) ==
                   std::bit_cast<std::uint32_t>(samples.pixels[i]);
        };
        flat += equals(-1) && equals(1) && equals(-width) && equals(width) ? 1 : 0;
        ++count;
    }
    return static_cast<double>(flat) / count;
}

/// A lamp that is switched counts as a cut. Someone who moves changes too few tiles.
LightMeter::Change LightMeter::compare_tiles(const FrameSamples& samples) {
    constexpr int tile = FrameSamples::tile;
    const bool rgb = samples.format.is_rgb();
    std::array<int, max_tiles> sums{};
    for (int y = 0; y < size_.height; ++y) {
        for (int x = 0; x < size_.width; ++x)
            sums[y / tile * tiles_.width + x / tile] +=
                level_of(samples.pixels[y * size_.width + x], rgb, lighting_.levels);
    }
    std::array<double, max_tiles> ratios{};
    int lit = 0;
    int changed = 0;
    for (int i = 0; i < tiles_.width * tiles_.height; ++i) {
        const int higher = std::max(sums[i], tile_sums_[i]);
        if (higher < 6 * tile * tile) continue;
        ratios[lit++] = sums[i] / (tile_sums_[i] + 1.0);
        if (std::abs(sums[i] - tile_sums_[i]) > higher / 8 + 2 * tile * tile) ++changed;
    }
    tile_sums_ = sums;
    std::nth_element(ratios.begin(), ratios.begin() + lit / 2, ratios.begin() + lit);
    return {changed * 5 > lit * 3, ratios[lit / 2]};
}

void LightMeter::follow_exposure(double rate) {
    std::array<double, 256> histogram{};
    for (std::size_t i = 0; i < luma_.size(); ++i) histogram[luma_[i]] += weights_[i] * central_[i];
    // The subject's level is a mean of square roots, which leans to the dark side. A bright window counts
    // little.
    double sum = 1e-9 * std::sqrt(subject_level);
    double total = 1e-9;
    for (int luma = 1; luma <= lighting_.levels.span(); ++luma) {
        const double level = static_cast<double>(luma) / lighting_.levels.span();
        const double weight = histogram[luma] * (1 - 0.9 * ramp(level, 0.75, 0.95));
        sum += weight * std::sqrt(level);
        total += weight;
    }
    const double subject = sum * sum / (total * total);
    const double gain = std::clamp(std::min(bright_level / brightest_, 0.6 / subject), 1.0, max_gain);
    const double lifted = std::min(subject * gain, subject_level);
    const double gamma = std::max(std::log(subject_level) / std::log(lifted), least_gamma);
    follow(stops_, correctable_ * std::log2(gain), 0.04, rate);
    follow(gamma_, std::lerp(1.0, gamma, correctable_), 0.02, rate);
}

/// The light's tint is what even the palest of the bright things have. So one white shirt is enough to keep a
/// coloured wall, or a face that fills the picture, from being turned grey.
void LightMeter::follow_tint(const FrameSamples& samples, double rate) {
    constexpr double most_tint = 0.45;
    constexpr double natural_tint = 0.06;
    const int span = lighting_.levels.span();
    const bool rgb = samples.format.is_rgb();
    const auto for_pale = [&](auto use) {
        // Every other sample is plenty.
        for (std::size_t i = 0; i < luma_.size(); i += 2) {
            const int luma = luma_[i];
            if (luma < std::max(0.55 * brightest_ * span, 12.0) || luma > 0.94 * span) continue;
            // Cb and Cr over luma.
            const Channels& pixel = samples.pixels[i];
            const double share = 1.0 / luma;
            const Tint tint = rgb ? Tint{(pixel[2] - luma) * share * 0.54, (pixel[0] - luma) * share * 0.635}
                                  : Tint{(pixel[1] - 128) * share, (pixel[2] - 128) * share};
            if (tint[0] * tint[0] + tint[1] * tint[1] < most_tint * most_tint) use(tint);
        }
    };
    Tint sum{};
    int count = 0;
    for_pale([&](const Tint& tint) {
        sum = {sum[0] + tint[0], sum[1] + tint[1]};
        ++count;
    });
    const double length = std::max(std::sqrt(sum[0] * sum[0] + sum[1] * sum[1]), 1e-9);
    const Tint way{sum[0] / length, sum[1] / length};
    constexpr double bins = 256;
    std::array<int, 128> along{};
    for_pale([&](const Tint& tint) {
        ++along[static_cast<int>(std::max(tint[0] * way[0] + tint[1] * way[1], 0.0) * bins)];
    });
    // Under a cool light it is skin that looks palest, and there may be much of it.
    const double palest = percentile(along, std::lerp(0.15, 0.4, ramp(way[0] - way[1], 0.5, 1.2))) / bins;
    const double taken = 0.8 * correctable_ * palest * ramp(palest, natural_tint, 3 * natural_tint) *
                         ramp(count, 0.01 * std::ssize(luma_), 0.04 * std::ssize(luma_));
    for (int c = 0; c < 2; ++c) follow(tint_.at(c), taken * way.at(c), 0.008, rate);
}

std::array<double, Lighting::knot_count> LightMeter::knots() const {
    std::array<double, Lighting::knot_count> knots{};
    for (int i = 1; i <= pieces; ++i)
        knots.at(i) = bright_level * std::pow(1.0 * i / pieces, 1 / gamma_) / std::exp2(stops_);
    // A gamma is steepest at black, where there is only noise.
    knots[1] = std::max(knots[1], bright_level / pieces / 2 / std::exp2(stops_));
    return knots;
}

void LightMeter::follow_contrast(double rate) {
    // A sample is shared between the two pieces whose middles are on each side of it.
    const auto from = knots();
    std::array<float, 256> place_of{};
    for (int luma = 0, piece = 0; luma < 256; ++luma) {
        const double level = static_cast<double>(luma) / lighting_.levels.span();
        while (piece + 1 < pieces && level > from.at(piece + 1)) ++piece;
        place_of[luma] = static_cast<float>(
            std::clamp(piece + ramp(level, from.at(piece), from.at(piece + 1)) - 0.5, 0.0, pieces - 1.001));
    }
    std::array<Slopes, max_tiles> counts{};
    for (int y = 0; y < size_.height; ++y) {
        for (int x = 0; x < size_.width; ++x) {
            Slopes& tile = counts[y / FrameSamples::tile * tiles_.width + x / FrameSamples::tile];
            const double weight = weights_[y * size_.width + x];
            const double place = place_of[luma_[y * size_.width + x]];
            const int piece = static_cast<int>(place);
            tile[piece] += weight * (piece + 1 - place);
            tile[piece + 1] += weight * (place - piece);
        }
    }

    const auto add = [](Slopes& sum, const Slopes& term, double weight) {
        for (int i = 0; weight > 0 && i < pieces; ++i) sum[i] += weight * term[i];
    };
    const Size nodes = lighting_.nodes;
    for (int row = 0; row < nodes.height; ++row) {
        const auto down = reach_of(row, nodes.height, tiles_.height);
        std::array<Slopes, FrameSamples::max_tiles> columns{};
        for (int y = 0; y < tiles_.height; ++y) {
            for (int x = 0; x < tiles_.width; ++x) add(columns[x], counts[y * tiles_.width + x], down[y]);
        }
        for (int column = 0; column < nodes.width; ++column) {
            const auto across = reach_of(column, nodes.width, tiles_.width);
            // Where there is little detail, the curve stays nearly straight.
            Slopes near{};
            near.fill(2);
            for (int x = 0; x < tiles_.width; ++x) add(near, columns[x], across[x]);
            const Slopes target = equalised(near);
            for (int i = 0; i < pieces; ++i)
                follow(slopes_[row * nodes.width + column][i], std::lerp(1.0, target[i], correctable_), 0.07,
                       rate);
        }
    }
}

void LightMeter::make_lighting(const LightSettings& settings) {
    const LumaLevels levels = lighting_.levels;
    const auto from = knots();
    Slopes plain{};
    for (int i = 0; i < pieces; ++i) plain.at(i) = bright_level / pieces / (from.at(i + 1) - from.at(i));
    for (int i = 0; i < Lighting::knot_count; ++i)
        lighting_.knots.at(i) = nearest_int(128 * (levels.black + from.at(i) * levels.span()));

    // A subject that the gamma has had to lift is flat, so it gets more local contrast.
    const double contrast = std::min(settings.contrast * (1 + 5 * (1 - gamma_)), 1.0);
    for (int node = 0; node < lighting_.nodes.width * lighting_.nodes.height; ++node) {
        const Slopes& local = slopes_[node];
        const double scale = pieces / std::accumulate(local.begin(), local.end(), 0.0);
        int before = 0;
        for (int i = 0; i < Lighting::knot_count; ++i) {
            const double slope = i == pieces ? (1 - bright_level) / (1 - from.back())
                                             : plain[i] * (1 + contrast * (scale * local[i] - 1));
            const int fixed =
                nearest_int(Lighting::unit * (1 + settings.amount * (std::min(slope, max_slope) - 1)));
            lighting_.bends[node * Lighting::knot_count + i] = fixed - std::exchange(before, fixed);
        }
    }
    lighting_.gain =
        nearest_int(256 * std::lerp(1.0, std::min(plain[pieces / 3], max_slope), settings.amount));

    const auto [cb, cr] = tint_;
    const std::array cast = format_->is_rgb()
                                ? std::array{1.5748 * cr, -0.1873 * cb - 0.4681 * cr, 1.8556 * cb}
                                : std::array{0.0, cb, cr};
    for (int c = 0; c < 3; ++c)
        lighting_.cast.at(c) = nearest_int(32768 * cast.at(c) * settings.white_balance * settings.amount);
}

}  // namespace gobo
