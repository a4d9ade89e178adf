#include <fmt/core.h>

#include "checks.hpp"
#include "files.hpp"
#include "random_frames.hpp"
#include "rig.hpp"

namespace gobo::test {
namespace {

/// Gives red, green and blue as green, blue and red.
const std::string rotation = "0 0 0\n0 0 1\n1 0 0\n1 0 1\n0 1 0\n0 1 1\n1 1 0\n1 1 1\n";

Frame graded(const std::string& text, const Frame& input) {
    const TempDir folder;
    write_file(folder / "look.cube", text);
    return Rig({"lut", {{"file", folder / "look.cube"}}})(input);
}

Rgba graded(const std::string& text, Rgba color = {200, 100, 40, 77}) {
    return color_at(graded(text, flat({.size = {3, 2}, .alpha = true}, color)), 2, 1);
}

TEST(Lut, NoFileAndATableThatChangesNothingKeepEveryValue) {
    Dice dice(1);
    const Frame input = painted({.size = {67, 40}}, [&](int, int) { return dice.color(); });
    std::string text = "LUT_3D_SIZE 17\n";
    for (int i = 0; i < 17 * 17 * 17; ++i) {
        const std::array place{i % 17, i / 17 % 17, i / 289};
        text += fmt::format("{} {} {}\n", place[0] / 16.0, place[1] / 16.0, place[2] / 16.0);
    }
    EXPECT_EQ(max_difference(graded(text, input), input), 0);
    EXPECT_EQ(max_difference(Rig({"lut"})(input), input), 0);
}

TEST(Lut, RedChangesFastestAndAlphaIsKept) {
    EXPECT_EQ(graded("LUT_3D_SIZE 2\n" + rotation), (Rgba{100, 40, 200, 77}));
    EXPECT_EQ(graded("LUT_3D_SIZE 2\n" + rotation, {200, 100, 40, 0}), (Rgba{0, 0, 0, 0}));
}

TEST(Lut, CurvesDomainsAndAShaperAreFollowed) {
    EXPECT_EQ(graded("LUT_1D_SIZE 3\n1 0 0\n0.5 1 0.25\n0 1 1\n"), (Rgba{55, 200, 20, 77}));
    EXPECT_EQ(graded("LUT_3D_SIZE 2\nDOMAIN_MIN 0 0 0\nDOMAIN_MAX 2 4 0.5\n" + rotation),
              (Rgba{25, 80, 100, 77}));
    EXPECT_EQ(
        graded(
            "LUT_1D_SIZE 2\nLUT_1D_INPUT_RANGE 0 2\nLUT_3D_SIZE 2\nLUT_3D_INPUT_RANGE 0 8\n0 0 0\n4 4 4\n" +
            rotation),
        (Rgba{25, 10, 50, 77}));
    // Entries past black and white count until the very end.
    EXPECT_EQ(graded("LUT_1D_SIZE 2\n-0.2 -0.2 -0.2\n1.8 1.8 1.8\n"), (Rgba{255, 149, 29, 77}));
    for (const auto& [low, high, wanted] :
         {std::tuple(-1, 1, Rgba{145, 0, 0, 77}), {0, 2, {255, 200, 80, 77}}, {-39, 61, {255, 55, 0, 77}}}) {
        std::string text = "LUT_3D_SIZE 2\n";
        for (int i = 0; i < 8; ++i)
            text += fmt::format("{} {} {}\n", i % 2 == 0 ? low : high, i % 4 < 2 ? low : high,
                                i < 4 ? low : high);
        EXPECT_EQ(graded(text), wanted) << low;
    }
}

TEST(Lut, AFileAsEditorsSaveItIsTheSame) {
    const std::string clean = "LUT_3D_SIZE 2\n" + rotation;
    const auto with = [&](char wanted, const std::string& instead) {
        std::string text;
        for (const char letter : clean) text += letter == wanted ? instead : std::string(1, letter);
        return text;
    };
    for (const std::string& text :
         {with('\n', "\r\n"), with('\n', "\r"), with('\n', "  \n\n"), with(' ', "\t "), with('1', "1.0E+00"),
          with('\n', " # a note\n"), "\xef\xbb\xbf" + clean, "TITLE \"Warm #2\"\n" + clean,
          "My warm look\n" + clean, "lut_3d_size 2\n" + rotation, clean.substr(0, clean.size() - 1)})
        EXPECT_EQ(graded(text), (Rgba{100, 40, 200, 77})) << text;
}

TEST(Lut, AFaultIsNamedWithItsLine) {
    for (const auto& [text, fault] : std::vector<std::pair<std::string, std::string>>{
             {"", "no LUT_3D_SIZE"},
             {rotation, "line 1: LUT_3D_SIZE or LUT_1D_SIZE must come before"},
             {"LUT_3D_SIZE 130\n", "line 1: the size must be a whole number from 2 to 129"},
             {"LUT_3D_SIZE 3\n" + rotation, "it has 8 colours, where its size calls for 27"},
             {"LUT_3D_SIZE 2\n" + rotation + "1 1 1\n", "line 10: there are more than the 8"},
             {"LUT_3D_SIZE 2\r\n0 0,5 0\r\n", "line 2: '0,5' is not a number; write decimals with a point"},
             {"LUT_3D_SIZE 2\n0 nan 0\n", "line 2: 'nan' is not a number"},
             {"LUT_3D_SIZE 2\n0 0\n", "line 2: it should have 3 numbers, and has 2"},
             {"LUT_3D_SIZE 2\nDOMAIN_MAX 1 0 1\n" + rotation, "input range must end above"},
             {"LUT_1D_SIZE 2\n0 0 0\n1023 1023 1023\n", "its values reach 1023"},
             {"LUT_IN_VIDEO_RANGE\nLUT_3D_SIZE 2\n" + rotation, "line 1: Gobo does not know"},
             {std::string("L\0U\0", 4), "not plain text"}}) {
        const std::string& file = text;
        EXPECT_THAT([&] { graded(file); }, testing::ThrowsMessage<Error>(testing::HasSubstr(fault)));
    }
}

}  // namespace
}  // namespace gobo::test
