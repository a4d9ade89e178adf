// Boxes are split where that most lowers the error, and then refined by k-means.

#include <algorithm>
#include <cmath>

#include "color_search.hpp"
#include "words.hpp"

namespace gobo::halftone {
namespace {

struct Sample {
    std::array<std::uint8_t, 3> channels;
    float weight;
};

struct Moments {
    double weight = 0;
    std::array<double, 3> sums{};
    std::array<double, 3> squares{};

    void add(const Sample& sample) {
        weight += sample.weight;
        for (int c = 0; c < 3; ++c) {
            sums[c] += static_cast<double>(sample.weight) * sample.channels[c];
            squares[c] += static_cast<double>(sample.weight) * sample.channels[c] * sample.channels[c];
        }
    }

    double spread(int c) const { return squares[c] - sums[c] * sums[c] / weight; }

    Color mean() const {
        const auto channel = [&](int c) { return static_cast<std::uint8_t>(std::lround(sums[c] / weight)); };
        return {channel(0), channel(1), channel(2)};
    }
};

struct Box {
    explicit Box(std::span<Sample> held) : samples(held) {
        for (const Sample& sample : samples) {
            moments.add(sample);
            for (int c = 0; c < 3; ++c) {
                lowest[c] = std::min(lowest[c], sample.channels[c]);
                highest[c] = std::max(highest[c], sample.channels[c]);
            }
        }
        if (samples.size() > 1) error = moments.spread(0) + moments.spread(1) + moments.spread(2);
    }

    std::span<Sample> samples;
    Moments moments;
    std::array<std::uint8_t, 3> lowest{255, 255, 255};
    std::array<std::uint8_t, 3> highest{};
    double error = 0;
};

/// A colour counts for less than its area, so that a wall does not take the colours that a face needs.
std::vector<Sample> distinct(std::span<const Color> pixels) {
    std::vector<std::uint32_t> keys(pixels.size());
    std::ranges::transform(pixels, keys.begin(),
                           [](Color color) { return color.r << 16 | color.g << 8 | color.b; });
    std::ranges::sort(keys);
    std::vector<Sample> samples;
    for (auto run = keys.begin(); run != keys.end();) {
        const auto end = std::find_if(run, keys.end(), [&](std::uint32_t key) { return key != *run; });
        const auto byte = [&](int shift) { return static_cast<std::uint8_t>(*run >> shift); };
        samples.push_back({{byte(16), byte(8), byte(0)}, std::pow(static_cast<float>(end - run), 0.75F)});
        run = end;
    }
    return samples;
}

/// The channel, and the highest value of it in the lower part, that leave the least error.
std::pair<int, int> best_cut(const Box& box) {
    std::pair<int, int> best;
    double most = -1;
    std::array<std::array<double, 4>, 256> bins;
    for (int axis = 0; axis < 3; ++axis) {
        std::fill(&bins[box.lowest[axis]], &bins[box.highest[axis]] + 1, std::array<double, 4>{});
        for (const Sample& sample : box.samples) {
            std::array<double, 4>& bin = bins[sample.channels[axis]];
            for (int c = 0; c < 3; ++c) bin[c] += static_cast<double>(sample.weight) * sample.channels[c];
            bin[3] += sample.weight;
        }
        std::array<double, 4> lower{};
        for (int value = box.lowest[axis]; value < box.highest[axis]; ++value) {
            for (int c = 0; c < 4; ++c) lower[c] += bins[value][c];
            if (bins[value][3] == 0) continue;
            const double upper_weight = box.moments.weight - lower[3];
            double gain = 0;
            for (int c = 0; c < 3; ++c)
                gain += lower[c] * lower[c] / lower[3] +
                        std::pow(box.moments.sums[c] - lower[c], 2) / upper_weight;
            if (gain > most) best = {axis, value};
            most = std::max(most, gain);
        }
    }
    return best;
}

std::vector<Box> split_boxes(std::span<Sample> samples, int count) {
    std::vector<Box> boxes{Box(samples)};
    while (std::ssize(boxes) < count) {
        Box& worst = *std::ranges::max_element(boxes, {}, &Box::error);
        if (worst.error == 0) break;
        const std::pair<int, int> cut = best_cut(worst);
        const std::span<Sample> all = worst.samples;
        const std::size_t upper = std::ranges::partition(all, [&](const Sample& s) {
                                      return s.channels[cut.first] <= cut.second;
                                  }).size();
        worst = Box(all.first(all.size() - upper));
        boxes.emplace_back(all.last(upper));
    }
    return boxes;
}

}  // namespace

Palette choose_palette(std::span<const Color> pixels, int count) {
    check_range("the number of colours", count, 1, max_colors);
    if (pixels.empty()) return {Color{}};
    std::vector<Sample> samples = distinct(pixels);
    Palette palette;
    for (const Box& box : split_boxes(samples, count)) palette.push_back(box.moments.mean());

    // A large palette gains little from these rounds, and each costs more.
    for (int round = 0; round < std::min(256 / count, 4); ++round) {
        const ColorSearch search(palette, Space::rgb);
        std::vector<Moments> clusters(palette.size());
        for (const Sample& sample : samples)
            clusters[search.nearest({sample.channels[0], sample.channels[1], sample.channels[2]})].add(
                sample);
        for (std::size_t i = 0; i < palette.size(); ++i) {
            if (clusters[i].weight > 0) palette[i] = clusters[i].mean();
        }
    }
    std::ranges::sort(palette, {},
                      [](Color c) { return std::tuple(color_point(c, Space::yuv)[0], c.r, c.g, c.b); });
    palette.erase(std::ranges::unique(palette).begin(), palette.end());
    return palette;
}

}  // namespace gobo::halftone
