#include <fmt/core.h>

#include "program.hpp"
#include "random_frames.hpp"

namespace gobo::test {
namespace {

TEST_F(Cli, ALutGradesAsFfmpegsDoes) {
    // Entries with no order in them, so that a wrong corner or weight shows.
    Dice dice(1);
    std::string cube = "LUT_3D_SIZE 5\n";
    for (int i = 0; i < 3 * 125; ++i)
        cube += fmt::format("{}{}", dice.byte() / 255.0, i % 3 == 2 ? '\n' : ' ');
    write_file(folder / "look.cube", cube);
    ok("run demo --size 322x180 -o plain.png");
    ok("run plain.png -e lut file=look.cube -o graded.png");
    const auto rgb_of = [&](const char* file, const char* filters) {
        return output_of(
            {"ffmpeg", "-v", "error", "-i", file, "-vf", filters, "-pix_fmt", "rgb24", "-f", "rawvideo", "-"},
            here);
    };
    const std::string ours = rgb_of("graded.png", "null");
    const std::string theirs = rgb_of("plain.png", "format=rgb24,lut3d=look.cube:interp=tetrahedral");
    ASSERT_EQ(ours.size(), 322 * 180 * 3);
    ASSERT_EQ(theirs.size(), ours.size());
    for (std::size_t i = 0; i < ours.size(); ++i)
        ASSERT_NEAR(static_cast<std::uint8_t>(ours[i]), static_cast<std::uint8_t>(theirs[i]), 1) << i;
}

}  // namespace
}  // namespace gobo::test
