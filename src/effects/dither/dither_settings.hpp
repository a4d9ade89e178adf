#pragma once

#include "frame.hpp"
#include "gobo/halftone.hpp"
#include "params.hpp"

namespace gobo {

struct DitherSettings {
    enum class Color { automatic, mono, source };

    std::string kernel;
    bool serpentine;
    int levels;
    Color color;
    std::string palette;
    halftone::Space space;
    double strength;
    double noise;
    bool linear;
    int scale;
    std::string tiles;
    std::string cell;
    bool stable;
    double autolight;

    static const ParamTable<DitherSettings>& table();

    bool in_color() const {
        return color == Color::source || (color == Color::automatic && !palette.empty());
    }

    /// A sprite's size in dots, if it is set. Throws a UsageError.
    std::optional<Size> cell_dots() const;

    /// Throws a UsageError for a kernel or tiles that cannot be read.
    halftone::Options options() const;
};

/// As halftone::Kernel::parse(), with the nearest name for a misspelt one.
halftone::Kernel parse_kernel(const std::string& text);

}  // namespace gobo
