#pragma once

#include <cmath>
#include <string>

#include "frame.hpp"
#include "params.hpp"

namespace gobo {

struct AsciiSettings {
    enum class Charset { ascii, blocks, sextants, braille };
    enum class Match { shape, tone };
    enum class Color { source, mono };
    enum class View { result, lines, directions, votes, means };

    int cell;
    double aspect;
    Charset charset;
    Match match;
    std::string ramp;
    std::string font;
    Color color;
    Rgba foreground;
    Rgba background;
    double fill;
    double shading;
    double boost;
    double autolight;
    double exposure;
    double contrast;
    bool invert;
    bool edges;
    double threshold;
    int votes;
    bool hysteresis;
    int deadband;
    View view;

    static const ParamTable<AsciiSettings>& table();

    bool is_mosaic() const { return charset != Charset::ascii && view == View::result; }
    Size cell_size() const { return {cell, static_cast<int>(std::lround(cell * aspect))}; }
};

}  // namespace gobo
