// A program written against the released C++ API. It is only compiled, and is added to but never changed.

#include <gobo/engine.hpp>
#include <gobo/halftone.hpp>

namespace released {

namespace ht = gobo::halftone;

static_assert(std::is_base_of_v<std::runtime_error, gobo::Error>);
static_assert(std::is_base_of_v<gobo::Error, gobo::UsageError>);
static_assert(std::is_nothrow_move_constructible_v<gobo::Engine> &&
              std::is_nothrow_move_assignable_v<gobo::Engine>);
static_assert(std::movable<ht::Ditherer> && std::movable<ht::PaletteDitherer>);
static_assert(std::regular<ht::Tap> && std::regular<ht::Kernel> && std::regular<ht::Color> &&
              std::regular<ht::Options> && std::regular<ht::Point>);
static_assert(ht::max_side >= 16'384 && ht::max_cells >= 135'000'000 && ht::max_colors >= 4'096 &&
              ht::max_points >= 10'000'000);
static_assert(std::is_same_v<ht::Palette, std::vector<ht::Color>>);
static_assert(std::is_same_v<ht::Shades, ht::Grid<const std::uint8_t>>);

gobo::ImageView engine(const std::uint8_t* rgba) {
    gobo::Engine made;
    made = gobo::Engine(4);
    made.set_chain(
        {{"ascii", {{"cell", "12"}}, true}, {.name = "sobel", .params = {}, .enabled = false}, {"edges"}});
    made.set(0, "color", "mono");
    made.process({rgba, 2, 2, 8}, 0.5);
    return made.process({.pixels = rgba, .width = 2, .height = 2, .stride = 8}, 1);
}

std::vector<ht::Kernel> kernels() {
    using enum ht::Kernel::Kind;
    return {{.kind = diffusion, .taps = {{.dx = 1, .dy = 0, .weight = 0.5}, {0, 1, 0.5}}, .size = 8},
            {ostromoukhov},
            {bayer, {}, 4},
            {blue_noise},
            {threshold},
            ht::Kernel::parse(ht::Kernel::names().front())};
}

std::vector<ht::Palette> palettes(std::span<const std::uint8_t> file) {
    const ht::Palette two{{.r = 1, .g = 2, .b = 3}, {4, 5, 6}};
    return {ht::named_palette(ht::palette_names().front()).value_or(two), ht::parse_colors("000, fff"),
            ht::parse_palette(file, "a.gpl"), ht::choose_palette(two, 2)};
}

void dither(ht::Grid<std::uint8_t> cells, std::uint16_t* indices) {
    const ht::Options options{.kernel = {},
                              .serpentine = true,
                              .strength = 0.5,
                              .noise = 0.5,
                              .seed = 1,
                              .linear = true,
                              .stable = true,
                              .black = 16,
                              .white = 235,
                              .tiles = ht::parse_tiles(ht::tile_set_names().front())};
    const ht::Workers workers{.count = 1, .run = [](const std::function<void()>& work) { work(); }};
    const ht::Shades shades{.data = cells.row(0), .width = cells.width, .height = 1, .stride = cells.stride};
    ht::Ditherer two;
    two(cells, cells);
    ht::Ditherer(options, 4)(shades, cells, workers);
    ht::Ditherer(options, two.shades())(shades,
                                        ht::RowSink<std::uint8_t>([](int, std::span<const std::uint8_t>) {}));

    ht::PaletteDitherer(options, {{}, {}})({shades, shades, shades}, ht::Grid<std::uint16_t>{indices, 1, 1});
    for (const ht::Space space : {ht::Space::rgb, ht::Space::yuv, ht::Space::hsv, ht::Space::oklab}) {
        ht::PaletteDitherer(options, {{}, {}}, space)(
            {shades, shades, shades}, [](int, std::span<const std::uint16_t>) {}, workers);
    }
}

std::vector<std::vector<ht::Point>> points(ht::Shades map) {
    const ht::ScatterOptions options{
        .count = 9, .kernel = {}, .noise = 0, .jitter = 0, .min_distance = 1, .seed = 1};
    return {ht::scatter(map),
            ht::scatter(map, options),
            ht::jigsaw(3, 2),
            ht::jigsaw(3, 2, options),
            {{.x = 1, .y = 2}}};
}

}  // namespace released
