#include "svg.hpp"

#include "layout.hpp"

namespace gobo {
namespace {

/// Black dots on nothing, for a plotter or a print.
std::string svg_of(const PointField& field) {
    const std::string radius = fmt::format("{:.3g}", dot_radius(field));
    std::string dots;
    for (const auto [x, y] : field.points)
        dots += fmt::format("<circle cx=\"{}\" cy=\"{}\" r=\"{}\"/>\n", x, y, radius);
    return svg_document(field.map.size, dots);
}

std::string svg_of(const LevelGrid& grid) {
    return svg_document(grid.size, svg_cells(grid.size, {1, 1}, [&](int x, int y) {
                            const std::uint8_t shade = grid.shades[grid.levels[y * grid.size.width + x]];
                            return Rgba{shade, shade, shade};
                        }));
}

std::string svg_of(const Jigsaw& given) {
    const Jigsaw jigsaw = in_pixels(given);
    const double width = 0.45 * jigsaw.table.width / jigsaw.pieces.width;
    const double height = 0.45 * jigsaw.table.height / jigsaw.pieces.height;
    std::string pieces;
    for (int piece = 0; const auto [x, y] : jigsaw.places) {
        pieces +=
            fmt::format("<rect id=\"piece-{}\" x=\"{:g}\" y=\"{:g}\" width=\"{:g}\" height=\"{:g}\"/>\n",
                        piece++, x - width / 2, y - height / 2, width, height);
    }
    return svg_document(jigsaw.table, pieces);
}

}  // namespace

std::string as_svg(const ScatterLayout& layout) {
    return std::visit([](const auto& held) { return svg_of(held); }, layout);
}

}  // namespace gobo
