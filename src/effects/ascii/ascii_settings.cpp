#include "ascii_settings.hpp"

namespace gobo {

// The limits of `cell` and `aspect` keep a cell within 192 rows, so that a column's votes fit a byte and
// its sum fits 16 bits.
const ParamTable<AsciiSettings>& AsciiSettings::table() {
    using S = AsciiSettings;
    // clang-format off
    static const ParamTable<S> params{
        {&S::cell, {.name = "cell", .label = "Cell width", .type = ParamType::integer, .initial = "8", .min = 4, .max = 64, .unit = "px",
            .help = "Width of a character cell; even sizes are fastest, and multiples of 8 are sharpest"}},
        {&S::aspect, {.name = "aspect", .type = ParamType::real, .initial = "1", .initial_for_text = "2", .min = 0.5, .max = 3,
            .help = "A cell's height over its width", .structural = true}},
        {&S::charset, {.name = "charset", .type = ParamType::choice, .initial = "ascii", .choices = {"ascii", "blocks", "sextants", "braille"},
            .help = "Text, or symbols in two true colours a cell, which use no ramp, font, fill, boost, autolight or strokes"}},
        {&S::match, {.name = "match", .label = "Match by", .type = ParamType::choice, .initial = "shape", .choices = {"shape", "tone"},
            .help = "Take the glyph whose ink lies where the cell is light, with strokes on long outlines only; or go by brightness alone"}},
        {&S::ramp, {.name = "ramp", .label = "Glyphs", .type = ParamType::text, .initial = "",
            .help = "The glyphs to use, in any order. With none, all of printable ASCII, or ' .:=+coSO#@' for match=tone"}},
        {&S::font, {.name = "font", .type = ParamType::file, .initial = "",
            .help = "A TrueType, OpenType, BDF or PCF font, in place of the built-in one"}},
        {&S::color, {.name = "color", .type = ParamType::choice, .initial = "source", .choices = {"source", "mono"},
            .help = "Draw each glyph in its cell's mean colour, or all in the foreground colour"}},
        {&S::foreground, {.name = "foreground", .type = ParamType::color, .initial = "ffffff",
            .help = "The ink with color=mono; its alpha applies to source colours too"}},
        {&S::background, {.name = "background", .type = ParamType::color, .initial = "000000",
            .help = "Behind the glyphs; 00000000 is transparent"}},
        {&S::fill, {.name = "fill", .type = ParamType::real, .initial = "0.45", .min = 0, .max = 1,
            .help = "Tints the ground of each cell with its colour; a clear background stays clear"}},
        {&S::shading, {.name = "shading", .type = ParamType::real, .initial = "0", .min = 0, .max = 1,
            .help = "With color=mono, how far the ink fades where the glyphs are light"}},
        {&S::boost, {.name = "boost", .type = ParamType::real, .initial = "0.45", .min = 0, .max = 1,
            .help = "Brightens dark source colours, which thin glyphs would darken twice; 0 is the true colour"}},
        {&S::autolight, autolight_param()},
        {&S::exposure, {.name = "exposure", .type = ParamType::real, .initial = "0", .min = -4, .max = 4, .unit = "stops",
            .help = "Moves the picture toward heavier or lighter glyphs"}},
        {&S::contrast, {.name = "contrast", .type = ParamType::real, .initial = "1", .min = 0, .max = 4,
            .help = "Spreads the picture over the ramp, about mid grey"}},
        {&S::invert, {.name = "invert", .type = ParamType::boolean, .initial = "false",
            .help = "Heavy glyphs for dark areas, as dark ink on a light background needs"}},
        {&S::edges, {.name = "edges", .label = "Outlines", .type = ParamType::boolean, .initial = "true",
            .help = "Draw outlines with the strokes | _ / \\"}},
        {&S::threshold, {.name = "threshold", .type = ParamType::real, .initial = "0.008", .min = 0, .max = 0.2, .unit = "of white",
            .help = "How much darker than its surroundings a line must be; lower finds more"}},
        {&S::votes, {.name = "votes", .label = "Stroke votes", .type = ParamType::integer, .initial = "6", .min = 1, .max = 16, .unit = "of 16",
            .help = "Votes that a direction needs to win an 8 px cell; scaled to suit other cells"}},
        {&S::hysteresis, {.name = "hysteresis", .label = "Hold still", .type = ParamType::boolean, .initial = "true",
            .help = "Keep a cell's glyph and colour until the picture there really changes"}},
        {&S::deadband, {.name = "deadband", .label = "Noise margin", .type = ParamType::integer, .initial = "6", .min = 0, .max = 64, .unit = "levels",
            .help = "With hysteresis, how far a cell's mean colour may wander unnoticed"}},
        {&S::view, {.name = "view", .type = ParamType::choice, .initial = "result",
            .choices = {"result", "lines", "directions", "votes", "means"},
            .help = "Show a step instead: the line map, its directions, each cell's winner, or each cell's mean"}},
    };
    // clang-format on
    return params;
}

}  // namespace gobo
