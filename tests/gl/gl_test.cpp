#include "checks.hpp"
#include "gl_transfer.hpp"
#include "headless_gl.hpp"
#include "random_frames.hpp"

namespace gobo::test {
namespace {

class Gl : public testing::Test {
protected:
    HeadlessGl headless;
    gl::Uploader upload{headless.context()};
    gl::Downloader download;
};

TEST_F(Gl, EveryFormatComesBackByteForByte) {
    Dice dice(1);
    for (int i = 0; i < 60; ++i) {
        const FrameFormat format = random_format(dice, {dice.between(1, 140), dice.between(1, 20)});
        const Frame frame = painted(format, [&](int, int) { return dice.color(); });
        ASSERT_EQ(max_difference(download.start(upload(frame))(), frame), 0) << describe(format);
    }
}

TEST_F(Gl, SeveralDownloadsMayBeUnderWay) {
    const FrameFormat format{.size = {33, 9}, .layout = Layout::yuv420};
    const Frame red = flat(format, {255, 0, 0});
    const Frame blue = flat(format, {0, 0, 255});
    const auto first = download.start(upload(red));
    const auto second = download.start(upload(blue));
    EXPECT_EQ(max_difference(first(), red), 0);
    EXPECT_EQ(max_difference(second(), blue), 0);
}

TEST_F(Gl, TexturesAreReused) {
    const auto lend = [&] { return headless.context().textures().make({.size = {4, 4}}); };
    const Frame held = lend();
    const GLuint other = lend().texture->name();
    EXPECT_NE(held.texture->name(), other);
    EXPECT_TRUE(glIsTexture(other));
}

TEST_F(Gl, LimitsAndBrokenShadersAreNamed) {
    EXPECT_REFUSED(gl::Texture({1 << 20, 1}), Error, "this GPU's limit");
    EXPECT_REFUSED(gl::Buffer().resize(std::size_t{1} << 40), Error, "this GPU's limit");
    EXPECT_REFUSED(gl::Kernel("broken", {"nonsense"}).use(), Error, "refuses the broken shader");
}

TEST_F(Gl, ATimerTakesMoreSpansThanItKeepsQueries) {
    gl::Timer timer;
    const Frame frame = flat({.size = {64, 64}, .layout = Layout::yuv444}, {});
    for (int i = 0; i < 10; ++i) {
        const gl::Timer::Span span(timer);
        upload(frame);
    }
    timer.total();
    EXPECT_EQ(glGetError(), GL_NO_ERROR);
}

}  // namespace
}  // namespace gobo::test
