#include "cube_file.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "fail.hpp"
#include "text.hpp"

namespace gobo {
namespace {

using Triple = std::array<float, 3>;
using Words = std::span<const std::string_view>;

constexpr int max_curve_size = 65'536;
constexpr int max_cube_side = 129;

/// The inputs that a table's first and last entries stand for.
struct Domain {
    Triple low{0, 0, 0};
    Triple high{1, 1, 1};

    float place_of(float value, int c) const { return (value - low.at(c)) / (high.at(c) - low.at(c)); }
};

struct CubeFile {
    int curve_size = 0;
    int side = 0;
    Domain curve_domain;
    Domain cube_domain;
    std::vector<Triple> entries;

    int entries_declared() const { return curve_size + side * side * side; }
};

std::vector<std::string_view> words_of(std::string_view line) {
    std::vector<std::string_view> words;
    for (std::size_t end = 0, begin = 0; (begin = line.find_first_not_of(" \t", end)) < line.size();) {
        end = line.find_first_of(" \t", begin);
        words.push_back(line.substr(begin, end - begin));
    }
    return words;
}

Triple read_numbers(Words words, std::size_t count) {
    if (words.size() != count)
        fail("it should have {} number{}, and has {}", count, count == 1 ? "" : "s", words.size());
    Triple numbers{};
    for (std::size_t i = 0; i < count; ++i) {
        const std::optional<double> number = parse_number(words[i]);
        if (!number || std::abs(*number) > 1e9) {
            fail("'{}' is not a number{}", printable(words[i].substr(0, 40)),
                 words[i].find(',') != std::string_view::npos ? "; write decimals with a point, and no commas"
                                                              : "");
        }
        numbers.at(i) = static_cast<float>(*number);
    }
    return numbers;
}

int read_size(Words words, int most) {
    const float size = read_numbers(words, 1)[0];
    if (size < 2 || size > static_cast<float>(most) || size != std::floor(size))
        fail("the size must be a whole number from 2 to {}, not {}", most, size);
    return static_cast<int>(size);
}

Domain read_range(Words words) {
    const Triple ends = read_numbers(words, 2);
    return {{ends[0], ends[0], ends[0]}, {ends[1], ends[1], ends[1]}};
}

void read_cube_line(Words words, CubeFile& file) {
    const std::string key = lower_case(words[0]);
    const Words rest = words.subspan(1);
    if (key == "lut_1d_size") {
        file.curve_size = read_size(rest, max_curve_size);
    } else if (key == "lut_3d_size") {
        file.side = read_size(rest, max_cube_side);
    } else if (key == "lut_1d_input_range") {
        file.curve_domain = read_range(rest);
    } else if (key == "lut_3d_input_range") {
        file.cube_domain = read_range(rest);
    } else if (key == "domain_min") {
        file.curve_domain.low = file.cube_domain.low = read_numbers(rest, 3);
    } else if (key == "domain_max") {
        file.curve_domain.high = file.cube_domain.high = read_numbers(rest, 3);
    } else if (key.starts_with("lut_") || key.starts_with("domain_")) {
        fail(
            "Gobo does not know what '{}' means for the colours; export the table for full range, without it",
            printable(words[0].substr(0, 40)));
    } else if (key == "title" || (file.entries_declared() == 0 && !parse_number(key))) {
        // A title, with its keyword or without.
    } else if (file.entries_declared() == 0) {
        fail("LUT_3D_SIZE or LUT_1D_SIZE must come before the colours");
    } else if (std::ssize(file.entries) >= file.entries_declared()) {
        fail("there are more than the {} colours that its size calls for", file.entries_declared());
    } else {
        file.entries.push_back(read_numbers(words, 3));
    }
}

CubeFile read_cube_file(std::string_view text) {
    if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
    if (text.find('\0') != std::string_view::npos)
        fail("it is not plain text; give a .cube file, saved as UTF-8");
    CubeFile file;
    for (int number = 1; !text.empty(); ++number) {
        const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
        text.remove_prefix(line.size());
        text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
        const std::vector<std::string_view> words = words_of(line.substr(0, line.find('#')));
        try {
            if (!words.empty()) read_cube_line(words, file);
        } catch (const Error& error) {
            fail("line {}: {}", number, error.what());
        }
    }
    if (file.entries_declared() == 0) fail("it has no LUT_3D_SIZE or LUT_1D_SIZE; give a .cube file");
    if (std::ssize(file.entries) != file.entries_declared())
        fail("it has {} colours, where its size calls for {}", file.entries.size(), file.entries_declared());
    for (const Domain& domain : {file.curve_domain, file.cube_domain}) {
        for (int c = 0; c < 3; ++c) {
            if (domain.high.at(c) - domain.low.at(c) < 1e-6F)
                fail("its input range must end above where it begins");
        }
    }
    return file;
}

/// From the picture's values, 0 to 1, to the result, or to a place in the 3D table if there is one.
std::vector<float> curve_of(const CubeFile& file, int c) {
    std::vector<float> curve(ColorTable::curve_size);
    for (int i = 0; i < ColorTable::curve_size; ++i) {
        const float input = static_cast<float>(i) / (ColorTable::curve_size - 1);
        const float place = std::clamp(file.curve_domain.place_of(input, c), 0.0F, 1.0F) *
                            static_cast<float>(file.curve_size - 1);
        const int below = std::min(static_cast<int>(place), file.curve_size - 2);
        const float value = std::lerp(file.entries[below].at(c), file.entries[below + 1].at(c),
                                      place - static_cast<float>(below));
        curve[i] = file.side > 0 ? file.cube_domain.place_of(value, c) : value;
    }
    return curve;
}

/// Takes ten bits of each value, and leaves what those have missed.
ColorTable::Cube take_bits(std::span<Triple> entries) {
    float low = entries[0][0];
    float high = low;
    for (const Triple& entry : entries) {
        low = std::min(low, std::ranges::min(entry));
        high = std::max(high, std::ranges::max(entry));
    }
    ColorTable::Cube cube{low, std::max(high - low, 1e-6F) / 1023};
    for (Triple& entry : entries) {
        std::int32_t& word = cube.entries.emplace_back();
        for (int c = 0; c < 3; ++c) {
            const float code = std::round((entry.at(c) - low) / cube.step);
            word |= static_cast<int>(code) << 10 * c;
            entry.at(c) -= low + code * cube.step;
        }
    }
    return cube;
}

void refuse_integers(std::span<const Triple> results) {
    float most = 0;
    for (const Triple& entry : results) most = std::max(most, std::ranges::max(entry));
    if (most >= 255)
        fail("its values reach {}, where white is 1 in a .cube file; export it with decimals", most);
}

}  // namespace

ColorTable parse_cube(std::string_view text) {
    CubeFile file = read_cube_file(text);
    const std::span results = std::span(file.entries).subspan(file.side > 0 ? file.curve_size : 0);
    refuse_integers(results);
    ColorTable table{.cube_side = file.side};
    for (int c = 0; c < 3; ++c) {
        if (file.curve_size > 0) {
            table.curves.at(c) = curve_of(file, c);
        } else {
            table.matrix.at(c)[3] = file.cube_domain.place_of(0, c);
            table.matrix.at(c).at(c) = file.cube_domain.place_of(1, c) - table.matrix.at(c)[3];
        }
    }
    // One is enough unless the values go far past black and white.
    while (file.side > 0 && (table.cubes.empty() || table.cubes.back().step > 1.0F / 510))
        table.cubes.push_back(take_bits(results));
    return table;
}

}  // namespace gobo
