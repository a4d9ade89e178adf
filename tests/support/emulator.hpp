#pragma once

#include <fmt/core.h>
#include <vterm.h>

#include <memory>
#include <string>

#include "frame.hpp"

namespace gobo::test {

/// In a cell read from the Emulator, the terminal's own colour.
inline constexpr Rgba clear{0, 0, 0, 0};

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
                if (shown.paper != (inside ? wanted.ground : clear))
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
