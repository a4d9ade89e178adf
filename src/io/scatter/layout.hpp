#pragma once

#include <string>
#include <variant>

#include "density_map.hpp"

// What `gobo scatter` makes, and each form in which it is written.

namespace gobo {

struct PointField {
    DensityMap map;
    std::vector<halftone::Point> points;
};

struct LevelGrid {
    Size size;
    /// The shade of each level.
    std::vector<std::uint8_t> shades;
    std::vector<std::uint8_t> levels;
};

struct Jigsaw {
    Size pieces;
    /// In the units of `places`.
    Size table;
    /// The middle of each piece, row by row.
    std::vector<halftone::Point> places;
};

/// For drawing: the dots then stay apart where they are thickest.
double dot_radius(const PointField& field);

using ScatterLayout = std::variant<PointField, LevelGrid, Jigsaw>;

std::string as_csv(const ScatterLayout& layout);
std::string as_json(const ScatterLayout& layout);
std::string as_png(const ScatterLayout& layout);
std::string as_svg(const ScatterLayout& layout);

/// A map in Tiled's JSON format. A grid of levels refers to the picture of its tiles as `tileset`.
std::string as_tiled_map(const ScatterLayout& layout, const std::string& tileset);
std::string tileset_png(const LevelGrid& grid);

/// The side of a level's tile in those two.
inline constexpr int tile_pixels = 16;

/// The side of a piece in a picture or a Tiled map, where the table is measured in pieces.
inline constexpr int piece_pixels = 32;

/// The same with its table in pixels.
Jigsaw in_pixels(Jigsaw jigsaw, Size table);
Jigsaw in_pixels(const Jigsaw& jigsaw);

}  // namespace gobo
