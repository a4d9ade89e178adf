#pragma once

#include <fmt/format.h>

#include "program.hpp"

namespace gobo::test {

/// Pillow makes the inputs, and is the independent reader of the results.
class WithPillow : public Cli {
protected:
    /// What the code prints, less the last line end.
    std::string python(const std::string& code) {
        const std::string prelude = R"(
from PIL import Image, ImageSequence
def frames(name): return [each.convert('RGBA') for each in ImageSequence.Iterator(Image.open(name))]
def same(a, b): return [each.tobytes() for each in frames(a)] == [each.tobytes() for each in frames(b)]
)";
        const std::string text = output_of({"/usr/bin/python3", "-c", prelude + code}, here);
        return text.substr(0, text.size() - 1);
    }

    std::vector<double> numbers(const std::string& code) {
        std::vector<double> found;
        std::istringstream words(python(code));
        for (double number = 0; words >> number;) found.push_back(number);
        return found;
    }

    /// Red, green, blue and alpha, in the first frame.
    std::vector<double> pixel(const std::string& name, int x, int y) {
        return numbers(fmt::format("print(*frames('{}')[0].getpixel(({}, {})))", name, x, y));
    }

    static auto is_near(const std::vector<double>& color, double tolerance) {
        return testing::Pointwise(testing::DoubleNear(tolerance), color);
    }

    std::string tool(const std::string& words) { return output_of(split(words, ' '), here); }
};

}  // namespace gobo::test
