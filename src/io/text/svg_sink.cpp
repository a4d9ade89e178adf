#include "svg_sink.hpp"

#include "frame_files.hpp"
#include "html.hpp"
#include "svg.hpp"
#include "typesetter.hpp"

namespace gobo::text {
namespace {

/// One element for each glyph, since some editors ignore a list of positions.
std::string svg_characters(const CellGrid& grid) {
    const auto [width, height] = grid.cell;
    // A monospace glyph is 0.6 em wide, and its capitals are 0.73 em high.
    const double em = std::min(1.1 * height, width / (0.6 * span_of(grid)));
    std::string text = fmt::format(
        "<g font-family=\"'DejaVu Sans Mono', Menlo, Consolas, monospace\" font-weight=\"bold\" "
        "font-size=\"{:.4g}\" "
        "text-anchor=\"middle\">\n",
        em);
    for (int y = 0; y < grid.rows; ++y) {
        for (int x = 0; x < grid.columns; ++x) {
            const Cell& cell = grid.at(x, y);
            // XML has no place for the last two codes of the first plane.
            if (cell.glyph == U' ' || cell.ink.a == 0 || glyph_width(cell.glyph) == 0 ||
                (cell.glyph | 1) == 0xffff)
                continue;
            text += fmt::format("<text x=\"{:g}\" y=\"{:g}\" {}>", (x + 0.5) * width,
                                (y + 0.5) * height + 0.33 * em, svg_fill(cell.ink));
            append_escaped(text, cell.glyph);
            text += "</text>\n";
        }
    }
    return text + "</g>\n";
}

/// No font's blocks fill a cell of any shape.
std::string svg_mosaic(const CellGrid& grid) {
    const auto [columns, rows] = grid.regions;
    std::string text = fmt::format("<g shape-rendering=\"crispEdges\" transform=\"scale({} {})\">\n",
                                   static_cast<double>(grid.cell.width) / columns,
                                   static_cast<double>(grid.cell.height) / rows);
    for (int i = 0; i < std::ssize(grid.cells); ++i) {
        const Cell& cell = grid.cells[i];
        const std::uint64_t inked = grid.inked_regions.at(grid.repertoire.find(cell.glyph));
        if (inked == 0 || cell.ink.a == 0) continue;
        text += fmt::format("<path {} d=\"", svg_fill(cell.ink));
        for (int y = 0; y < rows; ++y) {
            for (int x = 0, end = 0; x < columns; x = ++end) {
                while (end < columns && (inked >> (y * columns + end) & 1) != 0) ++end;
                if (end > x)
                    text += fmt::format("M{} {}h{}v1h{}z", i % grid.columns * columns + x,
                                        i / grid.columns * rows + y, end - x, x - end);
            }
        }
        text += "\"/>\n";
    }
    return text + "</g>\n";
}

class SvgSink final : public Sink {
public:
    SvgSink(const std::string& path, bool overwrite) : files_(path, overwrite) {}

    Needs needs(bool has_cells) const override { return {.pixels = !has_cells, .cells = has_cells}; }
    std::optional<std::int64_t> frame_limit() const override { return files_.frame_limit(); }
    void open(const StreamInfo& info) override { files_.open(info.live); }
    std::string describe() const override { return fmt::format("'{}' (SVG)", files_.path().string()); }

    void write(const Frame& frame) override {
        if (!frame.cells)
            fail<UsageError>(
                "'{}' would hold the characters of ascii; make that the last effect, or write a PNG",
                files_.path().string());
        const CellGrid& grid = *frame.cells;
        const std::string grounds = svg_cells({grid.columns, grid.rows}, grid.cell, [&](int x, int y) {
            Rgba ground = grid.at(x, y).ground;
            ground.a = grid.at(x, y).ground_alpha;
            return ground;
        });
        files_.write(
            svg_document(frame.format.size, grounds + (grid.is_mosaic ? svg_mosaic : svg_characters)(grid)));
    }

    void commit() override { files_.commit(); }
    std::string commit_partial() override { return files_.commit_partial().string(); }

private:
    FrameFiles files_;
};

}  // namespace

std::unique_ptr<Sink> make_svg_sink(const std::string& path, bool overwrite) {
    return std::make_unique<SvgSink>(path, overwrite);
}

}  // namespace gobo::text
