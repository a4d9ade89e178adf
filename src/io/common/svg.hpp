#pragma once

#include <fmt/core.h>

#include "frame.hpp"

namespace gobo {

/// A drawing in which a unit is a pixel.
inline std::string svg_document(Size size, std::string_view elements) {
    return fmt::format(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0}\" height=\"{1}\" viewBox=\"0 0 {0} "
        "{1}\">\n{2}</svg>\n",
        size.width, size.height, elements);
}

/// The attributes that fill a shape.
inline std::string svg_fill(Rgba color) {
    std::string text = fmt::format("fill=\"#{:02x}{:02x}{:02x}\"", color.r, color.g, color.b);
    return color.a == 255 ? text : text + fmt::format(" fill-opacity=\"{:.3f}\"", color.a / 255.0);
}

/// A rectangle for each run of like cells in a row. `color_at` takes a column and a row.
template <class ColorAt>
std::string svg_cells(Size grid, Size cell, ColorAt color_at) {
    std::string text = "<g shape-rendering=\"crispEdges\">\n";
    for (int y = 0; y < grid.height; ++y) {
        for (int x = 0, end = 0; x < grid.width; x = end) {
            const Rgba color = color_at(x, y);
            while (end < grid.width && color_at(end, y) == color) ++end;
            if (color.a == 0) continue;
            text += fmt::format("<rect x=\"{}\" y=\"{}\" width=\"{}\" height=\"{}\" {}/>\n", x * cell.width,
                                y * cell.height, (end - x) * cell.width, cell.height, svg_fill(color));
        }
    }
    return text + "</g>\n";
}

}  // namespace gobo
