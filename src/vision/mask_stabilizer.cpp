#include "mask_stabilizer.hpp"

#include <algorithm>
#include <cstdlib>

namespace gobo::vision {
namespace {

constexpr int block_side = 4;
/// Rates are in 1/16,384.
constexpr int at_once = 1 << 14;
constexpr int when_still = at_once / 24;

void approach(const std::uint8_t* fresh, const std::int16_t* rates, int count,
              std::int16_t* __restrict held) {
    for (int x = 0; x < count; ++x) {
        const auto gap = static_cast<std::int16_t>((fresh[x] << 7) - held[x]);
        held[x] = static_cast<std::int16_t>(held[x] + ((gap * rates[x]) >> 14));
    }
}

}  // namespace

void MaskStabilizer::measure_motion(const SmallPicture& picture) {
    const int width = size_.width;
    const Size grid{width / block_side, size_.height / block_side};
    changes_.resize(static_cast<std::size_t>(grid.width) * grid.height);
    std::array<int, 256> counts{};
    for (int row = 0; row < grid.height; ++row) {
        std::array<std::int16_t, 256> largest{};
        for (int i = 0; i < 3 * block_side; ++i) {
            const int y = row * block_side + i / 3;
            const std::uint8_t* fresh = picture.row(i % 3, y);
            const std::int16_t* held = &held_.at(i % 3)[y * width];
            for (int x = 0; x < width; ++x) {
                const auto gap = static_cast<std::int16_t>((fresh[x] << 7) - held[x]);
                largest[x] = std::max({largest[x], gap, static_cast<std::int16_t>(-gap)});
            }
        }
        for (int x = 0; x < grid.width; ++x) {
            const int change =
                *std::max_element(&largest[x * block_side], &largest[x * block_side] + block_side) >> 7;
            changes_[row * grid.width + x] = static_cast<std::uint8_t>(change);
            ++counts.at(change);
        }
    }
    // The stillest third of the picture shows the noise.
    int noise = 0;
    for (int left = grid.width * grid.height / 3 - counts[0]; left > 0 && noise < 4;)
        left -= counts.at(++noise);
    const int least = std::max(2 * noise, static_cast<int>(6 / picture.gain) + 1);
    const bool is_cut = std::ranges::count_if(changes_, [&](int change) { return change > 2 * least; }) >
                        std::ssize(changes_) * 2 / 3;

    rates_.resize(changes_.size());
    for (int i = 0; i < std::ssize(rates_); ++i) {
        const int column = i % grid.width;
        int change = 0;
        for (int y = std::max(i / grid.width - 1, 0); y <= std::min(i / grid.width + 1, grid.height - 1);
             ++y) {
            const std::uint8_t* row = &changes_[y * grid.width];
            change = std::max<int>({change, row[std::max(column - 1, 0)], row[column],
                                    row[std::min(column + 1, grid.width - 1)]});
        }
        rates_[i] = static_cast<std::int16_t>(
            is_cut ? at_once : std::clamp(at_once * (change - least) / (2 * least), when_still, at_once));
    }
}

void MaskStabilizer::operator()(const SmallPicture& picture, PlaneView fresh, PlaneView steady) {
    const auto [width, height] = fresh.size;
    if (std::exchange(size_, fresh.size) != fresh.size) {
        for (std::vector<std::int16_t>& held : held_)
            held.assign(static_cast<std::size_t>(width) * height, 0);
        rates_.assign(held_[0].size() / block_side / block_side, at_once);
    } else {
        measure_motion(picture);
    }
    std::array<std::int16_t, 256> rates{};
    for (int y = 0; y < height; ++y) {
        for (int x = 0; y % block_side == 0 && x < width; ++x)
            rates[x] = rates_[(y / block_side * width + x) / block_side];
        for (int plane = 0; plane < 4; ++plane)
            approach(plane < 3 ? picture.row(plane, y) : fresh.row(y), rates.data(), width,
                     &held_.at(plane)[y * width]);
        const std::int16_t* held = &held_[3][y * width];
        std::uint8_t* __restrict out = steady.row(y);
        for (int x = 0; x < width; ++x) out[x] = static_cast<std::uint8_t>((held[x] + 64) >> 7);
    }
}

}  // namespace gobo::vision
