#include "dither_settings.hpp"

#include <cmath>

#include "fail.hpp"
#include "palette_source.hpp"
#include "text.hpp"

namespace gobo {
namespace {

std::vector<std::string> owned(const std::vector<std::string_view>& names) {
    return {names.begin(), names.end()};
}

/// A word that is not among `names` gets the nearest of them as its remedy.
template <class Parse>
auto parse_or_suggest(const std::string& text, const std::vector<std::string_view>& names, Parse parse) try {
    return parse(text);
} catch (const UsageError& error) {
    if (text.empty() || text.find_first_of(" /:,") != std::string::npos) throw;
    fail<UsageError>("{}; {}", error.what(), suggest(text, owned(names)));
}

}  // namespace

const ParamTable<DitherSettings>& DitherSettings::table() {
    using S = DitherSettings;
    using enum ParamType;
    // clang-format off
    static const ParamTable<S> params{
        {&S::kernel, {.name = "kernel", .type = text, .initial = "floyd-steinberg", .choices = owned(halftone::Kernel::names()),
            .help = "A name, or weights such as 'X 7 / 3 5 1 : 16'"}},
        {&S::serpentine, {.name = "serpentine", .type = boolean, .initial = "false",
            .help = "Run every other row backward, which evens out slanted patterns and costs several times the time"}},
        {&S::levels, {.name = "levels", .type = integer, .initial = "2", .min = 2, .max = 256,
            .help = "Shades of grey, or of each of red, green and blue; unused with a palette"}},
        {&S::color, {.name = "color", .type = choice, .initial = "auto", .choices = {"auto", "mono", "source"},
            .help = "Dither the luma alone, or the colours; auto is source with a palette and mono without"}},
        {&S::palette, {.name = "palette", .type = file, .initial = "", .choices = owned(halftone::palette_names()),
            .help = "A name, hex colours with commas between (00000000 is clear paper), auto:N to take N from the picture, or a palette file or swatch picture",
            .is_path = is_palette_path}},
        {&S::space, {.name = "space", .label = "Color space", .type = choice, .initial = "rgb", .choices = {"rgb", "yuv", "hsv", "oklab"},
            .help = "Where the nearest palette colour is sought"}},
        {&S::strength, {.name = "strength", .type = real, .initial = "1", .min = 0, .max = 1,
            .help = "The share of the error that is passed on, or of an ordered pattern; 0 is a plain threshold"}},
        {&S::noise, {.name = "noise", .type = real, .initial = "0", .min = 0, .max = 1,
            .help = "Roughens the threshold, by --seed and position, to break up patterns"}},
        {&S::linear, {.name = "linear", .label = "Linear light", .type = boolean, .initial = "false",
            .help = "Mix in linear light, which is true to the eye at 1:1 and darker when scaled down"}},
        {&S::scale, {.name = "scale", .type = integer, .initial = "1", .min = 1, .max = 64, .unit = "px",
            .help = "The side of one dot"}},
        {&S::tiles, {.name = "tiles", .type = text, .initial = "", .choices = owned(halftone::tile_set_names()),
            .help = "Sub-block diffusion: draw only with these 2x2 tiles, named or listed as '0000 1100 1111'"}},
        {&S::stable, {.name = "stable", .type = boolean, .initial = "true",
            .help = "Keep the dots where the video is still"}},
        {&S::autolight, autolight_param("0")},
        {&S::cell, {.name = "cell", .label = "Sprite size", .type = text, .initial = "",
            .help = "For a sprite sheet, such as 32x48: each cell is dithered alone, so equal sprites get equal dots"}},
    };
    // clang-format on
    return params;
}

halftone::Options DitherSettings::options() const {
    return {.kernel = parse_kernel(kernel),
            .serpentine = serpentine,
            .strength = strength,
            .noise = noise,
            .linear = linear,
            .stable = stable && cell.empty(),
            .tiles = parse_or_suggest(tiles, halftone::tile_set_names(), halftone::parse_tiles)};
}

std::optional<Size> DitherSettings::cell_dots() const {
    if (cell.empty()) return std::nullopt;
    const std::size_t cross = cell.find_first_of("xX");
    const auto dots = [&](const std::string& side) {
        const double pixels = parse_number(side).value_or(0);
        if (pixels < 1 || pixels > max_side || pixels != std::floor(pixels))
            fail<UsageError>("cell must be a sprite's size in pixels, such as 32x48 or 16, not '{}'", cell);
        if (static_cast<int>(pixels) % scale != 0)
            fail<UsageError>("a cell of {} is no whole number of dots at scale={}; change one of them", cell,
                             scale);
        return static_cast<int>(pixels) / scale;
    };
    return Size{dots(cell.substr(0, cross)), dots(cell.substr(cross + 1))};
}

halftone::Kernel parse_kernel(const std::string& text) {
    return parse_or_suggest(text, halftone::Kernel::names(), halftone::Kernel::parse);
}

}  // namespace gobo
