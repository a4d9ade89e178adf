#include "quantizer.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "gobo/halftone.hpp"

namespace gobo::media {
namespace {

constexpr std::size_t most_bins = halftone::max_side;
constexpr int slot_bits = 16;

// A row may add its bins before they are merged.
static_assert(most_bins + max_side < 1 << slot_bits);
static_assert(std::endian::native == std::endian::little);

}  // namespace

inline std::uint16_t Quantizer::place_of(std::uint32_t key) {
    std::uint16_t slot = key * 0x9e3779b1 >> (32 - slot_bits);
    while (slots_[slot] != 0 && bins_[slots_[slot] - 1].key != key) ++slot;
    if (slots_[slot] == 0) {
        bins_.push_back({key});
        slots_[slot] = static_cast<std::uint16_t>(bins_.size());
    }
    return slots_[slot];
}

void Quantizer::merge_bins(std::uint32_t low, std::span<std::uint16_t> sorted) {
    const std::vector<Bin> finer = std::exchange(bins_, {});
    std::ranges::fill(slots_, 0);
    std::vector<std::uint16_t> places{0};
    for (const Bin& part : finer) {
        Bin& bin = bins_[places.emplace_back(place_of(part.key & ~low)) - 1];
        bin.count += part.count;
        for (int c = 0; c < 3; ++c)
            bin.sums[c] += part.sums[c] + part.count * ((part.key & low) >> 8 * c & 255);
    }
    for (std::uint16_t& place : sorted) place = places[place];
}

void Quantizer::sort_pixels(const Frame& frame) {
    const auto [width, height] = frame.format.size;
    const std::uint32_t least_pixel = frame.format.alpha ? 0x80000000 : 0;
    std::uint32_t low = 0;
    bins_.clear();
    slots_.assign(1 << slot_bits, 0);
    std::uint16_t* out = bin_of_.data();
    for (int y = 0; y < height; ++y) {
        const std::uint8_t* row = frame.planes[0].row(y);
        for (int x = 0; x < width; ++x) {
            std::uint32_t pixel = 0;
            std::memcpy(&pixel, row + 4 * x, 4);
            if (pixel < least_pixel) {
                *out++ = 0;
                continue;
            }
            const std::uint16_t place = place_of(pixel & 0xffffff & ~low);
            Bin& bin = bins_[place - 1];
            const std::uint32_t rest = pixel & low;
            ++bin.count;
            bin.sums[0] += rest & 255;
            bin.sums[1] += rest >> 8 & 255;
            bin.sums[2] += rest >> 16;
            *out++ = place;
        }
        while (bins_.size() > most_bins) {
            low = low << 1 | 0x010101;
            merge_bins(low, {bin_of_.data(), out});
        }
    }
}

/// Sets the palette, and gives each bin's entry, counted from 1.
std::vector<std::uint8_t> Quantizer::choose_entries(int most_colors) {
    const int count = static_cast<int>(bins_.size());
    // Every bin is among the samples, so that no small patch of colour is missed.
    const std::size_t pixels_a_sample = 1 + bin_of_.size() / most_bins;
    std::array<std::vector<std::uint8_t>, 3> means;
    halftone::Palette samples;
    for (const Bin& bin : bins_) {
        for (int c = 0; c < 3; ++c)
            means[c].push_back((bin.key >> 8 * c) + (bin.sums[c] + bin.count / 2) / bin.count);
        samples.insert(samples.end(), 1 + bin.count / pixels_a_sample,
                       {means[0].back(), means[1].back(), means[2].back()});
    }
    const halftone::Palette palette = halftone::choose_palette(samples, most_colors);
    result_.palette.clear();
    for (const auto [r, g, b] : palette) result_.palette.push_back({r, g, b, 255});
    result_.count = static_cast<int>(palette.size());

    std::vector<std::uint8_t> entries(1 + count);
    if (palette.size() == 1) return entries;
    const auto shades = [&](int c) { return halftone::Shades{means[c].data(), count, 1}; };
    halftone::PaletteDitherer({.kernel = {halftone::Kernel::Kind::threshold}}, palette)(
        {shades(0), shades(1), shades(2)},
        [&](int, std::span<const std::uint16_t> row) { std::ranges::copy(row, entries.begin() + 1); });
    return entries;
}

const Indexed& Quantizer::operator()(const Frame& frame, int most_colors) {
    bin_of_.resize(static_cast<std::size_t>(frame.format.size.width) * frame.format.size.height);
    sort_pixels(frame);
    const std::vector<std::uint8_t> entries = choose_entries(most_colors);
    result_.indices.resize(bin_of_.size());
    std::ranges::transform(bin_of_, result_.indices.begin(), [&](std::uint16_t bin) { return entries[bin]; });
    return result_;
}

}  // namespace gobo::media
