#pragma once

#include <vterm.h>

#include <memory>
#include <random>
#include <string>
#include <vector>

#include "fail.hpp"
#include "frames.hpp"
#include "host.hpp"

namespace gobo::test {

/// Converts by the nearest pixel, and counts the conversions that it was asked for.
class NearestHost final : public Host {
public:
    gl::Context& gl() override { fail("no GL here"); }
    Bytes asset(const std::string& name) override { fail("no asset {}", name); }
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
/// In a cell read from the Emulator, the terminal's own colour.
inline constexpr Rgba clear{0, 0, 0, 0};

/// White on black, in cells twice as tall as wide.
inline CellGrid grid_of(const std::vector<std::u32string>& rows) {
    CellGrid grid{static_cast<int>(rows[0].size()), static_cast<int>(rows.size()), {8, 16}, black};
    for (const std::u32string& row : rows) {
        for (const char32_t glyph : row) {
            if (grid.repertoire.find(glyph) == std::u32string::npos) grid.repertoire += glyph;
            grid.cells.push_back({glyph, white});
        }
    }
    return grid;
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
        cell = {grid.repertoire[random() % grid.repertoire.size()], inks[random() % inks.size()]};
    }
}

inline Frame frame_of(const CellGrid& grid) {
    return {.format = {{grid.columns * grid.cell.width, grid.rows * grid.cell.height}},
            .cells = std::make_shared<CellGrid>(grid)};
}

/// libvterm: a terminal that shares no code with Gobo.
class Emulator {
public:
    struct Shown {
        char32_t glyph;
        Rgba ink;
        Rgba paper;
        /// The ink's place in the palette, or -1.
        int index;
    };

    explicit Emulator(Size size) : term_(vterm_new(size.height, size.width), vterm_free) {
        static const VTermScreenCallbacks callbacks{
            .settermprop = [](VTermProp property, VTermValue* value, void* user) {
                auto& self = *static_cast<Emulator*>(user);
                if (property == VTERM_PROP_CURSORVISIBLE) self.cursor_visible = value->boolean != 0;
                if (property == VTERM_PROP_ALTSCREEN) self.alternate_screen = value->boolean != 0;
                return 1;
            }};
        vterm_set_utf8(term_.get(), 1);
        vterm_screen_set_callbacks(screen(), &callbacks, this);
        vterm_screen_enable_altscreen(screen(), 1);
        vterm_screen_reset(screen(), 1);
    }
    Emulator(const Emulator&) = delete;
    Emulator& operator=(const Emulator&) = delete;

    void feed(std::string_view bytes) { vterm_input_write(term_.get(), bytes.data(), bytes.size()); }
    void resize(Size size) { vterm_set_size(term_.get(), size.height, size.width); }

    Size size() const {
        Size size;
        vterm_get_size(term_.get(), &size.height, &size.width);
        return size;
    }

    Shown at(int column, int row) const {
        VTermScreenCell cell{};
        vterm_screen_get_cell(screen(), {row, column}, &cell);
        return {cell.chars[0] == 0 ? U' ' : static_cast<char32_t>(cell.chars[0]), color_of(cell.fg),
                color_of(cell.bg), VTERM_COLOR_IS_INDEXED(&cell.fg) ? cell.fg.indexed.idx : -1};
    }

    /// The row as UTF-8, without the spaces at its end.
    std::string line(int row) const {
        const int columns = size().width;
        std::string text(columns * 4, ' ');
        text.resize(vterm_screen_get_text(screen(), text.data(), text.size(), {row, row + 1, 0, columns}));
        return text.erase(text.find_last_not_of(' ') + 1);
    }

    /// Empty if the screen is this opaque grid with its corner at (left, top), and blank all round it.
    std::string difference(const CellGrid& grid, int left, int top, int span = 1) const {
        const auto [columns, rows] = size();
        for (int y = 0; y < rows; ++y) {
            for (int x = 0; x < columns;) {
                const bool inside =
                    x >= left && x < left + grid.columns * span && y >= top && y < top + grid.rows;
                const Cell wanted = inside ? grid.at((x - left) / span, y - top) : Cell{};
                const Shown shown = at(x, y);
                if (shown.glyph != wanted.glyph) return fmt::format("the glyph at {},{}", x, y);
                if (shown.glyph != U' ' && shown.ink != wanted.ink)
                    return fmt::format("the ink at {},{}", x, y);
                if (shown.paper != (inside ? grid.background : clear))
                    return fmt::format("the paper at {},{}", x, y);
                x += inside ? span : 1;
            }
        }
        return "";
    }

    bool cursor_visible = true;
    bool alternate_screen = false;

private:
    VTermScreen* screen() const { return vterm_obtain_screen(term_.get()); }

    Rgba color_of(VTermColor color) const {
        if ((color.type & VTERM_COLOR_DEFAULT_MASK) != 0) return clear;
        vterm_screen_convert_color_to_rgb(screen(), &color);
        return {color.rgb.red, color.rgb.green, color.rgb.blue};
    }

    std::unique_ptr<VTerm, void (*)(VTerm*)> term_;
};

}  // namespace gobo::test
