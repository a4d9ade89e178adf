// `ascii` with blocks, sextants and braille, against a full search in floating point.

#include "ascii/mosaic.hpp"

#include <gtest/gtest.h>

#include "ascii/builtin_font.hpp"
#include "random_frames.hpp"
#include "rig.hpp"

namespace gobo::test {
namespace {

using Charset = AsciiSettings::Charset;
constexpr std::array<std::pair<Charset, const char*>, 3> charsets{
    {{Charset::blocks, "blocks"}, {Charset::sextants, "sextants"}, {Charset::braille, "braille"}}};

/// With the mean colours of the ink and of the ground.
double least_error(const Frame& cell, const Mask& mask) {
    double error = 0;
    for (int c = 0; c < 3; ++c) {
        std::array<double, 2> sums{};
        std::array<double, 2> counts{1e-9, 1e-9};
        for (int i = 0; i < std::ssize(mask.pixels); ++i) {
            const int value = channels_at(cell, i % mask.size.width, i / mask.size.width)[c];
            error += value * value;
            sums.at(mask.pixels[i] / 255) += value;
            ++counts.at(mask.pixels[i] / 255);
        }
        error -= sums[0] * sums[0] / counts[0] + sums[1] * sums[1] / counts[1];
    }
    return error;
}

TEST(Mosaic, NoOtherSymbolOrColoursAreNearerToThePicture) {
    Dice dice(1);
    for (const auto& [charset, name] : charsets) {
        for (const Size cell : {Size{8, 16}, {5, 10}, {20, 40}}) {
            const Mosaic mosaic(charset, cell);
            Rig rig({"ascii",
                     {{"charset", name},
                      {"cell", std::to_string(cell.width)},
                      {"aspect", "2"},
                      {"hysteresis", "off"}}});
            for (int round = 0; round < 8; ++round) {
                const Frame input = random_scene(dice, {.size = cell}, dice.between(-30, 60));
                const Frame output = rig(input);
                double error = 0;
                for (int i = 0; i < 3 * cell.width * cell.height; ++i) {
                    const int x = i / 3 % cell.width;
                    const int y = i / 3 / cell.width;
                    error += std::pow(channels_at(output, x, y)[i % 3] - channels_at(input, x, y)[i % 3], 2);
                }
                double best = error;
                for (const Mosaic::Symbol& symbol : mosaic.symbols)
                    best = std::min(best, least_error(input, mosaic.mask_of(symbol)));
                ASSERT_LE(error, 1.02 * best + 2 * cell.width * cell.height) << name << " " << cell.width;
            }
        }
    }
}

TEST(Mosaic, EachSymbolIsTheCharacterThatHasItsShape) {
    for (const Charset charset : {Charset::blocks, Charset::braille}) {
        const Mosaic mosaic(charset, {8, 16});
        for (const Mosaic::Symbol& symbol : mosaic.symbols)
            EXPECT_EQ(mosaic.mask_of(symbol).pixels, builtin_glyph(symbol.code, {8, 16}).value().pixels)
                << std::hex << +symbol.code;
    }
    // Unicode's BLOCK SEXTANT-1, -35, -235 and -12345, and LEFT HALF BLOCK.
    const Mosaic sextants(Charset::sextants, {2, 3});
    for (const auto& [code, ink] : {std::pair{U'\U0001FB00', 0b1U},
                                    {U'\U0001FB13', 0b10100U},
                                    {U'\U0001FB14', 0b10110U},
                                    {U'\U0001FB1D', 0b11111U},
                                    {U'▌', 0b10101U}}) {
        const auto found = std::ranges::find(sextants.symbols, code, &Mosaic::Symbol::code);
        ASSERT_NE(found, sextants.symbols.end());
        EXPECT_EQ(found->ink, ink);
    }
}

TEST(Mosaic, HoldsStillUnderNoiseAndShowsACutAtOnce) {
    for (const auto& [charset, name] : charsets) {
        Dice dice(2);
        const EffectRequest request{"ascii", {{"charset", name}}};
        const auto wall = [&] {
            return painted({.size = {64, 48}},
                           [&](int x, int) { return grey(40 + 2 * x + dice.between(-3, 3)); });
        };
        Rig rig(request);
        const Frame first = rig(wall());
        for (int frame = 0; frame < 5; ++frame) EXPECT_EQ(max_difference(rig(wall()), first), 0) << name;
        const Frame cut = flat(first.format, {10, 240, 10});
        EXPECT_EQ(max_difference(rig(cut), cut), 0) << name;
    }
}

}  // namespace
}  // namespace gobo::test
