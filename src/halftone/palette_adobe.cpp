// Adobe's swatch files, as its Photoshop File Formats Specification lays them out. Numbers are big-endian.

#include <algorithm>
#include <bit>
#include <cmath>

#include "palette_files.hpp"
#include "words.hpp"

namespace gobo::halftone {
namespace {

class SwatchBytes {
public:
    explicit SwatchBytes(std::span<const std::uint8_t> bytes) : rest_(bytes) {}

    std::span<const std::uint8_t> take(std::size_t count) {
        if (count > rest_.size()) refuse<Error>("this swatch file is cut off");
        const auto taken = rest_.first(count);
        rest_ = rest_.subspan(count);
        return taken;
    }

    std::uint32_t whole(std::size_t size) {
        std::uint32_t number = 0;
        for (const std::uint8_t byte : take(size)) number = number << 8 | byte;
        return number;
    }

    double real() { return std::bit_cast<float>(whole(4)); }

private:
    std::span<const std::uint8_t> rest_;
};

/// Each from 0 to 1.
Color from_rgb(double r, double g, double b) {
    const auto code = [](double level) {
        return static_cast<std::uint8_t>(level > 0 ? std::lround(255 * std::min(level, 1.0)) : 0);
    };
    return {code(r), code(g), code(b)};
}

/// The file names no press, so the inks are taken for perfect.
Color from_cmyk(double c, double m, double y, double k) {
    return from_rgb((1 - c) * (1 - k), (1 - m) * (1 - k), (1 - y) * (1 - k));
}

Color from_hsb(double hue, double saturation, double value) {
    const auto channel = [&](double offset) {
        const double k = std::fmod(offset + 6 * hue, 6);
        return value * (1 - saturation * std::clamp(std::min(k, 4 - k), 0.0, 1.0));
    };
    return from_rgb(channel(5), channel(3), channel(1));
}

/// CIELAB under D50, by the Bradford matrix to sRGB.
Color from_lab(double lightness, double a, double b) {
    const auto expand = [](double f) { return f > 6 / 29.0 ? f * f * f : (f - 4 / 29.0) * 108 / 841; };
    const double middle = (lightness + 16) / 116;
    const double x = 0.96422 * expand(middle + a / 500);
    const double y = expand(middle);
    const double z = 0.82521 * expand(middle - b / 200);
    const auto encode = [](double light) {
        return light > 0.0031308 ? 1.055 * std::pow(light, 1 / 2.4) - 0.055 : 12.92 * light;
    };
    return from_rgb(encode(3.1338561 * x - 1.6168667 * y - 0.4906146 * z),
                    encode(-0.9787684 * x + 1.9161415 * y + 0.0334540 * z),
                    encode(0.0719453 * x - 0.2289914 * y + 1.4052427 * z));
}

Color exchange_color(SwatchBytes block) {
    block.take(std::size_t{2} * block.whole(2));
    const auto letters = block.take(4);
    const std::string model = plain_name(std::string(letters.begin(), letters.end()));
    const double first = block.real();
    if (model == "gray") return from_rgb(first, first, first);
    const double second = block.real();
    const double third = block.real();
    if (model == "rgb") return from_rgb(first, second, third);
    if (model == "lab") return from_lab(100 * first, second, third);
    if (model != "cmyk") refuse<Error>("a swatch is not RGB, CMYK, Lab or grey");
    return from_cmyk(first, second, third, block.real());
}

Color photoshop_color(SwatchBytes& file) {
    const std::uint32_t space = file.whole(2);
    std::array<std::uint32_t, 4> numbers{};
    for (std::uint32_t& number : numbers) number = file.whole(2);
    const auto share = [&](int i) { return numbers[i] / 65535.0; };
    const auto hundredths = [&](int i) { return static_cast<std::int16_t>(numbers[i]) / 100.0; };
    const double grey = 1 - hundredths(0) / 100;
    switch (space) {
        case 0: return from_rgb(share(0), share(1), share(2));
        case 1: return from_hsb(share(0), share(1), share(2));
        case 2: return from_cmyk(1 - share(0), 1 - share(1), 1 - share(2), 1 - share(3));
        case 7: return from_lab(hundredths(0), hundredths(1), hundredths(2));
        case 8: return from_rgb(grey, grey, grey);
        default:
            refuse<Error>("a swatch names an ink from a colour book, and has no values; convert it to RGB");
    }
}

}  // namespace

// Blocks of other types open and close groups.
Palette parse_swatch_exchange(std::span<const std::uint8_t> bytes) {
    SwatchBytes file(bytes);
    file.take(8);
    Palette palette;
    for (std::uint32_t blocks = file.whole(4); blocks > 0; --blocks) {
        const std::uint32_t type = file.whole(2);
        const SwatchBytes block(file.take(file.whole(4)));
        if (type == 1) palette.push_back(exchange_color(block));
    }
    return palette;
}

// Version 2 has names. Where it follows version 1, it only repeats the colours.
Palette parse_photoshop_swatches(std::span<const std::uint8_t> bytes) {
    SwatchBytes file(bytes);
    const std::uint32_t version = file.whole(2);
    if (version != 1 && version != 2) refuse<Error>("it is not a Photoshop swatch file");
    Palette palette;
    for (std::uint32_t count = file.whole(2); count > 0; --count) {
        palette.push_back(photoshop_color(file));
        if (version == 2) file.take(std::size_t{2} * std::min(file.whole(4), 1U << 20));
    }
    return palette;
}

}  // namespace gobo::halftone
