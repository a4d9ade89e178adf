#include "live_session.hpp"

#include <gmock/gmock.h>

#include "eventually.hpp"
#include "live_rig.hpp"

namespace gobo::test {
namespace {

/// Where a test can hold a thread up.
struct Gate {
    void pass() {
        ++arrivals;
        while (shut) std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }

    std::atomic<bool> shut = false;
    std::atomic<int> arrivals = 0;
};

/// An effect that adds to the level of a grey picture.
struct Adder {
    class Running final : public Effect {
    public:
        explicit Running(Adder& adder) : adder_(adder) { adder.making.pass(); }

        void configure(const Values& values) override {
            if (std::get<int>(values[0]) == 13) fail("13 is unlucky");
            amount_ = std::get<int>(values[0]);
        }

        Frame render(const Frame& input, const FrameContext& /*context*/, Needs /*needs*/) override {
            adder_.rendering.pass();
            if (adder_.hangs_at == amount_) adder_.hanging.pass();
            if (adder_.broken) fail("the effect broke");
            const auto level = static_cast<std::uint8_t>(color_at(input, 8, 8).r + amount_);
            return flat(input.format, {level, level, level});
        }

    private:
        Adder& adder_;
        int amount_ = 0;
    };

    ChainSpec by(int amount) const {
        ChainSpec chain{effect};
        chain[0].values[0] = amount;
        return chain;
    }

    Gate making;
    Gate rendering;
    Gate hanging{true};
    std::atomic<int> hangs_at = -1;
    std::atomic<bool> broken = false;
    std::shared_ptr<const EffectType> type = std::make_shared<EffectType>(
        EffectType{.name = "add",
                   .params = {{.name = "amount", .type = ParamType::integer, .initial = "0", .max = 200}},
                   .make_cpu = [this](const Services&) { return std::make_unique<Running>(*this); }});
    EffectSpec effect{type, "add"};
};

/// Lends a sink that the test can still read when the switcher has done with it.
class Lent final : public Sink {
public:
    explicit Lent(LiveSink& sink) : sink_(sink) {}
    int backlog() const override { return 1000; }
    void open(const StreamInfo& /*info*/) override {}
    std::string describe() const override { return "lent"; }
    void write(const Frame& frame) override { sink_.write(frame); }
    void commit() override { sink_.commit(); }

private:
    LiveSink& sink_;
};

class Switching : public testing::Test {
protected:
    void SetUp() override {
        load(first.by(100));
        switch_to(camera);
        start(0);
        ASSERT_EVENTUALLY(sinks[0].level == 150);
    }

    ~Switching() override {
        for (Adder* adder : {&first, &second})
            adder->making.shut = adder->rendering.shut = adder->hanging.shut = false;
    }

    Warn hear(const std::string& about) {
        return [this, about](const std::string& text) {
            const std::scoped_lock lock(mutex);
            heard += about + ": " + text + "\n";
        };
    }

    Done outcome(const std::string& about) {
        return [say = hear(about)](const std::exception_ptr& error) { say(message_of(error)); };
    }

    bool has_heard(const std::string& line) {
        const std::scoped_lock lock(mutex);
        return heard.find(line + "\n") != std::string::npos;
    }

    void load(const ChainSpec& spec) { session.load(spec, outcome("chain")); }

    void switch_to(FakeCamera& from) {
        session.switch_source(
            {[&from] { return from.input(); }, false, hear("warning"), outcome("source"), outcome("lost")});
    }

    void start(int sink) {
        const std::string name = std::to_string(sink);
        session.start_output(
            name, [this, sink](const StopFlag&) { return std::make_unique<Lent>(sinks.at(sink)); },
            [done = outcome(name)](const OutputState& last) { done(last.error); });
    }

    bool goes_on(int sink) {
        const int wanted = sinks.at(sink).count + 5;
        return eventually([&] { return sinks.at(sink).count >= wanted; });
    }

    /// Ends a feed, and gives its levels in turn, without repeats.
    std::vector<int> finish(int sink) {
        session.stop_output(std::to_string(sink));
        EXPECT_TRUE(eventually([&] { return has_heard(std::to_string(sink) + ": "); }));
        std::vector<int> levels;
        for (const Frame& frame : sinks.at(sink).frames) {
            if (levels.empty() || levels.back() != color_at(frame, 8, 8).r)
                levels.push_back(color_at(frame, 8, 8).r);
        }
        return levels;
    }

    FakeCamera camera;
    FakeCamera other;
    Adder first;
    Adder second;
    std::array<LiveSink, 2> sinks;
    std::mutex mutex;
    std::string heard;
    LiveSession session{[] { return std::make_unique<LiveRig::FlatHost>(); }, {}, [] {}};
};

TEST_F(Switching, AFadeGoesFromResultToResultAndNeverThroughTheInput) {
    session.load(second.by(200), outcome("chain"), {.fade = 1000});
    ASSERT_EVENTUALLY(has_heard("chain: "));
    // Both chains go on following the camera.
    camera.level = 20;
    ASSERT_EVENTUALLY(sinks[0].level >= 120 && sinks[0].level < 130);
    session.load(first.by(160), outcome("again"), {.fade = 0.5});
    ASSERT_EVENTUALLY(sinks[0].level == 180);
    session.finish();
    std::vector<int> levels;
    for (const Frame& frame : sinks[0].frames) levels.push_back(color_at(frame, 8, 8).r);
    EXPECT_GE(std::ranges::min(levels), 120);
    const auto rising = std::ranges::min_element(levels);
    EXPECT_TRUE(std::is_sorted(rising, levels.end()));
    EXPECT_TRUE(std::any_of(rising, levels.end(), [](int level) { return level > 125 && level < 175; }));
}

TEST_F(Switching, AFadeThatComesRightAfterAnotherBeginsFromWhatIsShown) {
    session.load(second.by(200), outcome("chain"), {.fade = 1000});
    while (!has_heard("chain: ")) std::this_thread::yield();
    session.load(first.by(160), outcome("again"), {.fade = 0.2});
    ASSERT_EVENTUALLY(sinks[0].level == 210);
    EXPECT_THAT(finish(0), testing::Each(testing::Le(210)));
}

TEST_F(Switching, AFadeEndsThoughTheOldChainFails) {
    first.broken = true;
    session.load(second.by(200), outcome("chain"), {.fade = 0.2});
    ASSERT_EVENTUALLY(sinks[0].level == 250);
}

TEST_F(Switching, ASlowSwitchGoesBlackUntilTheNewChainHasDrawn) {
    second.rendering.shut = true;
    load(second.by(20));
    ASSERT_EVENTUALLY(sinks[0].level == 0);
    EXPECT_EQ(color_at(session.status().output, 8, 8).r, 0);
    second.rendering.shut = false;
    ASSERT_EVENTUALLY(sinks[0].level == 70);
    EXPECT_THAT(finish(0), testing::ElementsAre(150, 0, 70));
}

TEST_F(Switching, TheOldChainComesBackIfASlowSwitchIsRefused) {
    second.making.shut = true;
    load(second.by(13));
    ASSERT_EVENTUALLY(sinks[0].level == 0);
    second.making.shut = false;
    ASSERT_EVENTUALLY(sinks[0].level == 150);
}

TEST_F(Switching, AChainThatHangsInItsFirstFrameGivesWayToTheNext) {
    second.rendering.shut = true;
    load(second.by(20));
    ASSERT_EVENTUALLY(second.rendering.arrivals > 0);
    load(first.by(110));
    ASSERT_EVENTUALLY(sinks[0].level == 160);
}

TEST_F(Switching, AValueGetsPastTheRenderThatTheOldOneHangs) {
    first.hangs_at = 100;
    ASSERT_EVENTUALLY(first.hanging.arrivals > 0);
    load(first.by(110));
    ASSERT_EVENTUALLY(sinks[0].level == 160);
}

TEST_F(Switching, AValueChangesWithoutTheEffectBeingMadeAgain) {
    const int made = first.making.arrivals;
    load(first.by(110));
    ASSERT_EVENTUALLY(sinks[0].level == 160);
    EXPECT_EQ(first.making.arrivals, made);
}

TEST_F(Switching, ARefusedChainChangesNothing) {
    for (const Adder* adder : {&first, &second}) {
        load(adder->by(13));
        ASSERT_EVENTUALLY(has_heard("chain: 13 is unlucky"));
        ASSERT_TRUE(goes_on(0));
        const std::scoped_lock lock(mutex);
        heard.clear();
    }
    EXPECT_THAT(finish(0), testing::ElementsAre(150));
}

TEST_F(Switching, AnEffectThatHangsStopsNoOutputAndCanBeReplaced) {
    first.rendering.shut = true;
    ASSERT_TRUE(goes_on(0));
    ASSERT_EVENTUALLY(session.status().outputs.contains("0"));
    load(second.by(20));
    ASSERT_EVENTUALLY(sinks[0].level == 70);
    EXPECT_GT(session.status().dropped, 0);
}

TEST_F(Switching, TheInputNeverStandsInForAFailedEffect) {
    first.broken = true;
    ASSERT_EVENTUALLY(session.status().fault == "the effect broke");
    ASSERT_TRUE(goes_on(0));
    load(first.by(110));
    ASSERT_EVENTUALLY(sinks[0].level == 0);
    first.broken = false;
    ASSERT_EVENTUALLY(sinks[0].level == 160 && session.status().fault.empty());
    EXPECT_THAT(finish(0), testing::ElementsAre(150, 0, 160));
}

TEST_F(Switching, ASourceGoesOnUntilAnotherHasGivenAFrame) {
    other.unplugged = true;
    switch_to(other);
    ASSERT_EVENTUALLY(has_heard("source: the camera is unplugged"));
    other.unplugged = false;
    other.stalled = true;
    other.level = 80;
    other.width = 32;
    switch_to(other);
    ASSERT_EVENTUALLY(other.open == 1);
    camera.level = 51;
    ASSERT_EVENTUALLY(sinks[0].level == 151);
    other.stalled = false;
    ASSERT_EVENTUALLY(sinks[0].level == 180 && camera.open == 0);
    finish(0);
    EXPECT_EQ(sinks[0].frames.back().format.size, (Size{16, 16}));
}

TEST_F(Switching, ASourceThatNeverAnswersIsGivenUpForTheNext) {
    other.stalled = true;
    switch_to(other);
    ASSERT_EVENTUALLY(other.open == 1);
    switch_to(camera);
    ASSERT_EVENTUALLY(other.open == 0 && session.status().scene == 2);
}

TEST_F(Switching, ALostSourceIsShownAsWaitingUntilItIsBack) {
    camera.unplugged = true;
    ASSERT_EVENTUALLY(session.status().waiting);
    camera.unplugged = false;
    ASSERT_EVENTUALLY(!session.status().waiting);
}

TEST_F(Switching, APauseClosesTheCameraAndRendersOnlyChanges) {
    session.pause(true);
    ASSERT_EVENTUALLY(camera.open == 0);
    load(first.by(110));
    ASSERT_EVENTUALLY(sinks[0].level == 160);
    ASSERT_TRUE(goes_on(0));
    const int renders = first.rendering.arrivals;
    ASSERT_TRUE(goes_on(0));
    EXPECT_EQ(first.rendering.arrivals, renders);
    camera.level = 60;
    session.pause(false);
    ASSERT_EVENTUALLY(sinks[0].level == 170);
}

TEST_F(Switching, OutputsComeAndGoAndFailAlone) {
    ASSERT_TRUE(goes_on(0));
    start(1);
    ASSERT_TRUE(goes_on(1));
    sinks[0].broken = true;
    ASSERT_EVENTUALLY(has_heard("0: the sink broke"));
    ASSERT_TRUE(goes_on(1));
    finish(1);
    EXPECT_TRUE(sinks[1].committed);
    EXPECT_EQ(sinks[1].frames.front().pts, Ticks());
    EXPECT_EQ(std::ranges::adjacent_find(sinks[1].frames, std::greater_equal(), &Frame::pts),
              sinks[1].frames.end());
}

TEST(StatsMeter, ReadsTheLastSpanAndNotTheWholeRun) {
    using namespace std::chrono_literals;
    StatsMeter meter;
    double total = 0;
    std::int64_t frames = 0;
    Clock::time_point now;
    for (const auto& [step, milliseconds] : {std::pair(20ms, 3.0), std::pair(100ms, 80.0)}) {
        for (int i = 0; i < 50; ++i) {
            now += step;
            total += milliseconds;
            ++frames;
            meter.rendered(now - step / 2, now,
                           {{"blur", Device::gl, total / static_cast<double>(frames), frames, 7}});
        }
        EXPECT_DOUBLE_EQ(meter.stats().fps, 1000.0 / step.count());
        EXPECT_DOUBLE_EQ(meter.stats().latency_ms, step.count() / 2.0);
        EXPECT_NEAR(meter.stats().effects.at(7).milliseconds, milliseconds, 1e-9);
    }
}

}  // namespace
}  // namespace gobo::test

// An exception that crosses a future is freed by whichever thread lets go last. libstdc++ counts those owners
// in code that ThreadSanitizer cannot see, so it takes that for a race with the thread that read the message.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" const char* __tsan_default_suppressions() {
    return "race:std::__exception_ptr::exception_ptr::_M_release\n";
}
