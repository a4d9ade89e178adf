#pragma once

#include <gtest/gtest.h>

#include "float_picture.hpp"

namespace gobo::test {

/// A grid with no padding, so that a sanitizer sees any step past its end.
template <class T = std::uint8_t>
struct Sheet {
    Sheet(int columns, int rows, T value = 0) : width(columns), height(rows), cells(columns * rows, value) {}

    template <class Paint>
    static Sheet of(int columns, int rows, Paint paint) {
        Sheet sheet(columns, rows);
        for (int i = 0; i < columns * rows; ++i)
            sheet.cells[i] = static_cast<T>(paint(i % columns, i / columns));
        return sheet;
    }

    halftone::Grid<T> grid() { return {cells.data(), width, height}; }
    halftone::Grid<const T> view() const { return {cells.data(), width, height}; }
    FloatPicture picture() const { return {cells.data(), width, height}; }

    int width;
    int height;
    std::vector<T> cells;
};

/// The shades of the result.
inline Sheet<> dithered(halftone::Ditherer& dither, const Sheet<>& input) {
    Sheet<> output(input.width, input.height);
    dither(input.view(), output.grid());
    for (std::uint8_t& cell : output.cells) cell = dither.shades()[cell];
    return output;
}

inline Sheet<> dithered(const halftone::Options& options, const Sheet<>& input, int levels = 2) {
    halftone::Ditherer dither(options, levels);
    return dithered(dither, input);
}

}  // namespace gobo::test
