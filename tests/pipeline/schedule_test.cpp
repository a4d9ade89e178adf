#include "schedule.hpp"

#include <gtest/gtest.h>

#include "random_frames.hpp"

namespace gobo::test {
namespace {

using namespace std::chrono_literals;

const Clock::time_point epoch{1h};

Clock::time_point at(double seconds) {
    return epoch + to_clock(from_seconds(seconds));
}

struct Played {
    std::vector<std::int64_t> slots;
    int repeats = 0;
    int skipped = 0;
};

/// What a live run at 30 frames a second does with frames that come at these times.
Played play(const std::vector<double>& arrivals) {
    FramePacer pacer({30}, at(arrivals.front()));
    Played played;
    for (const double arrival : arrivals) {
        for (; pacer.repeat_time() < at(arrival); ++played.repeats)
            played.slots.push_back(pacer.repeat(pacer.repeat_time()));
        const std::optional<std::int64_t> slot = pacer.place(at(arrival));
        slot ? played.slots.push_back(*slot) : void(++played.skipped);
    }
    return played;
}

std::vector<double> camera(double fps, double seconds, int jitter_ms, int seed) {
    Dice dice(seed);
    std::vector<double> arrivals(static_cast<std::size_t>(std::ceil(fps * seconds)));
    for (int i = 0; i < std::ssize(arrivals); ++i)
        arrivals[i] = i / fps + dice.between(0, jitter_ms * 10) / 1e4;
    return arrivals;
}

TEST(FramePacer, JitterCostsNoFrame) {
    for (int seed = 0; seed < 50; ++seed) {
        const Played played = play(camera(30, 20, 14, seed));
        EXPECT_EQ(played.repeats, 0);
        EXPECT_EQ(played.skipped, 0);
    }
}

TEST(FramePacer, AnySourceRateFillsEverySlotOnce) {
    for (const double fps : {1.0, 7.5, 15.0, 24.0, 29.9, 29.97, 30.1, 50.0, 60.0, 144.0}) {
        const std::vector<double> arrivals = camera(fps, 100, 4, 1);
        const Played played = play(arrivals);
        EXPECT_NEAR(static_cast<double>(played.slots.size()), arrivals.back() * 30 + 1, 1.5) << fps;
        EXPECT_EQ(played.slots.back() + 1, std::ssize(played.slots)) << fps;
        EXPECT_EQ(fps < 30 ? played.skipped : played.repeats, 0) << fps;
    }
}

TEST(FramePacer, AStallOfTwoSecondsIsFilledAtTheSameRate) {
    std::vector<double> arrivals = camera(30, 4, 0, 1);
    arrivals.erase(arrivals.begin() + 30, arrivals.begin() + 90);
    const Played played = play(arrivals);
    EXPECT_EQ(played.repeats, 60);
    EXPECT_EQ(played.slots.back(), 119);
}

TEST(FramePacer, ASuspendedProcessSkipsAheadAndSendsNoBurst) {
    FramePacer pacer({30}, epoch);
    pacer.place(epoch);
    EXPECT_NEAR(static_cast<double>(pacer.repeat(at(3600))), 108'000, 1);
    EXPECT_GT(pacer.repeat_time(), at(3600));
}

TEST(JitterBuffer, AStreamSettlesBehindItsJitter) {
    JitterBuffer jitter(Timing::streamed);
    Dice dice(1);
    int moves = 0;
    for (int i = 0; i < 3000; ++i) {
        const auto before = jitter.origin();
        const Clock::time_point now = at(i / 30.0 + dice.between(0, 60) / 1e3);
        const Clock::time_point due = jitter.schedule(Rate{30}.time_of(i), now);
        EXPECT_GE(due, now);
        EXPECT_LE(due, now + 81ms);
        moves += jitter.origin() != before ? 1 : 0;
    }
    EXPECT_LE(moves, 4);
}

TEST(JitterBuffer, TheDelayFromAHiccupIsGivenBack) {
    JitterBuffer jitter(Timing::streamed);
    Clock::duration delay{};
    for (int i = 0; i < 300; ++i) {
        const Clock::time_point now = at(i >= 30 && i < 42 ? 1.4 : i / 30.0);
        delay = jitter.schedule(Rate{30}.time_of(i), now) - now;
    }
    EXPECT_LT(delay, 50ms);
}

TEST(JitterBuffer, AFileKeepsItsPaceAndAJumpInAStreamIsNotWaitedFor) {
    JitterBuffer file(Timing::recorded);
    JitterBuffer stream(Timing::streamed);
    for (JitterBuffer* jitter : {&file, &stream}) jitter->schedule({}, epoch);
    EXPECT_EQ(file.schedule(Ticks(5s), epoch), epoch + 5s);
    EXPECT_LT(stream.schedule(Ticks(5s), epoch), epoch + 50ms);
}

TEST(ThreadingPolicy, ThreadsShareOnlyWorkThatStaysHeavy) {
    ThreadingPolicy effort({30, 1}, 4);
    const auto changes_over = [&](int frames, std::chrono::microseconds work) {
        int changes = 0;
        for (int frame = 0; frame < frames; ++frame) {
            const bool shared = effort.is_shared();
            effort.rendered_in(work / (shared ? 4 : 1));
            changes += shared != effort.is_shared() ? 1 : 0;
        }
        return changes;
    };
    EXPECT_EQ(changes_over(1, 30ms) + changes_over(100, 3ms), 0);
    EXPECT_EQ(changes_over(100, 9ms), 1);
    EXPECT_TRUE(effort.is_shared());
    EXPECT_EQ(changes_over(100, 3ms), 1);
    EXPECT_EQ(changes_over(2, 40ms), 1);
}

}  // namespace
}  // namespace gobo::test
