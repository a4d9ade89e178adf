#include "typesetter.hpp"

#include <algorithm>
#include <array>

namespace gobo::text {
namespace {

/// Places 16 to 231 of the palette are a cube of these levels, and the rest are the greys 8, 18 ... 238.
/// The first 16 are left alone, since themes change them.
constexpr std::array cube_levels{0, 95, 135, 175, 215, 255};

constexpr auto nearest_cube_step = [] {
    std::array<std::uint8_t, 256> steps{};
    std::uint8_t step = 0;
    for (int value = 0; value < 256; ++value) {
        if (step < 5 && 2 * value > cube_levels[step] + cube_levels[step + 1]) ++step;
        steps[value] = step;
    }
    return steps;
}();

int nearest_index(Rgba color) {
    const auto distance = [color](int r, int g, int b) {
        return (color.r - r) * (color.r - r) + (color.g - g) * (color.g - g) + (color.b - b) * (color.b - b);
    };
    const int r = nearest_cube_step[color.r];
    const int g = nearest_cube_step[color.g];
    const int b = nearest_cube_step[color.b];
    // The nearest grey is the one nearest to the mean of the channels.
    const int step = std::clamp((color.r + color.g + color.b - 9) / 30, 0, 23);
    const int grey = 8 + 10 * step;
    if (distance(grey, grey, grey) < distance(cube_levels[r], cube_levels[g], cube_levels[b]))
        return 232 + step;
    return 16 + 36 * r + 6 * g + b;
}

Rgba mix(Rgba ink, Rgba background) {
    if (ink.a == 255) return ink;
    const auto channel = [alpha = ink.a](int over, int under) {
        return static_cast<std::uint8_t>((over * alpha + under * (255 - alpha) + 127) / 255);
    };
    return {channel(ink.r, background.r), channel(ink.g, background.g), channel(ink.b, background.b)};
}

/// Which of `from` equal parts lies under the centre of part `index` of `to`.
int under_centre(int index, int to, int from) {
    return (2 * index + 1) * from / (2 * to);
}

Tile pair_tile(Color top, Color bottom) {
    if (top == bottom) return {.paper = top};
    // Only paper can have the terminal's own background colour.
    if (top == own_color) return {lower_half, bottom, top};
    return {upper_half, top, bottom};
}

}  // namespace

int span_of(const CellGrid& grid) {
    return std::ranges::any_of(grid.repertoire, [](char32_t glyph) { return glyph_width(glyph) == 2; }) ? 2
                                                                                                        : 1;
}

Color Typesetter::color_of(Rgba color) const {
    if (color.a < 128) return own_color;
    return indexed_ ? indexed_bit | nearest_index(color) : color.r << 16 | color.g << 8 | color.b;
}

const Page& Typesetter::characters(const CellGrid& grid, Size tiles) {
    const int span = span_of(grid);
    page_ = {tiles,         span, grid.cell, color_of(grid.background), false, std::move(page_.tiles),
             grid.is_mosaic};
    page_.tiles.resize(tiles.width * static_cast<std::size_t>(tiles.height));
    source_columns_.resize(tiles.width);
    for (int x = 0; x < tiles.width; ++x) source_columns_[x] = under_centre(x, tiles.width, grid.columns);

    Tile* tile = page_.tiles.data();
    for (int y = 0; y < tiles.height; ++y) {
        const Cell* row = &grid.at(0, under_centre(y, tiles.height, grid.rows));
        for (const int column : source_columns_) {
            const auto [glyph, ink, ground, ground_alpha] = row[column];
            const Color paper = color_of(ground);
            const int width = glyph == U' ' || ink.a == 0 ? 0 : glyph_width(glyph);
            const bool blank = width == 0 || width > span;
            *tile++ = blank ? Tile{.paper = paper} : Tile{glyph, color_of(mix(ink, ground)), paper};
        }
    }
    return page_;
}

Frame Typesetter::to_rgb(const Frame& frame, Size pixels) {
    if (frame.format.is_rgb() && frame.format.size == pixels) return frame;
    FrameFormat rgb{.size = pixels, .alpha = frame.format.alpha, .tags = frame.format.tags};
    rgb.tags.range = Range::full;
    if (const std::pair formats(frame.format, rgb); formats != formats_) {
        conversion_ = host_.conversion(frame.format, rgb);
        formats_ = formats;
    }
    return conversion_(frame);
}

const Page& Typesetter::half_blocks(const Frame& frame, Size pixels) {
    const Frame rgb = to_rgb(frame, pixels);
    const auto color_at = [&](int x, int y) {
        if (y == pixels.height) return own_color;
        const std::uint8_t* pixel = rgb.planes[0].row(y) + 4 * x;
        return color_of({pixel[0], pixel[1], pixel[2], pixel[3]});
    };
    page_ = {{pixels.width, ceil_div(pixels.height, 2)}, 1, {1, 2}, own_color, true, std::move(page_.tiles)};
    page_.tiles.resize(pixels.width * static_cast<std::size_t>(page_.size.height));
    Tile* tile = page_.tiles.data();
    for (int y = 0; y < pixels.height; y += 2) {
        for (int x = 0; x < pixels.width; ++x) *tile++ = pair_tile(color_at(x, y), color_at(x, y + 1));
    }
    return page_;
}

}  // namespace gobo::text
