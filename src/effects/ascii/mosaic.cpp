#include "mosaic.hpp"

namespace gobo {
namespace {

/// Neighbours in this order differ by one bit.
unsigned gray_code(unsigned index) {
    return index ^ index >> 1;
}

template <class Covers>
std::uint64_t regions_where(Size regions, Covers covers) {
    std::uint64_t bits = 0;
    for (int i = 0; i < regions.width * regions.height; ++i)
        bits |= std::uint64_t{covers(i % regions.width, i / regions.width)} << i;
    return bits;
}

void add_blocks(Mosaic& mosaic) {
    mosaic.regions = {8, 8};
    const auto add = [&](char32_t code, auto covers) {
        mosaic.symbols.push_back({code, regions_where(mosaic.regions, covers)});
    };
    for (int eighths = 1; eighths < 8; ++eighths)
        add(U'▀' + eighths, [&](int, int y) { return 8 - y <= eighths; });
    for (int eighths = 7; eighths > 0; --eighths)
        add(U'▐' - eighths, [&](int x, int) { return x < eighths; });
    add(U'▖', [](int x, int y) { return x < 4 && y >= 4; });
    add(U'▝', [](int x, int y) { return x >= 4 && y < 4; });
    add(U'▘', [](int x, int y) { return x < 4 && y < 4; });
    add(U'▚', [](int x, int y) { return (x < 4) == (y < 4); });
    add(U'▗', [](int x, int y) { return x >= 4 && y >= 4; });
}

/// Unicode numbers them by their bits, and leaves out the left half, which it had already.
void add_sextants(Mosaic& mosaic) {
    constexpr unsigned left_half = 21;
    mosaic.regions = {2, 3};
    for (unsigned index = 1; index < 32; ++index) {
        const unsigned bits = gray_code(index);
        mosaic.symbols.push_back(
            {bits == left_half ? U'▌' : U'\U0001FB00' + bits - (bits > left_half ? 2 : 1), bits});
    }
}

/// The dots lie as in the built-in font.
void add_braille(Mosaic& mosaic) {
    mosaic.regions = {4, 8};
    for (unsigned index = 1; index < 256; ++index) {
        const unsigned dots = gray_code(index);
        const auto covers = [dots](int x, int y) {
            const int dot = y / 2 == 3 ? 6 + x / 2 : y / 2 + x / 2 * 3;
            return x % 2 == 0 && y % 2 == 0 && (dots >> dot & 1) != 0;
        };
        mosaic.symbols.push_back({U'⠀' + dots, regions_where(mosaic.regions, covers)});
    }
}

}  // namespace

Mosaic::Mosaic(AsciiSettings::Charset charset, Size cell_size) : cell(cell_size), symbols{{U' ', 0}} {
    using enum AsciiSettings::Charset;
    (charset == blocks ? add_blocks : charset == sextants ? add_sextants : add_braille)(*this);
}

int Mosaic::area_of(int region) const {
    const int column = region % regions.width;
    const int row = region / regions.width;
    return (left_of(column + 1) - left_of(column)) * (top_of(row + 1) - top_of(row));
}

Mask Mosaic::mask_of(const Symbol& symbol) const {
    Mask mask(cell);
    for (int region = 0; region < regions.width * regions.height; ++region) {
        if ((symbol.ink >> region & 1) == 0) continue;
        const int column = region % regions.width;
        const int row = region / regions.width;
        for (int y = top_of(row); y < top_of(row + 1); ++y) {
            for (int x = left_of(column); x < left_of(column + 1); ++x) mask.at(x, y) = 255;
        }
    }
    return mask;
}

}  // namespace gobo
