#pragma once

#include <memory>
#include <random>
#include <string>
#include <vector>

#include "emulator.hpp"
#include "fail.hpp"
#include "frames.hpp"
#include "host.hpp"

namespace gobo::test {

/// Converts by the nearest pixel, and counts the conversions that it was asked for.
class NearestHost final : public Host {
public:
    gl::Context& gl() override { fail("no GL here"); }
    Bytes asset(const std::string& name) override { fail("no asset {}", name); }
    Frame decode_picture(const Bytes& /*bytes*/, PictureUse /*use*/) override { fail("no pictures here"); }
    std::vector<Frame> read_animation(const std::string& name) override { fail("no asset {}", name); }
    std::span<const std::uint8_t> person_model() override { return {}; }
    std::optional<FontFile> find_font(char32_t /*glyph*/) override { return std::nullopt; }

    Conversion conversion(const FrameFormat& from, const FrameFormat& to) override {
        ++conversions;
        return [from, to](const Frame& frame) {
            if (frame.format != from) fail("a conversion was used for another format");
            return painted(to, [&](int x, int y) {
                return color_at(frame, x * from.size.width / to.size.width,
                                y * from.size.height / to.size.height);
            });
        };
    }

    int conversions = 0;
};

inline constexpr Rgba black{0, 0, 0};
inline constexpr Rgba white{255, 255, 255};
inline constexpr Rgba red{255, 0, 0};
inline constexpr Rgba blue{0, 0, 255};

/// White on black, in cells twice as tall as wide.
inline CellGrid grid_of(const std::vector<std::u32string>& rows) {
    CellGrid grid{static_cast<int>(rows[0].size()), static_cast<int>(rows.size()), {8, 16}, black};
    for (const std::u32string& row : rows) {
        for (const char32_t glyph : row) {
            if (grid.repertoire.find(glyph) == std::u32string::npos) grid.repertoire += glyph;
            grid.cells.push_back({glyph, white, black});
        }
    }
    return grid;
}

inline void set_background(CellGrid& grid, Rgba color) {
    grid.background = color;
    for (Cell& cell : grid.cells) cell.ground = color;
}

inline CellGrid filled_grid(Size size, char32_t glyph) {
    return grid_of(std::vector(size.height, std::u32string(size.width, glyph)));
}

/// Gives about `percent` of the cells a glyph of the repertoire, mostly in one of a few colours.
inline void scramble(CellGrid& grid, unsigned percent, std::mt19937& random) {
    const auto byte = [&] { return static_cast<std::uint8_t>(random()); };
    for (Cell& cell : grid.cells) {
        if (random() % 100 >= percent) continue;
        const std::array inks{white, white, red, Rgba{byte(), byte(), byte()}};
        const std::array grounds{grid.background, grid.background, Rgba{byte(), byte(), byte()}};
        cell = {grid.repertoire[random() % grid.repertoire.size()], inks[random() % inks.size()],
                grounds[random() % grounds.size()]};
    }
}

inline Frame frame_of(const CellGrid& grid) {
    return {.format = {{grid.columns * grid.cell.width, grid.rows * grid.cell.height}},
            .cells = std::make_shared<CellGrid>(grid)};
}

}  // namespace gobo::test
