#include <hwy/targets.h>

#include <set>
#include <thread>

#include "checks.hpp"
#include "ostromoukhov.hpp"
#include "plane.hpp"
#include "random_frames.hpp"
#include "reference.hpp"
#include "sheet.hpp"
#include "threshold_map.hpp"

namespace gobo::test {
namespace {

using namespace halftone;
using testing::Each;

constexpr std::size_t fixed_kernels = 12;

Workers on_threads(int count) {
    return {count, [count](const std::function<void()>& work) {
                std::vector<std::jthread> threads;
                while (std::ssize(threads) < count) threads.emplace_back(work);
            }};
}

Sheet<> speckled(Dice& dice, int width, int height) {
    return Sheet<>::of(width, height, [&](int x, int y) {
        return dice.one_in(4) ? dice.byte() : std::clamp((x * 3 + y) % 300 - 20, 0, 255);
    });
}

/// Every named kernel of fixed weights, and some that are large, negative or explosive.
std::vector<Kernel> raster_kernels(Dice& dice) {
    std::vector<Kernel> kernels;
    for (const std::string_view name : Kernel::names()) {
        if (!Kernel::parse(name).taps.empty()) kernels.push_back(Kernel::parse(name));
    }
    for (const char* text : {"X 1", "X / 1", "X 5 -7 / 3 -8 2 : 2", "X 0 0 0 1 / 0 / 0 / 0 / 0 / 1 0 0"})
        kernels.push_back(Kernel::parse(text));
    Kernel& large =
        kernels.emplace_back(Kernel{.taps = {{32, 0, 0.1}, {-32, 1, 0.2}, {32, 32, 0.2}, {-32, 32, 0.1}}});
    while (large.taps.size() < 12)
        large.taps.push_back({dice.between(-32, 32), dice.between(1, 32), dice.between(-10, 20) / 100.0});
    return kernels;
}

template <class Quantizer>
void compare(Dice& dice, const Quantizer& quantiser, int indices, const Tone& tone, const Kernel& kernel,
             Size size) {
    using Index = typename Quantizer::Index;
    std::vector<FixedTap> taps;
    fix_taps(kernel.taps, dice.one_in(4) ? 0.7 : 1, taps);
    const std::array input{speckled(dice, size.width, size.height), speckled(dice, size.width, size.height),
                           speckled(dice, size.width, size.height)};
    Pass<Quantizer> pass{quantiser, tone};
    for (int c = 0; c < Quantizer::channels; ++c) pass.input[c] = input[c].view();
    if (dice.one_in(3)) {
        pass.nudges = [&](int y, std::uint8_t* row) { fill_noise(5, y, size.width, row); };
        pass.nudge_gain = dice.between(0, full / 2);
    }
    halftone::Plane<Index> last;
    last.assign(Sheet<Index>::of(size.width, size.height, [&](int, int) {
                    return dice.one_in(4) ? -1 : dice.between(0, indices - 1);
                }).view());
    if (dice.one_in(2)) pass.last = last.view();

    const auto result_of = [&](const auto& run) {
        Sheet<Index> output(size.width, size.height, 77);
        pass.emit = [&](int y, std::span<const Index> row) { std::ranges::copy(row, output.grid().row(y)); };
        run();
        return output.cells;
    };
    const int threads = dice.between(1, 4);
    SCOPED_TRACE(testing::Message() << size.width << "x" << size.height << ", " << taps.size() << " taps, "
                                    << indices << " indices, " << threads << " threads");
    ASSERT_EQ(result_of([&] { diffuse_raster(pass, taps, on_threads(threads)); }),
              result_of([&] { scalar_diffusion(pass, taps, false); }));
    ASSERT_EQ(result_of([&] { diffuse_serpentine(pass, taps); }),
              result_of([&] { scalar_diffusion(pass, taps, true); }));
}

TEST(Wavefront, EqualsTheScalarFormOnEveryTarget) {
    constexpr std::array<Size, 9> sizes{
        {{1, 1}, {1, 130}, {300, 1}, {2, 3}, {31, 64}, {64, 65}, {33, 129}, {17, 200}, {530, 70}}};
    const Palette palette = *named_palette("db32");
    const std::array maps{PaletteMap(palette, Space::rgb, false), PaletteMap(palette, Space::oklab, true)};
    const std::array small{PaletteMap(*named_palette("pico-8"), Space::rgb, false),
                           PaletteMap(parse_colors("000, 010101, f80"), Space::hsv, true)};
    const std::array<std::uint8_t, 2> binary{0, 255};
    const std::array<std::uint8_t, 4> uneven{200, 30, 90, 90};
    Dice dice(1);
    const std::vector<Kernel> kernels = raster_kernels(dice);
    for (const auto target : hwy::SupportedAndGeneratedTargets()) {
        hwy::SetSupportedTargetsForTest(target);
        ASSERT_STREQ(wavefront_target(), hwy::TargetName(target));
        SCOPED_TRACE(wavefront_target());
        for (const Kernel& kernel : kernels) {
            for (const Size size : sizes) {
                const bool linear = dice.one_in(4);
                const Tone tone =
                    dice.one_in(2) ? Tone::between(0, 255, linear) : Tone::between(16, 235, linear);
                compare(dice, LevelQuantizer(binary, linear), 2, tone, kernel, size);
                if (dice.one_in(3)) compare(dice, LevelQuantizer(uneven, linear), 4, tone, kernel, size);
                if (dice.one_in(3)) compare(dice, maps[linear ? 1 : 0], 32, tone, kernel, size);
                if (dice.one_in(3)) compare(dice, small[linear ? 1 : 0], linear ? 3 : 16, tone, kernel, size);
                if (HasFatalFailure()) return;
            }
        }
    }
    hwy::SetSupportedTargetsForTest(0);
}

TEST(Wavefront, ManyThreadsKeepTheirOrderOnALargeGrid) {
    Dice dice(2);
    const Sheet<> input = speckled(dice, 1500, 700);
    Sheet<> alone(1500, 700);
    Ditherer()(input.view(), alone.grid());
    for (const int threads : {2, 3, 16}) {
        Sheet<> in_place = input;
        Ditherer()(in_place.view(), in_place.grid(), on_threads(threads));
        EXPECT_TRUE(in_place.cells == alone.cells) << threads;
    }
}

TEST(Diffusion, AgreesWithFloatingPoint) {
    Dice dice(3);
    for (std::size_t i = 0; i <= fixed_kernels; ++i) {
        const Kernel kernel = Kernel::parse(Kernel::names()[i]);
        const auto taps_for = [&](int shade) {
            if (i < fixed_kernels) return kernel.taps;
            const auto [right, down_left, down] = ostromoukhov_weights[std::min(shade, 255 - shade)];
            const double sum = right + down_left + down;
            return std::vector<Tap>{{1, 0, right / sum}, {-1, 1, down_left / sum}, {0, 1, down / sum}};
        };
        for (const bool serpentine : {false, true}) {
            const Sheet<> input = speckled(dice, 24, 24);
            Sheet<> levels(24, 24);
            Ditherer({.kernel = kernel, .serpentine = serpentine})(input.view(), levels.grid());
            EXPECT_LT(worst_choice(input.view(), levels.view(), taps_for, serpentine || i == fixed_kernels),
                      0.3)
                << Kernel::names()[i];
        }
    }
}

TEST(Diffusion, KeepsTheMeanTone) {
    for (const std::string_view name : Kernel::names()) {
        if (std::set<std::string_view>{"atkinson", "threshold", "maze", "circuit", "bayer-2", "bayer-4"}
                .contains(name))
            continue;
        for (const int shade : {20, 100, 128, 201}) {
            for (const int levels : {2, 5}) {
                const Sheet<> output =
                    dithered({.kernel = Kernel::parse(name), .noise = levels == 2 ? 0 : 0.5},
                             Sheet<>(256, 256, shade), levels);
                EXPECT_NEAR(output.picture().mean(), shade, name.starts_with("bayer") ? 2 : 1.3)
                    << name << " " << levels;
            }
        }
    }
}

TEST(Diffusion, BlackAndWhiteStayPure) {
    for (const std::string_view name : Kernel::names()) {
        for (const int shade : {0, 255}) {
            for (const bool other_way : {false, true}) {
                const Options options{
                    .kernel = Kernel::parse(name), .serpentine = other_way, .noise = 1, .linear = other_way};
                EXPECT_THAT(dithered(options, Sheet<>(40, 70, shade)).cells, Each(shade)) << name;
            }
        }
    }
    EXPECT_THAT(dithered({.noise = 1, .tiles = parse_tiles("lines")}, Sheet<>(90, 90)).cells, Each(0));
    EXPECT_THAT(dithered({.black = 16, .white = 235}, Sheet<>(40, 40, 9)).cells, Each(0));
    EXPECT_THAT(dithered({.black = 16, .white = 235}, Sheet<>(40, 40, 235)).cells, Each(255));
}

TEST(Diffusion, FloydSteinbergAtExactlyHalfIsACheckerboard) {
    EXPECT_EQ(dithered({.white = 254}, Sheet<>(150, 150, 127)).cells,
              Sheet<>::of(150, 150, [](int x, int y) { return (x + y) % 2 * 255; }).cells);
}

TEST(Diffusion, MidGreyIsHalfWhiteOrAFifthInLinearLight) {
    EXPECT_NEAR(dithered({}, Sheet<>(512, 512, 128)).picture().mean() / 2.55, 50.2, 0.1);
    EXPECT_NEAR(dithered({.linear = true}, Sheet<>(512, 512, 128)).picture().mean() / 2.55, 21.6, 0.1);
}

TEST(Diffusion, AllLevelsChangeNothingAndNoStrengthIsAThreshold) {
    Dice dice(4);
    const Sheet<> input = speckled(dice, 90, 70);
    EXPECT_EQ(dithered({}, input, 256).cells, input.cells);
    const Sheet<> cut =
        Sheet<>::of(90, 70, [&](int x, int y) { return input.view().row(y)[x] > 127 ? 255 : 0; });
    for (const char* name : {"stucki", "ostromoukhov", "bayer", "threshold"})
        EXPECT_EQ(dithered({.kernel = Kernel::parse(name), .strength = 0}, input).cells, cut.cells) << name;
}

TEST(Diffusion, NoiseFollowsTheSeed) {
    const auto with = [](std::uint64_t seed) {
        return dithered({.noise = 0.5, .seed = seed}, Sheet<>(50, 50, 90)).cells;
    };
    EXPECT_EQ(with(1), with(1));
    EXPECT_NE(with(1), with(2));
}

TEST(SubBlocks, UseOnlyTheirTilesAndKeepTheTone) {
    const Sheet<> ramp = Sheet<>::of(255, 121, [](int x, int) { return x; });
    for (const std::string_view name : tile_set_names()) {
        for (const bool serpentine : {false, true}) {
            const Sheet<> output = dithered({.serpentine = serpentine, .tiles = parse_tiles(name)}, ramp);
            std::set<int> used;
            for (int y = 0; y < 120; y += 2) {
                for (int x = 0; x < 254; x += 2) {
                    const std::uint8_t* at = output.view().row(y) + x;
                    used.insert((at[0] & 8) | (at[1] & 4) | (at[255] & 2) | (at[256] & 1));
                }
            }
            EXPECT_THAT(used, testing::IsSubsetOf(parse_tiles(name))) << name;
            EXPECT_GE(used.size(), 3) << name;
            for (const int left : {30, 110, 190})
                EXPECT_NEAR((output.picture() - ramp.picture()).cropped(left, 8, 40, 112).mean(), 0, 4)
                    << name << " at " << left;
        }
    }
}

TEST(ThresholdMaps, BayerIsTheClassicMatrixAndBlueNoiseHasNoClumps) {
    EXPECT_THAT(bayer_map(4).ranks,
                testing::ElementsAre(0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5));
    const std::vector<std::uint16_t>& ranks = blue_noise_map().ranks;
    EXPECT_EQ(std::set(ranks.begin(), ranks.end()).size(), 4096);
    for (const int shade : {12, 64, 128, 230}) {
        const Sheet<> flat(128, 128, shade);
        const double white_noise = tone_error(
            dithered({.kernel = Kernel::parse("threshold"), .noise = 1}, flat).picture(), flat.picture());
        EXPECT_LT(
            tone_error(dithered({.kernel = Kernel::parse("blue-noise")}, flat).picture(), flat.picture()),
            white_noise / 2.5)
            << shade;
    }
}

TEST(Kernels, NamedOnesHaveTheirSumsAndTheirReach) {
    for (std::size_t i = 0; i < fixed_kernels; ++i) {
        double sum = 0;
        for (const Tap& tap : Kernel::parse(Kernel::names()[i]).taps) sum += tap.weight;
        EXPECT_NEAR(sum, Kernel::names()[i] == "atkinson" ? 0.75 : 1, 1e-9) << Kernel::names()[i];
    }
    EXPECT_THAT(Kernel::parse("shiau-fan").taps,
                testing::ElementsAre(Tap{1, 0, 0.5}, Tap{-2, 1, 0.125}, Tap{-1, 1, 0.125}, Tap{0, 1, 0.25}));
}

TEST(Kernels, AreReadAsPeopleTypeThem) {
    for (const char* text :
         {"Floyd Steinberg", "floyd_steinberg", "X 7 / 3 5 1", " x 7/3 5 1:16 ", ". * 7\r\n3 5 1\r\n",
          "X,7;3,5,1", "X, 7 / 3, 5, 1", "X .4375 / .1875 .3125 .0625 : 1", "- - X 7 / 0 3 5 1"}) {
        EXPECT_EQ(Kernel::parse(text), Kernel::parse("floyd-steinberg")) << text;
    }
    std::string wide = "X";
    for (int i = 0; i < 33; ++i) wide += " 1";
    for (const auto& [text, words] :
         std::vector<std::pair<std::string, std::string>>{{"", "empty"},
                                                          {"7 / 3 5 1", "needs an X"},
                                                          {"X 7 / 3 5", "row 2"},
                                                          {"X 1 / -1", "sum to 0"},
                                                          {"X 7 : 0", "divisor"},
                                                          {"X 7 / 3 5 1 / 16", "could be its divisor"},
                                                          {"X 7 / 3 five 1", "'five'"},
                                                          {"X 0,5 / 0,5", "decimal mark"},
                                                          {"1 X 7", "before X"},
                                                          {"X 9 : 1", "limit of 8"},
                                                          {wide, "limit of 32"}}) {
        const std::string typed = text;
        EXPECT_REFUSED(Kernel::parse(typed), UsageError, words);
    }
}

TEST(Ditherers, RefuseWhatTheyCannotDo) {
    Sheet<> small(4, 4);
    EXPECT_REFUSED(Ditherer({}, 257), UsageError, "levels must be from 2 to 256");
    EXPECT_REFUSED(Ditherer({.strength = NAN}), UsageError, "strength");
    EXPECT_REFUSED(Ditherer({.kernel = {.kind = Kernel::Kind::bayer, .size = 3}}), UsageError,
                   "2, 4, 8 or 16");
    EXPECT_REFUSED(Ditherer()(Sheet<>(4, 5).view(), small.grid()), UsageError, "differ in size");
    EXPECT_REFUSED(Ditherer()(Shades{}, small.grid()), UsageError, "differ in size");
    EXPECT_REFUSED(PaletteDitherer({}, {}), UsageError, "from 1 to 4096");
}

}  // namespace
}  // namespace gobo::test
