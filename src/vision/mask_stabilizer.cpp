#include "mask_stabilizer.hpp"

#include <algorithm>

#include "network.hpp"

namespace gobo::vision {
namespace {

using Word = std::int16_t;

constexpr int mask_width = Network::size.width;
constexpr int mask_height = Network::size.height;
constexpr int block_side = 4;
constexpr Size block_grid{mask_width / block_side, mask_height / block_side};

/// The share of the way that a mean goes in a frame, in 1/16,384.
constexpr Word at_once = 1 << 14;
constexpr Word when_still = at_once / 64;
/// Beside a movement, where a part of the person may have the colour of what is behind it.
constexpr Word beside_movement = at_once / 6;

/// Between these, the model is in doubt.
constexpr int surely_background = 6;
constexpr int surely_person = 240;

Word gap_to(std::uint8_t fresh, Word held) {
    return static_cast<Word>((fresh << 7) - held);
}

void approach(const std::uint8_t* fresh, const Word* rates, Word* __restrict held) {
    for (int x = 0; x < mask_width; ++x)
        held[x] = static_cast<Word>(held[x] + ((gap_to(fresh[x], held[x]) * rates[x]) >> 14));
}

}  // namespace

int MaskStabilizer::measure_changes(const SmallPicture& picture) {
    std::ranges::fill(in_block_, 0);
    for (int y = 0; y < mask_height; ++y) {
        std::array<Word, mask_width> largest{};
        for (int plane = 0; plane < 3; ++plane) {
            const std::uint8_t* fresh = picture.row(plane, y);
            const Word* held = &held_.at(plane)[y * mask_width];
            for (int x = 0; x < mask_width; ++x) {
                const Word gap = gap_to(fresh[x], held[x]);
                largest[x] = std::max(largest[x], std::max(gap, static_cast<Word>(-gap)));
            }
        }
        std::uint8_t* __restrict changes = &changes_[y * mask_width];
        std::uint8_t* __restrict blocks = &in_block_[y / block_side * block_grid.width];
        for (int x = 0; x < mask_width; ++x) changes[x] = static_cast<std::uint8_t>(largest[x] >> 7);
        for (int x = 0; x < block_grid.width; ++x) {
            blocks[x] = std::max(std::max(std::max(changes[4 * x], changes[4 * x + 1]),
                                          std::max(changes[4 * x + 2], changes[4 * x + 3])),
                                 blocks[x]);
        }
    }
    // The stillest third of the picture shows the noise.
    std::array<int, 256> counts{};
    for (const std::uint8_t change : in_block_) ++counts.at(change);
    int noise = 0;
    for (int left = block_grid.width * block_grid.height / 3 - counts[0]; left > 0 && noise < 4;)
        left -= counts.at(++noise);
    return std::max(2 * noise, static_cast<int>(6 / picture.gain) + 1);
}

void MaskStabilizer::spread_changes() {
    const auto [width, height] = block_grid;
    for (int i = 0; i < width * height; ++i) {
        const int column = i % width;
        std::uint8_t change = 0;
        for (int y = std::max(i / width - 1, 0); y <= std::min(i / width + 1, height - 1); ++y) {
            const std::uint8_t* row = &in_block_[y * width];
            change = std::max(
                {change, row[std::max(column - 1, 0)], row[column], row[std::min(column + 1, width - 1)]});
        }
        nearby_[i] = change;
    }
}

void MaskStabilizer::operator()(const SmallPicture& picture, PlaneView fresh, PlaneView steady) {
    const bool is_first = changes_.empty();
    changes_.resize(std::size_t{mask_width} * mask_height);
    for (std::vector<Word>& held : held_) held.resize(changes_.size());
    in_block_.resize(changes_.size() / block_side / block_side);
    nearby_.resize(in_block_.size());
    const int least = measure_changes(picture);
    spread_changes();
    const bool is_cut = is_first || std::ranges::count_if(in_block_, [&](int change) {
                                        return change > 2 * least;
                                    }) > std::ssize(in_block_) * 2 / 3;

    const int slope = at_once / (2 * least);
    // Chairs are taken for a person more often than the reverse, so a gain needs the nearer movement.
    std::array<Word, mask_width> if_person{};
    std::array<Word, mask_width> if_background{};
    std::array<Word, mask_width> rates{};
    for (int y = 0; y < mask_height; ++y) {
        for (int x = 0; y % block_side == 0 && x < mask_width; x += block_side) {
            const int block = y / block_side * block_grid.width + x / block_side;
            std::fill_n(&if_person[x], block_side,
                        in_block_[block] > 3 * least ? beside_movement : when_still);
            std::fill_n(&if_background[x], block_side,
                        nearby_[block] > 3 * least ? beside_movement : when_still);
        }
        const std::uint8_t* changes = &changes_[y * mask_width];
        const std::uint8_t* probability = fresh.row(y);
        for (int x = 0; x < mask_width; ++x) {
            const Word gain = if_person[x];
            const Word loss = if_background[x];
            const bool is_background = probability[x] < surely_background;
            const bool is_sure = is_background || probability[x] > surely_person;
            const Word slowest = is_sure ? (is_background ? loss : gain) : when_still;
            // What the model is sure of needs less movement.
            const int own = std::clamp((changes[x] - least) * (is_sure ? 3 : 1), 0, 2 * least) * slope;
            rates[x] = std::max(static_cast<Word>(own), slowest);
        }
        if (is_cut) rates.fill(at_once);
        for (int plane = 0; plane < 4; ++plane)
            approach(plane < 3 ? picture.row(plane, y) : probability, rates.data(),
                     &held_.at(plane)[y * mask_width]);
        const Word* held = &held_[3][y * mask_width];
        std::uint8_t* __restrict out = steady.row(y);
        for (int x = 0; x < mask_width; ++x) out[x] = static_cast<std::uint8_t>((held[x] + 64) >> 7);
    }
}

}  // namespace gobo::vision
