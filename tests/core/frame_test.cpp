// Frames, and what they are made of and with: colour, time, pools and threads.

#include <atomic>

#include "checks.hpp"
#include "fail.hpp"
#include "random_frames.hpp"
#include "thread_pool.hpp"

namespace gobo::test {
namespace {

TEST(Color, RedHasItsPublishedCodes) {
    constexpr Rgba red{255, 0, 0};
    EXPECT_EQ(to_yuv(red, {Matrix::bt709, Range::limited}), (Channels{63, 102, 240, 255}));
    EXPECT_EQ(to_yuv(red, {Matrix::bt601, Range::limited}), (Channels{81, 90, 240, 255}));
    EXPECT_EQ(to_yuv(red, {Matrix::bt601, Range::full}), (Channels{76, 85, 255, 255}));
    EXPECT_EQ(to_yuv(red, {Matrix::bt2020, Range::limited}), (Channels{74, 97, 240, 255}));
}

TEST(Color, SurvivesARoundTripThroughAnyYuv) {
    Dice dice(1);
    for (int i = 0; i < 5000; ++i) {
        const ColorTags tags = random_format(dice, {}).tags;
        const Rgba color = dice.color();
        ASSERT_LE(color_distance(YuvDecoder(tags)(to_yuv(color, tags)), color), 2);
    }
}

TEST(Rate, NtscTimesAreExactForWeeks) {
    constexpr Rate ntsc{30000, 1001};
    EXPECT_EQ(ntsc.time_of(30'000'000), std::chrono::seconds(1'001'000));
    EXPECT_EQ(ntsc.frame_at(ntsc.time_of(123'456'789)), 123'456'789);
}

TEST(FrameSize, LimitsAreNamed) {
    EXPECT_NO_THROW(check_frame_size(16'384, 8'192));
    EXPECT_REFUSED(check_frame_size(16'385, 1), Error, "16384 pixels a side");
    EXPECT_REFUSED(check_frame_size(12'000, 12'000), Error, "135 megapixels");
    EXPECT_REFUSED(check_frame_size(0, 5), Error, "no pixels");
}

TEST(FramePool, PlanesAreAlignedPaddedAndApart) {
    const Frame frame = FramePool().make({.size = {321, 181}, .layout = Layout::yuv420, .alpha = true});
    EXPECT_EQ(frame.format.plane_size(1), (Size{161, 91}));
    for (int plane = 0; plane < 4; ++plane) {
        const Size size = frame.format.plane_size(plane);
        EXPECT_EQ(reinterpret_cast<std::uintptr_t>(frame.planes[plane].row(1)) % 64, 0);
        EXPECT_GE(frame.planes[plane].stride, size.width + 64);
        EXPECT_TRUE(plane == 3 || frame.planes[plane + 1].data >= frame.planes[plane].row(size.height));
    }
}

TEST(FramePool, ReusesABufferOnlyOnceEveryCopyIsGone) {
    constexpr FrameFormat format{.size = {64, 64}};
    FramePool pool;
    Frame copy = pool.make(format);
    const std::uint8_t* first = copy.planes[0].data;
    copy.planes[0].data[0] = 42;
    EXPECT_NE(pool.make(format).planes[0].data, first);
    copy = {};
    const Frame again = pool.make(format);
    EXPECT_EQ(again.planes[0].data, first);
    EXPECT_EQ(again.planes[0].data[0], 42);
}

TEST(ThreadPool, CoversEveryRowOnceAndGivesEachThreadItsOwnNumber) {
    Dice dice(2);
    for (const int threads : {1, 2, 5}) {
        ThreadPool pool(threads);
        std::vector<std::atomic<bool>> busy(threads);
        for (int round = 0; round < 200; ++round) {
            std::vector<int> visits(dice.between(0, 50));
            pool.for_bands(static_cast<int>(visits.size()), dice.between(1, 9),
                           [&](int begin, int end, int worker) {
                               EXPECT_FALSE(busy.at(worker).exchange(true));
                               for (int row = begin; row < end; ++row) ++visits.at(row);
                               busy[worker] = false;
                           });
            ASSERT_THAT(visits, testing::Each(1));
        }
    }
}

TEST(ThreadPool, PassesOnAnErrorAndGoesOnWorking) {
    ThreadPool pool(3);
    const auto fail_late = [](int begin, int, int) {
        if (begin > 0) fail("a band failed");
    };
    EXPECT_REFUSED(pool.for_bands(9, 1, fail_late), Error, "a band failed");
    std::atomic<int> rows = 0;
    pool.for_bands(9, 1, [&](int begin, int end, int) { rows += end - begin; });
    EXPECT_EQ(rows, 9);
}

}  // namespace
}  // namespace gobo::test
