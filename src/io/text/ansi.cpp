#include "ansi.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>

namespace gobo::text {
namespace {

constexpr std::string_view begin_update = "\x1b[?2026h";
constexpr std::string_view end_update = "\x1b[?2026l";
constexpr std::string_view reset_colors = "\x1b[0m";
constexpr std::string_view clear_screen = "\x1b[2J";

/// A cursor move (14), two colours (36), a padded glyph (5), and some to spare.
constexpr std::size_t max_tile_bytes = 64;

/// "0;" to "255;", each copied as four bytes whatever its length.
struct Parameter {
    std::array<char, 4> text;
    int length;
};

constexpr auto parameters = [] {
    std::array<Parameter, 256> table{};
    for (int value = 0; value < 256; ++value) {
        auto& [text, length] = table[value];
        if (value >= 100) text[length++] = static_cast<char>('0' + value / 100);
        if (value >= 10) text[length++] = static_cast<char>('0' + value / 10 % 10);
        text[length++] = static_cast<char>('0' + value % 10);
        text[length++] = ';';
    }
    return table;
}();

/// Writes text and escape sequences over a buffer that is kept between frames. Only make_room() checks
/// its size.
class Writer {
public:
    Writer(std::string& buffer, Tile pen) : buffer_(buffer), at_(buffer.data()), pen_(pen) { make_room(0); }

    std::size_t size() const { return at_ - buffer_.data(); }
    Tile pen() const { return pen_; }

    /// For this many tiles, and the sequences before and after them.
    void make_room(int tiles) {
        const std::size_t used = size();
        buffer_.resize(std::max(buffer_.size(), used + (tiles + 1) * max_tile_bytes));
        at_ = buffer_.data() + used;
    }

    void put(std::string_view text) {
        std::memcpy(at_, text.data(), text.size());
        at_ += text.size();
    }

    void reset() {
        put(reset_colors);
        pen_ = {};
    }

    void draw(Tile tile, int span) {
        if (!has_colors_for(tile)) set_colors(tile);
        if (tile.glyph < 0x80) {
            *at_++ = static_cast<char>(tile.glyph);
        } else {
            at_ += utf8proc_encode_char(static_cast<utf8proc_int32_t>(tile.glyph),
                                        reinterpret_cast<utf8proc_uint8_t*>(at_));
        }
        if (needs_padding(tile.glyph, span)) *at_++ = ' ';
    }

    /// Both count from 0.
    void move_to(int column, int row) {
        put("\x1b[");
        put_number(row + 1);
        if (column > 0) {
            put(";");
            put_number(column + 1);
        }
        put("H");
    }

    /// Passes over tiles that are right already: by writing them again if that is shorter than a move.
    void pass(const Tile* tiles, int count, int span) {
        const int columns = count * span;
        const auto is_one_byte = [this](Tile tile) { return tile.glyph < 0x80 && has_colors_for(tile); };
        if (columns < 4 && std::all_of(tiles, tiles + count, is_one_byte)) {
            for (int i = 0; i < count; ++i) draw(tiles[i], span);
            return;
        }
        put("\x1b[");
        if (columns > 1) put_number(columns);
        put("C");
    }

private:
    bool has_ink_for(Tile tile) const { return tile.ink == pen_.ink || tile.glyph == U' '; }
    bool has_colors_for(Tile tile) const { return tile.paper == pen_.paper && has_ink_for(tile); }

    void set_colors(Tile tile) {
        put("\x1b[");
        if (!has_ink_for(tile)) put_color('3', pen_.ink = tile.ink);
        if (tile.paper != pen_.paper) put_color('4', pen_.paper = tile.paper);
        at_[-1] = 'm';
    }

    /// SGR codes in the thirties set the ink, and those in the forties the paper.
    void put_color(char tens, Color color) {
        *at_++ = tens;
        if (color == own_color) return put("9;");
        if ((color & indexed_bit) != 0) {
            put("8;5;");
        } else {
            put("8;2;");
            put_parameter(color >> 16);
            put_parameter(color >> 8);
        }
        put_parameter(color);
    }

    void put_parameter(std::uint8_t value) {
        std::memcpy(at_, parameters[value].text.data(), 4);
        at_ += parameters[value].length;
    }

    void put_number(int value) { at_ = std::to_chars(at_, at_ + 5, value).ptr; }

    std::string& buffer_;
    char* at_;
    Tile pen_;
};

}  // namespace

void encode_ansi(const Page& page, std::string& out) {
    Writer writer(out, {});
    for (int y = 0; y < page.size.height; ++y) {
        writer.make_room(page.size.width);
        for (int x = 0; x < page.size.width; ++x) writer.draw(page.row(y)[x], page.span);
        writer.reset();
        writer.put("\n");
    }
    out.resize(writer.size());
}

std::string_view ScreenPainter::paint(const Page& page, Size screen) {
    Writer writer(bytes_, pen_);
    writer.put(begin_update);
    if (screen != screen_ || page.size != shown_.size || page.span != shown_.span) {
        writer.reset();
        writer.put(clear_screen);
        screen_ = screen;
        shown_ = {.size = page.size, .span = page.span, .tiles = std::vector<Tile>(page.tiles.size())};
    }

    const auto [columns, rows] = page.size;
    const int span = page.span;
    const int left = (screen.width - columns * span) / 2;
    const int top = (screen.height - rows) / 2;
    // The tile after the last one drawn. The first move of a frame is absolute.
    int cursor_x = 0;
    int cursor_y = -2;
    for (int y = 0; y < rows; ++y) {
        writer.make_room(columns);
        const Tile* wanted = page.row(y);
        const Tile* shown = shown_.row(y);
        for (int x = 0; x < columns; ++x) {
            if (wanted[x] == shown[x]) continue;
            if (y == cursor_y) {
                if (x > cursor_x) writer.pass(wanted + cursor_x, x - cursor_x, span);
            } else if (y == cursor_y + 1 && left + x == 0) {
                writer.put("\r\n");
            } else {
                writer.move_to(left + x * span, top + y);
            }
            writer.draw(wanted[x], span);
            cursor_x = x + 1;
            cursor_y = y;
        }
    }
    if (writer.size() == begin_update.size()) return {};
    writer.put(end_update);
    shown_.tiles = page.tiles;
    pen_ = writer.pen();
    return {bytes_.data(), writer.size()};
}

}  // namespace gobo::text
