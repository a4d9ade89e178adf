#include "checks.hpp"
#include "eventually.hpp"
#include "live_rig.hpp"

namespace gobo::test {
namespace {

using testing::HasSubstr;

class Live : public testing::Test, protected LiveRig {
protected:
    bool goes_on(int index) {
        const int before = sink(index).count;
        return eventually([&] { return sink(index).count >= before + 10; });
    }

    /// Every frame has the first size, lies on the grid of the rate, and has been through the effect.
    void expect_steady(int index) {
        Ticks last(-1);
        for (const Frame& frame : sink(index).frames) {
            EXPECT_EQ(frame.format.size, (Size{16, 16}));
            EXPECT_EQ(frame.pts % Rate{100}.time_of(1), Ticks());
            EXPECT_GT(frame.pts, std::exchange(last, frame.pts));
            const int level = color_at(frame, 8, 8).r;
            EXPECT_TRUE(level == 0 || level >= 100) << level;
        }
    }
};

TEST_F(Live, EndsAfterItsFramesAndHandsThePointerToTheEffects) {
    start({.frames = 12});
    const RunStats stats = result.get();
    EXPECT_EQ(stats.frames_out, 12);
    EXPECT_FALSE(stats.failure);
    EXPECT_TRUE(sink(0).committed);
    EXPECT_EQ(sink(0).level, 150);
    EXPECT_EQ(pointer, (Pointer{0.25, 0.75, true}));
    EXPECT_EQ(camera.open, 0);
}

TEST_F(Live, AStalledSourceIsHeldAndResumes) {
    start();
    ASSERT_TRUE(goes_on(0));
    camera.stalled = true;
    ASSERT_TRUE(goes_on(0) && goes_on(0));
    EXPECT_EQ(sink(0).level, 150);
    camera.level = 70;
    camera.stalled = false;
    ASSERT_EVENTUALLY(sink(0).level == 170);
    EXPECT_GE(finish().repeated, 10);
    expect_steady(0);
}

TEST_F(Live, ASourceThatVanishesComesBackAtAnotherSize) {
    start();
    ASSERT_TRUE(goes_on(0));
    camera.unplugged = true;
    ASSERT_EVENTUALLY(!said().empty());
    ASSERT_TRUE(goes_on(0));
    camera.level = 70;
    camera.width = 32;
    camera.unplugged = false;
    ASSERT_EVENTUALLY(sink(0).level == 170);
    EXPECT_EQ(finish().reconnects, 1);
    EXPECT_EQ(said(),
              "the camera is unplugged; holding the last picture, and trying again\nthe camera is back\n");
    expect_steady(0);
}

TEST_F(Live, ASourceThatIsMissingAtTheStartIsAnError) {
    camera.unplugged = true;
    start();
    EXPECT_REFUSED(result.get(), Error, "unplugged");
    EXPECT_FALSE(sink(0).committed);
}

TEST_F(Live, AFailedEffectNeverShowsTheInput) {
    start();
    ASSERT_TRUE(goes_on(0));
    effect_broken = true;
    ASSERT_EVENTUALLY(!said().empty());
    camera.level = 70;
    ASSERT_TRUE(goes_on(0));
    EXPECT_EQ(sink(0).level, 150);
    effect_broken = false;
    ASSERT_EVENTUALLY(sink(0).level == 170);
    finish();
    EXPECT_THAT(said(), HasSubstr("the effect broke"));
    expect_steady(0);
}

TEST_F(Live, OutputsGoOnWhileAnEffectIsBusy) {
    start();
    ASSERT_TRUE(goes_on(0));
    effect_blocked = true;
    ASSERT_TRUE(goes_on(0) && goes_on(1));
    camera.level = 70;
    effect_blocked = false;
    ASSERT_EVENTUALLY(sink(0).level == 170);
    EXPECT_GE(finish().repeated, 10);
    expect_steady(0);
}

TEST_F(Live, ASlowFirstRenderCostsNoFrameOfTheDuration) {
    effect_blocked = true;
    start({.duration = std::chrono::milliseconds(100)});
    // Three times the duration passes.
    ASSERT_EVENTUALLY(renders == 1 && camera.given > 30);
    effect_blocked = false;
    EXPECT_GT(result.get().frames_out, 1);
    EXPECT_LT(sink(0).frames.at(0).pts, std::chrono::milliseconds(100));
    expect_steady(0);
}

TEST_F(Live, AnEffectThatFailsAtOnceEndsTheRunWithItsOwnError) {
    effect_broken = true;
    start();
    EXPECT_EQ(message_of(result.get().failure), "the effect broke");
    EXPECT_FALSE(sink(0).committed);
}

TEST_F(Live, AStuckSinkDelaysNoOtherAndThenGetsTheNewestFrame) {
    sink(0).blocked = true;
    start();
    ASSERT_TRUE(goes_on(1));
    camera.level = 70;
    ASSERT_EVENTUALLY(sink(1).level == 170);
    ASSERT_TRUE(goes_on(1));
    sink(0).blocked = false;
    ASSERT_TRUE(goes_on(0));
    EXPECT_GE(finish().dropped, 15);
    EXPECT_EQ(color_at(sink(0).frames.at(1), 8, 8).r, 170);
}

TEST_F(Live, ADeadSinkEndsAloneAndIsReportedAtTheEnd) {
    start();
    sink(0).broken = true;
    ASSERT_EVENTUALLY(said() == "the sink broke; the other outputs go on\n");
    ASSERT_TRUE(goes_on(1));
    const RunStats stats = finish();
    ASSERT_TRUE(stats.failure);
    EXPECT_REFUSED(std::rethrow_exception(stats.failure), Error, "the sink broke");
    EXPECT_TRUE(sink(1).committed);
}

TEST_F(Live, EndsWhenEverySinkHasBeenLeft) {
    start();
    sink(0).left = true;
    ASSERT_TRUE(goes_on(1));
    sink(1).left = true;
    EXPECT_FALSE(result.get().failure);
}

TEST_F(Live, OnDemandTheSourceIsReadOnlyWhileSomeoneWatches) {
    sink(0).reading = sink(1).reading = false;
    start({.on_demand = true});
    ASSERT_EVENTUALLY(sink(0).count > 0 && camera.open == 0);
    EXPECT_EQ(camera.given, 0);
    for (int round = 0; round < 2; ++round) {
        sink(1).reading = true;
        ASSERT_EVENTUALLY(sink(1).level == 150);
        sink(1).reading = false;
        // What the next reader finds is the effect on black.
        ASSERT_EVENTUALLY(camera.open == 0 && sink(1).level == 100);
    }
    EXPECT_EQ(finish().reconnects, 0);
    EXPECT_EQ(said(), "");
}

}  // namespace
}  // namespace gobo::test
