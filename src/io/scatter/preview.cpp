#include <algorithm>
#include <cmath>
#include <numeric>

#include "layout.hpp"
#include "picture_writers.hpp"

namespace gobo {
namespace {

/// `count` colours, evenly along a path through the stops.
std::vector<Rgba> gradient(std::span<const Rgba> stops, int count) {
    std::vector<Rgba> colors(count);
    const int last = static_cast<int>(stops.size()) - 1;
    for (int i = 0; i < count; ++i) {
        const double place = static_cast<double>(i) * last / (count - 1);
        const int stop = std::min(static_cast<int>(place), last - 1);
        for (std::uint8_t Rgba::* channel : {&Rgba::r, &Rgba::g, &Rgba::b})
            colors[i].*channel = static_cast<std::uint8_t>(
                std::lround(std::lerp(stops[stop].*channel, stops[stop + 1].*channel, place - stop)));
    }
    return colors;
}

constexpr Rgba night{0, 0, 0};

/// Light discs on the dimmed map.
std::string png_of(const PointField& field) {
    constexpr std::array<Rgba, 4> stops{{night, {26, 58, 70}, {110, 200, 150}, {255, 255, 255}}};
    const Size size = field.map.size;
    Indexed picture{.palette = gradient(stops, 256), .indices = field.map.shades};
    for (std::uint8_t& index : picture.indices) index /= 3;
    const double radius = std::clamp(dot_radius(field), 0.5, 5.0);
    for (const halftone::Point point : field.points) {
        const auto cell = [](double place, int limit) {
            return std::clamp(static_cast<int>(place), 0, limit - 1);
        };
        for (int y = cell(point.y - radius - 1, size.height); y <= cell(point.y + radius + 1, size.height);
             ++y) {
            for (int x = cell(point.x - radius - 1, size.width); x <= cell(point.x + radius + 1, size.width);
                 ++x) {
                const double cover =
                    std::clamp(radius + 0.5 - std::hypot(x + 0.5 - point.x, y + 0.5 - point.y), 0.0, 1.0);
                std::uint8_t& index = picture.indices[y * size.width + x];
                index = static_cast<std::uint8_t>(std::lround(std::lerp(index, 255, cover)));
            }
        }
    }
    return pictures::encode_png(picture, size);
}

/// A pixel for each cell, in its level's grey, so that it serves as a height map.
std::string png_of(const LevelGrid& grid) {
    Indexed picture{.indices = grid.levels};
    for (const std::uint8_t shade : grid.shades) picture.palette.push_back({shade, shade, shade});
    return pictures::encode_png(picture, grid.size);
}

/// A piece is redder the further right it belongs, and greener the further down.
std::string png_of(const Jigsaw& given) {
    constexpr int tints = 15;
    const Jigsaw jigsaw = in_pixels(given);
    const Size size = jigsaw.table;
    const Size pieces = jigsaw.pieces;
    Indexed picture{.palette = {night}, .indices = std::vector<std::uint8_t>(size.width * size.height)};
    for (int i = 0; i < tints * tints; ++i)
        picture.palette.push_back({static_cast<std::uint8_t>(60 + i % tints * 13),
                                   static_cast<std::uint8_t>(60 + i / tints * 13), 170});
    const auto span = [](float middle, double side, int limit) {
        const int begin = std::min(static_cast<int>(std::lround(middle - 0.45 * side)), limit - 1);
        return std::pair(begin,
                         std::clamp(static_cast<int>(std::lround(middle + 0.45 * side)), begin + 1, limit));
    };
    for (int i = 0; i < std::ssize(jigsaw.places); ++i) {
        const int tint =
            i / pieces.width * tints / pieces.height * tints + i % pieces.width * tints / pieces.width;
        const auto [left, right] = span(jigsaw.places[i].x, size.width / 2.0 / pieces.width, size.width);
        const auto [top, bottom] = span(jigsaw.places[i].y, size.height / 2.0 / pieces.height, size.height);
        for (int y = top; y < bottom; ++y)
            std::fill_n(&picture.indices[y * size.width + left], right - left, 1 + tint);
    }
    return pictures::encode_png(picture, size);
}

}  // namespace

double dot_radius(const PointField& field) {
    const std::vector<std::uint8_t>& shades = field.map.shades;
    const double peak_density = static_cast<double>(field.points.size()) * std::ranges::max(shades) /
                                std::accumulate(shades.begin(), shades.end(), 0.0);
    return 0.27 / std::sqrt(peak_density);
}

std::string as_png(const ScatterLayout& layout) {
    return std::visit([](const auto& held) { return png_of(held); }, layout);
}

// From sand to forest.
std::string tileset_png(const LevelGrid& grid) {
    constexpr std::array<Rgba, 4> stops{{{232, 213, 158}, {156, 196, 96}, {78, 148, 72}, {26, 82, 56}}};
    const int count = static_cast<int>(grid.shades.size());
    const Size size{count * tile_pixels, tile_pixels};
    Indexed picture{.palette = gradient(stops, count),
                    .indices = std::vector<std::uint8_t>(size.width * size.height)};
    for (int i = 0; i < std::ssize(picture.indices); ++i)
        picture.indices[i] = static_cast<std::uint8_t>(i % size.width / tile_pixels);
    return pictures::encode_png(picture, size);
}

Jigsaw in_pixels(Jigsaw jigsaw, Size table) {
    for (halftone::Point& place : jigsaw.places) {
        place = {static_cast<float>(double{place.x} * table.width / jigsaw.table.width),
                 static_cast<float>(double{place.y} * table.height / jigsaw.table.height)};
    }
    jigsaw.table = table;
    return jigsaw;
}

Jigsaw in_pixels(const Jigsaw& jigsaw) {
    const auto [width, height] = jigsaw.table;
    if (jigsaw.table != Size{2 * jigsaw.pieces.width, 2 * jigsaw.pieces.height}) return jigsaw;
    const int side = std::clamp(4096 / std::max(width, height), 1, piece_pixels);
    return in_pixels(jigsaw, {width * side, height * side});
}

}  // namespace gobo
