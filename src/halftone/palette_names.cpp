#include "gobo/halftone.hpp"
#include "words.hpp"

namespace gobo::halftone {
namespace {

struct NamedPalette {
    std::string_view name;
    std::string_view colors;
    /// Or, every mix of so many even steps of red, green and blue.
    int cube = 0;
};

constexpr std::string_view rgbi =
    "000000 0000aa 00aa00 00aaaa aa0000 aa00aa aa5500 aaaaaa 555555 5555ff 55ff55 55ffff ff5555 ff55ff "
    "ffff55 ffffff";

// The manual credits their makers.
constexpr NamedPalette palettes[]{
    {"gameboy", "0f380f 306230 8bac0f 9bbc0f"},
    {"gameboy-bgb", "081820 346856 88c070 e0f8d0"},
    {"cga", rgbi},
    {"cga-cyan", "000000 55ffff ff55ff ffffff"},
    {"cga-green", "000000 55ff55 ff5555 ffff55"},
    {"ega", rgbi},
    {"ega-64", "", 4},
    {"c64",
     "000000 ffffff 68372b 70a4b2 6f3d86 588d43 352879 b8c76f 6f4f25 433900 9a6759 444444 6c6c6c 9ad284 "
     "6c5eb5 959595"},
    {"zx-spectrum",
     "000000 0000d7 d70000 d700d7 00d700 00d7d7 d7d700 d7d7d7 0000ff ff0000 ff00ff 00ff00 00ffff ffff00 "
     "ffffff"},
    {"windows-16",
     "000000 800000 008000 808000 000080 800080 008080 c0c0c0 808080 ff0000 00ff00 ffff00 0000ff ff00ff "
     "00ffff ffffff"},
    {"teletext", "", 2},
    {"web-safe", "", 6},
    {"pico-8",
     "000000 1d2b53 7e2553 008751 ab5236 5f574f c2c3c7 fff1e8 ff004d ffa300 ffec27 00e436 29adff 83769c "
     "ff77a8 ffccaa"},
    {"db16",
     "140c1c 442434 30346d 4e4a4e 854c30 346524 d04648 757161 597dce d27d2c 8595a1 6daa2c d2aa99 6dc2ca "
     "dad45e deeed6"},
    {"db32",
     "000000 222034 45283c 663931 8f563b df7126 d9a066 eec39a fbf236 99e550 6abe30 37946e 4b692f 524b24 "
     "323c39 3f3f74 "
     "306082 5b6ee1 639bff 5fcde4 cbdbfc ffffff 9badb7 847e87 696a6a 595652 76428a ac3232 d95763 d77bba "
     "8f974a 8a6f30"},
    {"sweetie-16",
     "1a1c2c 5d275d b13e53 ef7d57 ffcd75 a7f070 38b764 257179 29366f 3b5dc9 41a6f6 73eff7 f4f4f4 94b0c2 "
     "566c86 333c57"},
};

Palette color_cube(int steps) {
    const auto shade = [&](int step) { return static_cast<std::uint8_t>(step % steps * 255 / (steps - 1)); };
    Palette cube(steps * steps * steps);
    for (int i = 0; i < std::ssize(cube); ++i)
        cube[i] = {shade(i / steps / steps), shade(i / steps), shade(i)};
    return cube;
}

}  // namespace

std::optional<Palette> named_palette(std::string_view name) {
    const NamedPalette* named = find_named(palettes, name);
    if (named == nullptr) return std::nullopt;
    return named->cube > 0 ? color_cube(named->cube) : parse_colors(named->colors);
}

std::vector<std::string_view> palette_names() {
    return names_in(palettes);
}

}  // namespace gobo::halftone
