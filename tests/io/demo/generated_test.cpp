#include "generated.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <vector>

#include "checks.hpp"
#include "frames.hpp"

namespace gobo {
namespace {

using namespace std::chrono_literals;
using test::color_at;
using test::max_difference;

constexpr Size small{160, 90};

Frame next_frame(Source& source) {
    return std::get<Frame>(source.read().value());
}

std::vector<Frame> all_frames(Source& source) {
    std::vector<Frame> frames;
    while (const auto item = source.read()) frames.push_back(std::get<Frame>(*item));
    return frames;
}

Frame demo_frame(const SourceOptions& options) {
    return next_frame(*open_demo(options));
}

/// The share of pixels for which test(x, y) holds.
template <class Test>
double share(Size size, const Test& test) {
    int count = 0;
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x) count += test(x, y) ? 1 : 0;
    }
    return 1.0 * count / (size.width * size.height);
}

double share_changed(const Frame& a, const Frame& b, int tolerance) {
    return share(a.format.size, [&](int x, int y) {
        return test::color_distance(color_at(a, x, y), color_at(b, x, y)) > tolerance;
    });
}

int luma_at(const Frame& frame, int x, int y) {
    const Rgba color = color_at(frame, x, y);
    return luma_of(color.r, color.g, color.b);
}

/// As stored, since readers of an opaque RGB frame may rely on it.
bool opaque(const Frame& frame) {
    return share(frame.format.size, [&](int x, int y) { return frame.planes[0].row(y)[4 * x + 3] != 255; }) ==
           0;
}

TEST(Generated, DefaultsTo720pAt30WithNoEnd) {
    for (const auto open : {open_demo, open_blank}) {
        const auto source = open({});
        const FrameFormat format{.size = {1280, 720}, .layout = Layout::rgb};
        EXPECT_EQ(source->info().format, format);
        EXPECT_EQ(source->info().rate, (Rate{30, 1}));
        EXPECT_FALSE(source->info().duration);
        EXPECT_EQ(next_frame(*source).format, format);

        const auto slow = open({.size = Size{0, 9}, .rate = Rate{1, 1}});
        EXPECT_EQ(slow->info().format.size, (Size{16, 9}));
        for (int second = 0; second < 25; ++second) EXPECT_EQ(next_frame(*slow).pts, second * 1s);

        EXPECT_REFUSED(open({.size = Size{20'000, 10}}), Error, "limit");
    }
}

TEST(Generated, EndsAtTheNearerOfDurationAndFrames) {
    const auto count = [](SourceOptions options) {
        options.size = Size{2, 2};
        const auto source = open_blank(options);
        const std::vector<Frame> frames = all_frames(*source);
        Ticks end{};
        for (const Frame& frame : frames) {
            EXPECT_EQ(frame.pts, end);
            end += frame.duration;
        }
        EXPECT_EQ(source->info().duration, end);
        return frames.size();
    };
    EXPECT_EQ(count({.duration = 10s}), 300);
    EXPECT_EQ(count({.duration = 1001ms}), 31);
    EXPECT_EQ(count({.duration = 0s}), 0);
    EXPECT_EQ(count({.frames = 7}), 7);
    EXPECT_EQ(count({.duration = 1s, .frames = 7}), 7);
    EXPECT_EQ(count({.duration = 1s, .frames = 70}), 30);
    EXPECT_EQ(count({.rate = Rate{30'000, 1001}, .duration = 1001ms}), 30);
    // A frame at this rate is not a whole number of ticks.
    EXPECT_EQ(count({.rate = Rate{11, 1}, .start = 100ms, .duration = 2s}), 22);
}

TEST(Generated, ACountPastTheClockHasNoKnownDuration) {
    const auto source = open_blank({.size = small, .frames = std::numeric_limits<std::int64_t>::max()});
    EXPECT_FALSE(source->info().duration);
    EXPECT_TRUE(source->read());
}

TEST(Blank, IsOpaqueBlack) {
    const Frame frame = next_frame(*open_blank({.size = Size{33, 7}}));
    EXPECT_EQ(max_difference(frame, test::flat(frame.format, {0, 0, 0})), 0);
    EXPECT_TRUE(opaque(frame));
}

TEST(Demo, ARangeIsThoseFramesOfAWholeRun) {
    const Rate rate{10, 1};
    const std::vector<Frame> whole = all_frames(*open_demo({.size = small, .rate = rate, .duration = 1s}));
    for (const Ticks start : {Ticks(300ms), Ticks(200ms) + Ticks(1), Ticks(270ms)}) {
        const auto source = open_demo({.size = small, .rate = rate, .start = start, .duration = 400ms});
        EXPECT_EQ(source->info().offset, 300ms);
        for (int index = 0; index < 4; ++index) {
            const Frame frame = next_frame(*source);
            EXPECT_EQ(frame.pts, index * 100ms);
            EXPECT_EQ(max_difference(frame, whole.at(3 + index)), 0);
        }
        EXPECT_FALSE(source->read());
    }
}

TEST(Demo, DependsOnTimeAndSeedButNotOnRate) {
    const Frame frame = demo_frame({.size = small, .start = 2s, .seed = 5});
    EXPECT_EQ(max_difference(frame, demo_frame({.size = small, .rate = Rate{7, 1}, .start = 2s, .seed = 5})),
              0);
    const double reseeded = share_changed(frame, demo_frame({.size = small, .start = 2s, .seed = 6}), 16);
    EXPECT_GT(reseeded, 0.005);
    EXPECT_LT(reseeded, 0.1);
}

TEST(Demo, MirrorSwapsLeftAndRight) {
    for (const Size size : {Size{64, 36}, Size{63, 36}, Size{1, 4}}) {
        const Frame plain = demo_frame({.size = size});
        const Frame expected =
            test::painted(plain.format, [&](int x, int y) { return color_at(plain, size.width - 1 - x, y); });
        EXPECT_EQ(max_difference(demo_frame({.size = size, .mirror = true}), expected), 0);
    }
}

TEST(Demo, PartMovesAndPartStandsStill) {
    const Frame first = demo_frame({.size = small});
    for (const Ticks later : {1s, 3s, 5s, 8s}) {
        const Frame frame = demo_frame({.size = small, .start = later});
        EXPECT_GT(share_changed(first, frame, 48), 0.05);
        EXPECT_LT(share_changed(first, frame, 0), 0.4);
    }
}

TEST(Demo, LoopsWithoutASeam) {
    const auto at = [](Ticks time) {
        return demo_frame({.size = small, .rate = Rate{10'000, 1}, .start = time});
    };
    EXPECT_EQ(max_difference(at(3s), at(13s)), 0);
    EXPECT_EQ(max_difference(at(3s), at(1000h + 3s)), 0);
    // The clock wraps at 10 s, and the birds at 5 s. The margin is for antialiasing, as edges move.
    const Ticks frame_context = from_seconds(1e-4);
    for (const Ticks wrap : {5s, 10s})
        EXPECT_LE(max_difference(at(wrap - frame_context), at(wrap + frame_context)), 16);
}

TEST(Demo, HasEveryToneAndIsMostlyBrightAndColourful) {
    for (const Size size : {small, Size{120, 120}, Size{90, 160}}) {
        const Frame frame = demo_frame({.size = size});
        for (int band = 0; band < 16; ++band) {
            EXPECT_GT(share(size, [&](int x, int y) { return luma_at(frame, x, y) / 16 == band; }), 0.003)
                << band;
        }
        const auto vivid = [&](int x, int y) {
            const Rgba color = color_at(frame, x, y);
            const auto [low, high] = std::minmax({color.r, color.g, color.b});
            return high > 160 && low < high / 2;
        };
        EXPECT_GT(share(size, vivid), 0.6);
    }
}

TEST(Demo, HasStrongEdgesInAllFourDirections) {
    const Frame frame = demo_frame({.size = Size{320, 180}});
    for (const std::array<int, 2> step : {std::array{1, 0}, {0, 1}, {1, 1}, {1, -1}}) {
        const auto edge = [&](int x, int y) {
            const auto change = [&](int dx, int dy) {
                return std::abs(luma_at(frame, x + 1 + dx, y + 1 + dy) -
                                luma_at(frame, x + 1 - dx, y + 1 - dy));
            };
            return change(step[0], step[1]) > 64 && change(-step[1], step[0]) < 16;
        };
        EXPECT_GT(share({318, 178}, edge), 0.002) << step[0] << "," << step[1];
    }
}

TEST(Demo, FillsFramesOfAwkwardSizes) {
    for (const Size size :
         {Size{1, 1}, {2, 1}, {1, 2}, {3, 3}, {17, 5}, {80, 22}, {max_side, 1}, {1, max_side}}) {
        const auto source = open_demo({.size = size, .rate = Rate{4, 5}, .duration = 10s});
        for (const Frame& frame : all_frames(*source)) {
            ASSERT_EQ(frame.format.size, size);
            EXPECT_TRUE(opaque(frame));
            EXPECT_GT(share(size, [&](int x, int y) { return luma_at(frame, x, y) > 24; }), 0.75);
        }
    }
}

}  // namespace
}  // namespace gobo
