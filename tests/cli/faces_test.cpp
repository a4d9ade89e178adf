// How well real faces read through the looks, lit and two stops darker. docs/methods.md defines the scores.

#include <fmt/core.h>

#include <numeric>
#include <random>

#include "float_picture.hpp"
#include "program.hpp"

namespace gobo::test {
namespace {

struct Face {
    const char* file;
    const char* filters;
    std::array<int, 4> box;
};

constexpr int width = 1280;
constexpr int height = 720;
constexpr std::array<Face, 3> faces{
    {{"webcam_head_720p.264", "select=eq(n\\,10)", {580, 450, 140, 140}},
     {"selfie_head_sound_360p.mp4", "scale=1280:720:flags=lanczos", {480, 240, 260, 320}},
     {"portrait_astronaut.png", "crop=512:288:0:0,scale=1280:720:flags=lanczos", {450, 190, 220, 230}}}};

std::vector<float> features_of(const std::string& rgb, const Face& face) {
    std::vector<std::uint8_t> luma(rgb.size() / 3);
    for (std::size_t i = 0; i < luma.size(); ++i) {
        const auto channel = [&](int c) { return static_cast<std::uint8_t>(rgb[3 * i + c]); };
        luma[i] = static_cast<std::uint8_t>(
            std::lround(0.2126 * channel(0) + 0.7152 * channel(1) + 0.0722 * channel(2)));
    }
    constexpr int margin = 64;
    const auto [left, top, columns, rows] = face.box;
    const FloatPicture around =
        FloatPicture(luma.data(), width, height)
            .cropped(left - margin, top - margin, columns + 2 * margin, rows + 2 * margin);
    const FloatPicture band = (around.blurred(4) - around.blurred(16)).cropped(margin, margin, columns, rows);
    std::vector<float> values = band.values;
    const auto mean = static_cast<float>(band.mean());
    for (float& value : values) value -= mean;
    return values;
}

std::string dimmed(std::string rgb) {
    std::mt19937 random(1);
    for (char& byte : rgb) {
        const int noise = static_cast<int>(random() % 7) - 3;
        byte = static_cast<char>(std::max(static_cast<std::uint8_t>(byte) * 533 / 1000 + noise, 0));
    }
    return rgb;
}

struct Wanted {
    const char* look;
    double least_likeness;
    double least_contrast;
    double most_likeness = 1;

    friend std::ostream& operator<<(std::ostream& out, const Wanted& wanted) { return out << wanted.look; }
};

class Faces : public Cli, public testing::WithParamInterface<Wanted> {};

TEST_P(Faces, ReadThroughTheLookLitAndDim) {
    GOBO_DATA_OR_SKIP(real, "real");
    const auto decoded = [&](const std::string& path, const char* filters, const char* frames) {
        return output_of({"ffmpeg", "-v", "error", "-i", path, "-vf", filters, "-frames:v", frames,
                          "-pix_fmt", "rgb24", "-f", "rawvideo", "-"},
                         here);
    };
    // Each picture is a cut from the one before, so a look starts afresh with it.
    std::vector<std::string> originals;
    for (const Face& face : faces) {
        const std::string& original =
            originals.emplace_back(decoded(fmt::format("{}/{}", real, face.file), face.filters, "1"));
        const std::string head = fmt::format("P6 {} {} 255 ", width, height);
        write_file(folder / fmt::format("in{}.ppm", originals.size()), head + original);
        write_file(folder / fmt::format("in{}.ppm", originals.size() + faces.size()),
                   head + dimmed(original));
    }
    ok(fmt::format("run in%d.ppm {} -o out.y4m", GetParam().look));
    const std::string results = decoded("out.y4m", "null", "6");

    const auto dot = [](const std::vector<float>& a, const std::vector<float>& b) {
        return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
    };
    constexpr std::size_t bytes = std::size_t{3} * width * height;
    for (std::size_t i = 0; i < 2 * faces.size(); ++i) {
        const Face& face = faces.at(i % faces.size());
        SCOPED_TRACE(fmt::format("{}, {}", face.file, i < faces.size() ? "lit" : "dim"));
        const auto a = features_of(originals.at(i % faces.size()), face);
        const auto b = features_of(results.substr(i * bytes, bytes), face);
        const double likeness = dot(a, b) / std::sqrt(dot(a, a) * dot(b, b));
        EXPECT_GE(likeness, GetParam().least_likeness);
        EXPECT_LE(likeness, GetParam().most_likeness);
        EXPECT_GE(dot(a, b) / dot(a, a), GetParam().least_contrast);
    }
}

INSTANTIATE_TEST_SUITE_P(Real, Faces,
                         testing::Values(Wanted{"-e ascii", 0.9, 0.65}, Wanted{"--preset matrix", 0.8, 0.4},
                                         Wanted{"--preset amber", 0.8, 0.4},
                                         Wanted{"--preset typewriter", 0.8, 0.4},
                                         Wanted{"-e gameboy", 0.75, 0.7},
                                         Wanted{"--preset handheld", 0.75, 0.7}, Wanted{"-e toon", 0.8, 0.6},
                                         Wanted{"-e litebrite", 0.8, 0.6},
                                         Wanted{"--preset incognito", -1, -1, 0.2}),
                         [](const auto& test) { return split(test.param.look, ' ').back(); });

}  // namespace
}  // namespace gobo::test
