#include <hwy/highway.h>

#include <bit>
#include <set>

#include "checks.hpp"
#include "color_search.hpp"
#include "random_frames.hpp"
#include "sheet.hpp"

namespace gobo::test {
namespace {

using namespace halftone;
using namespace std::string_literals;
using testing::ElementsAre;

Palette parsed(const std::string& bytes, const std::string& name) {
    return parse_palette({reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()}, name);
}

/// The colours of a picture, `width` wide, after dithering.
Palette mapped(const Palette& pixels, int width, const Palette& palette, const Options& options = {},
               Space space = Space::rgb) {
    const int height = static_cast<int>(pixels.size()) / width;
    const auto channel = [&](std::uint8_t Color::* member) {
        return Sheet<>::of(width, height, [&](int x, int y) { return pixels[y * width + x].*member; });
    };
    Sheet<std::uint16_t> indices(width, height);
    PaletteDitherer(options, palette, space)(
        {channel(&Color::r).view(), channel(&Color::g).view(), channel(&Color::b).view()}, indices.grid());
    Palette result;
    for (const int index : indices.cells) result.push_back(palette.at(index));
    return result;
}

Palette random_colors(Dice& dice, int count) {
    Palette colors(count);
    for (Color& color : colors) color = {dice.byte(), dice.byte(), dice.byte()};
    return colors;
}

TEST(PaletteFiles, EveryFormAndEveryWayOfSavingItGivesTheSameColours) {
    const std::string raw = "\xff\x88\x00\x00\x00\x11\xff\x88\x00"s;
    const std::vector<std::pair<std::string, std::string>> files{
        {"a.hex", "ff8800\n000011\nff8800\n"},
        {"A.HEX", "\xef\xbb\xbf#FF8800 \r\n\r\n\t#000011\r\n#F80"},
        {"a.hex", "My autumn colours\rff8800cc\r; ink\r00001100 ; deep blue\r# again\r0xff8800 orange\r\x1a"},
        {"a.csv", "\"ff8800\",\"000011\";ff8800,\n,,\n"},
        {"a.txt", "FFFF8800\n80000011\nff8800\n"},
        {"a", ";paint.net Palette File\nFFFF8800\n80000011\nFFFF8800\n"},
        {"a.txt", "255, 136, 0\n0, 0, 17\n255, 136, 0\n"},
        {"a.gpl",
         "GIMP Palette\nName: 1 2 3\nColumns: 8\n#\n255 136   0\tOrange\n\n0 0 17\n# x\n255 136 0 255 12"},
        {"a.txt", "A title\ngimp palette\r\nChannels: RGBA\r\n255 136 0 9\r\n0 0 17 9\r\n255 136 0 9\r\n"},
        {"a.pal", "JASC-PAL\r\n0100\r\n3\r\n255 136 0\r\n0 0 17\r\n255 136 0\r\n\r\n"},
        {"a.pal", "RIFF\0\0\0\0PAL offl\1\0\0\0xxdata\x10\0\0\0\0\3\3\0\xff\x88\0\0\0\0\x11\0\xff\x88\0\0"s},
        {"a.txt", "Sunset\n#ff8800ff\n#000011ff\n#ff8800ff\n"},
        {"a.txt", "rgb(255, 136, 0)\nRGB(0,0,17)\nrgb(255 136 0)\n"},
        {"a.pal", raw},
        {"a.act", raw + std::string(759, 0) + "\0\3\xff\xff"s},
    };
    for (const auto& [name, bytes] : files)
        EXPECT_THAT(parsed(bytes, name), ElementsAre(Color{255, 136, 0}, Color{0, 0, 17}, Color{255, 136, 0}))
            << bytes;
    EXPECT_EQ(parsed(std::string(765, 0) + "\x3f\x20\x00"s, "vga.pal").back(), (Color{255, 130, 0}));
    EXPECT_EQ(parse_colors("#f80, 000011 FF8800"), parsed(raw, "a.pal"));
}

TEST(PaletteFiles, AdobesSwatchesAreReadInEachColourModel) {
    const auto swatch = [](const std::string& model, std::initializer_list<float> numbers) {
        std::string block = "\0\2\0a\0\0"s + model;
        for (const float number : numbers) {
            for (const int shift : {24, 16, 8, 0})
                block += static_cast<char>(std::bit_cast<std::uint32_t>(number) >> shift);
        }
        return "\0\1\0\0\0"s + static_cast<char>(block.size() + 2) + block + "\0\2"s;
    };
    // Photoshop gives sRGB's red as Lab 54.29, 80.81, 69.89.
    const std::string exchange = "ASEF\0\1\0\0\0\0\0\6\xc0\1\0\0\0\4\0\1\0\0"s +
                                 swatch("RGB ", {1, 0.2F, 0}) + swatch("CMYK", {1, 0, 0, 0.8F}) +
                                 swatch("LAB ", {0.5429F, 80.81F, 69.89F}) + swatch("Gray", {0.4F}) +
                                 "\xc0\2\0\0\0\0"s;
    const std::string colors =
        "\0\1\0\4"
        "\0\0\xff\xff\x33\x33\0\0\0\0"
        "\0\2\0\0\xff\xff\xff\xff\x33\x33"
        "\0\1\0\0\xff\xff\xff\xff\0\0"
        "\0\x08\x17\x70\0\0\0\0\0\0"s;
    for (const auto& [name, bytes] : {std::pair("a.ase", exchange), {"A.ACO", colors}}) {
        EXPECT_THAT(parsed(bytes, name),
                    ElementsAre(Color{255, 51, 0}, Color{0, 51, 51}, Color{255, 0, 0}, Color{102, 102, 102}));
        for (std::size_t size = 0; size < bytes.size(); ++size)
            EXPECT_THROW(parsed(bytes.substr(0, size), name), Error) << size;
    }
    EXPECT_REFUSED(parsed("\x80\0\0\0\xe0\xa5"s, "sprite.ase"), Error, "Aseprite");
}

TEST(PaletteFiles, AFaultIsNamedWithItsLine) {
    std::string many;
    for (int i = 0; i < 4097; ++i) many += "123456\n";
    const std::vector<std::array<std::string, 3>> files{
        {"a.hex", "ff0000\r\n\r\n00ff0g\r\n", "line 3: '00ff0g'"},
        {"a.hex", "ff000\n00ff00\n", "line 1"},
        {"a.hex", "ff0000\nnot a colour\n", "line 2"},
        {"a.hex", "ff0000,00ff0\n", "line 1"},
        {"a.hex", "ff0000\n800\n", "line 2"},
        {"a.gpl", "GIMP Palette\n1 2 3\n1 2 256\n", "line 3"},
        {"a.pal", "JASC-PAL\n0100\n2\n1 2 3\n", "line 3 promises 2"},
        {"a.pal", "RIFF\0\0\0\0PAL data\x10\0\0\0\0\3\3\0\xff"s, "cut off"},
        {"a.hex", "00000g black\nff0000\n", "line 1"},
        {"a.txt", "1 255 0 0\n", "blue alone"},
        {"a.txt", "0 0 300\n", "0 to 255"},
        {"a.hex", "FF000000\nFFFF0000\nFFFFFFFF\n", "could be AARRGGBB"},
        {"a.act", "\1\2\3", "768 or 772"},
        {"a.hex",
         "\xff\xfe"
         "f\0f\0"s,
         "UTF-16"},
        {"a.hex", "; none\n", "no colours"},
        {"a.hex", many, "limit of 4096"},
        {"a.hex", std::string((1 << 20) + 1, '\n'), "limit of 1 MiB"},
    };
    for (const auto& file : files) EXPECT_REFUSED(parsed(file[1], file[0]), Error, file[2]);
    EXPECT_REFUSED(parse_colors("255,128,100"), UsageError, "could be decimal");
}

TEST(Palettes, BuiltInOnesAreFoundHoweverTheyAreSpelt) {
    for (const auto& [name, count] : {std::pair("Game Boy", 4),
                                      {"CGA", 16},
                                      {"ega-64", 64},
                                      {"C64", 16},
                                      {"pico8", 16},
                                      {"web_safe", 216}})
        EXPECT_EQ(named_palette(name).value().size(), count) << name;
    for (const std::string_view name : palette_names()) EXPECT_GE(named_palette(name).value().size(), 4);
}

TEST(Palettes, SpacesHaveTheirPublishedValues) {
    const auto near = [](double share) {
        return testing::DoubleNear(share * place_span, 0.001 * place_span);
    };
    const auto point = [](Color color, Space space) {
        const ColorPoint whole = color_point(color, space);
        return std::vector<double>(whole.begin(), whole.end());
    };
    EXPECT_THAT(point({255, 0, 0}, Space::oklab), ElementsAre(near(0.628), near(0.225), near(0.126)));
    EXPECT_THAT(point({255, 0, 0}, Space::yuv), ElementsAre(near(0.2126), near(-0.1146), near(0.5)));
    EXPECT_THAT(point({0, 255, 255}, Space::hsv), ElementsAre(near(1), near(-1), near(0)));
    EXPECT_THAT(point({255, 0, 255}, Space::hsv), ElementsAre(near(1), near(0.5), near(-0.866)));
}

TEST(Palettes, AThresholdFindsTheNearestColourInEachSpace) {
    Dice dice(1);
    const Palette palette = random_colors(dice, 300);
    const Palette pixels = random_colors(dice, 200);
    std::vector<Palette> results;
    for (const Space space : {Space::rgb, Space::yuv, Space::hsv, Space::oklab}) {
        const Palette result = mapped(pixels, 20, palette, {.kernel = Kernel::parse("threshold")}, space);
        for (std::size_t i = 0; i < pixels.size(); ++i) {
            const ColorPoint from = color_point(pixels[i], space);
            ASSERT_EQ(result[i], std::ranges::min(palette, {}, [&](Color color) {
                          const ColorPoint to = color_point(color, space);
                          return std::hypot(to[0] - from[0], to[1] - from[1], to[2] - from[2]);
                      }));
        }
        EXPECT_THAT(results, testing::Not(testing::Contains(result)));
        results.push_back(result);
    }
}

TEST(Palettes, TheSearchGivesTheFirstNearestColourOnEveryTarget) {
    Dice dice(3);
    for (const auto target : hwy::SupportedAndGeneratedTargets()) {
        hwy::SetSupportedTargetsForTest(target);
        for (const int count : {1, 7, 16, 33, 256}) {
            const Palette once = random_colors(dice, count);
            Palette twice = once;
            twice.insert(twice.end(), once.rbegin(), once.rend());
            const ColorSearch search(twice, Space::rgb);
            for (const Color pixel : random_colors(dice, 50)) {
                const auto first = std::ranges::min_element(twice, {}, [&](Color color) {
                    return std::pow(color.r - pixel.r, 2) + std::pow(color.g - pixel.g, 2) +
                           std::pow(color.b - pixel.b, 2);
                });
                EXPECT_EQ(search.nearest(pixel), first - twice.begin()) << hwy::TargetName(target);
            }
        }
    }
    hwy::SetSupportedTargetsForTest(0);
}

TEST(Palettes, APictureThatIsInThePaletteStaysAsItIs) {
    Dice dice(2);
    Palette palette = random_colors(dice, 4000);
    for (std::uint8_t grey = 0; grey < 96; ++grey) palette.push_back({grey, grey, grey});
    for (const char* kernel : {"floyd-steinberg", "ostromoukhov", "bayer"})
        EXPECT_TRUE(mapped(palette, 64, palette, {.kernel = Kernel::parse(kernel)}, Space::oklab) == palette)
            << kernel;
}

TEST(Palettes, AMixKeepsItsMeanColour) {
    const auto mean = [](const Palette& pixels, std::uint8_t Color::* member) {
        double sum = 0;
        for (const Color color : pixels) sum += color.*member;
        return sum / static_cast<double>(pixels.size());
    };
    for (const char* kernel : {"floyd-steinberg", "ostromoukhov", "blue-noise"}) {
        const Palette result = mapped(Palette(128 * 128, {200, 120, 70}), 128, *named_palette("pico-8"),
                                      {.kernel = Kernel::parse(kernel)});
        const double tolerance = kernel[0] == 'b' ? 4 : 1;
        EXPECT_NEAR(mean(result, &Color::r), 200, tolerance) << kernel;
        EXPECT_NEAR(mean(result, &Color::g), 120, tolerance) << kernel;
        EXPECT_NEAR(mean(result, &Color::b), 70, tolerance) << kernel;
    }
    const Palette linear =
        mapped(Palette(256 * 256, {128, 128, 128}), 256, parse_colors("000,fff"), {.linear = true});
    EXPECT_NEAR(mean(linear, &Color::g) / 2.55, 21.6, 0.2);
}

TEST(Palettes, AColourOutOfReachBleedsNoFurtherThanAFewPixels) {
    Palette pixels(64 * 64, {64, 64, 64});
    std::fill_n(pixels.begin(), 64 * 32, Color{255, 255, 255});
    const Palette result = mapped(pixels, 64, parse_colors("000000,404040,808080"));
    EXPECT_THAT(std::span(result).subspan(64 * 38), testing::Each(Color{64, 64, 64}));
}

TEST(Palettes, AChoiceFindsTheColoursThatAPictureIsMadeOf) {
    Dice dice(3);
    const Palette inks{{10, 10, 40}, {200, 30, 30}, {30, 200, 90}, {240, 240, 220}};
    Palette pixels(1000, inks[0]);
    pixels.insert(pixels.end(), inks.begin(), inks.end());
    EXPECT_EQ(choose_palette(pixels, 4), inks);
    EXPECT_EQ(choose_palette(pixels, 4096), inks);
    for (Color& pixel : pixels) {
        pixel = inks[dice.between(0, 3)];
        pixel.g += dice.between(-9, 9);
    }
    const Palette found = choose_palette(pixels, 4);
    for (int i = 0; i < 4; ++i) EXPECT_NEAR(found.at(i).g, inks[i].g, 1);
}

}  // namespace
}  // namespace gobo::test
