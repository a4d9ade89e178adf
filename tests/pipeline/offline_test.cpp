#include "offline_render.hpp"

#include <future>

#include "basic_host.hpp"
#include "chains.hpp"
#include "checks.hpp"
#include "fail.hpp"
#include "random_frames.hpp"

namespace gobo::test {
namespace {

using Hook = std::function<void(int index)>;

class FakeSource final : public Source {
public:
    const StreamInfo& info() const override { return stream; }
    std::string describe() const override { return "fake"; }

    std::optional<Item> read() override {
        if (std::exchange(audio_due_, false)) return AudioChunk();
        if (given == frames) return std::nullopt;
        before(given);
        Dice dice(given);
        Frame frame = random_scene(dice, stream.format, given);
        frame.pts = stream.rate.time_of(given++);
        audio_due_ = true;
        return frame;
    }

    StreamInfo stream{.format = {.size = {16, 16}}};
    int frames = 40;
    std::atomic<int> given = 0;
    Hook before = [](int) {};

private:
    bool audio_due_ = false;
};

class FakeSink final : public Sink {
public:
    std::optional<std::int64_t> frame_limit() const override { return limit; }
    Size preferred_size(Size own, std::optional<Size> /*cell*/) const override { return size ? size() : own; }
    void open(const StreamInfo& /*info*/) override {}
    std::string describe() const override { return "fake"; }
    void write(const Frame& frame) override {
        before(static_cast<int>(frames.size()));
        frames.push_back(frame);
    }
    void write_audio(const AudioChunk& /*sound*/) override { ++chunks; }
    void finish() override { before(-1); }
    void commit() override { committed = true; }
    std::string commit_partial() override { return "partial"; }

    std::optional<std::int64_t> limit;
    std::function<Size()> size;
    Hook before = [](int) {};
    std::vector<Frame> frames;
    int chunks = 0;
    bool committed = false;
};

class Spy final : public Effect {
public:
    explicit Spy(std::function<void(const FrameContext&)> report) : report_(std::move(report)) {}
    void configure(const Values& /*values*/) override {}
    Frame render(const Frame& input, const FrameContext& frame_context, Needs /*needs*/) override {
        report_(frame_context);
        return input;
    }

private:
    std::function<void(const FrameContext&)> report_;
};

struct ScalingHost : BasicHost {
    Conversion conversion(const FrameFormat& /*from*/, const FrameFormat& to) override {
        return [to](const Frame&) { return flat(to, {}); };
    }
};

Hook failing_at(int when) {
    return [when](int index) {
        if (index == when) fail("it broke");
    };
}

/// A source, a spy for an effect, and two sinks.
struct Rig {
    Rig() {
        for (int i = 0; i < 2; ++i) sinks.push_back(std::make_unique<FakeSink>());
    }

    FakeSink& sink(int index) { return static_cast<FakeSink&>(*sinks[index]); }

    RunStats run(const std::vector<EffectRequest>& effects = {{"spy"}}, int threads = 1) {
        const auto make_spy = [&](const Services&) { return std::make_unique<Spy>(on_render); };
        ChainSpec chain;
        for (const EffectRequest& effect : effects)
            chain.push_back(effect.name == "spy" ? chain_of({.name = "spy", .make_cpu = make_spy})[0]
                                                 : EffectSpec(effect));
        Renderer renderer(chain, {.threads = threads}, host);
        return render_offline(source, renderer, sinks, host, stop, {.seed = 77});
    }

    ScalingHost host;
    FakeSource source;
    std::vector<std::unique_ptr<Sink>> sinks;
    std::function<void(const FrameContext&)> on_render = [](const FrameContext&) {};
    StopFlag stop = false;
};

TEST(Pipeline, EverySinkGetsEveryFrameInOrderWithTheSound) {
    Rig rig;
    const RunStats stats = rig.run();
    for (const int i : {0, 1}) {
        ASSERT_EQ(rig.sink(i).frames.size(), 40);
        for (int n = 0; n < 40; ++n) EXPECT_EQ(rig.sink(i).frames[n].pts, Rate().time_of(n));
        EXPECT_EQ(rig.sink(i).chunks, 40);
        EXPECT_TRUE(rig.sink(i).committed);
    }
    EXPECT_EQ(stats.frames_in, 40);
    EXPECT_EQ(stats.frames_out, 40);
    EXPECT_EQ(stats.dropped, 0);
}

// The sink is held on its first frame until both other stages are ahead of it, which one thread could not do.
TEST(Pipeline, TheStagesOverlapAndASlowSinkHoldsTheSourceBack) {
    Rig rig;
    std::promise<void> rendered;
    std::promise<void> read;
    rig.on_render = [&](const FrameContext& frame_context) {
        frame_context.index == 2 ? rendered.set_value() : void();
    };
    rig.source.before = [&](int index) { index == 4 ? read.set_value() : void(); };
    int furthest_ahead = 0;
    rig.sink(0).before = [&](int index) {
        if (index == 0) {
            rendered.get_future().wait();
            read.get_future().wait();
        }
        if (index >= 0) furthest_ahead = std::max(furthest_ahead, rig.source.given - index);
    };
    rig.run();
    EXPECT_GE(furthest_ahead, 4);
    EXPECT_LE(furthest_ahead, 7);
}

TEST(Pipeline, TheMomentCountsFromTheStartOfTheInput) {
    Rig rig;
    rig.source.stream.offset = std::chrono::seconds(2);
    std::vector<FrameContext> moments;
    rig.on_render = [&](const FrameContext& frame_context) { moments.push_back(frame_context); };
    rig.run();
    EXPECT_EQ(moments[3].index, 63);
    EXPECT_EQ(moments[3].pts, Rate().time_of(63));
    EXPECT_EQ(moments[3].dt, Rate().time_of(1));
    EXPECT_EQ(moments[3].seed, 77);
}

TEST(Pipeline, AnErrorAnywhereEndsTheRunAndCommitsNothing) {
    const std::vector<std::function<void(Rig&)>> faults{
        [](Rig& rig) { rig.source.before = failing_at(20); },
        [](Rig& rig) {
            rig.on_render = [](const FrameContext& frame_context) {
                failing_at(20)(static_cast<int>(frame_context.index));
            };
        },
        [](Rig& rig) { rig.sink(1).before = failing_at(0); },
        [](Rig& rig) { rig.sink(1).before = failing_at(-1); }};
    for (const auto& fault : faults) {
        Rig rig;
        fault(rig);
        EXPECT_REFUSED(rig.run(), Error, "it broke");
        EXPECT_FALSE(rig.sink(0).committed || rig.sink(1).committed);
    }
}

TEST(Pipeline, StoppingFinishesAllThatWasRead) {
    Rig rig;
    rig.source.before = [&](int index) { rig.stop = index == 9; };
    rig.sink(1).limit = 1;
    EXPECT_THAT(rig.run().partial_files, testing::ElementsAre("partial", ""));
    EXPECT_EQ(rig.sink(0).frames.size(), 10);
    EXPECT_FALSE(rig.sink(0).committed);
    EXPECT_TRUE(rig.sink(1).committed);

    Rig early;
    early.stop = true;
    EXPECT_REFUSED(early.run(), Error, "before the first frame");
    EXPECT_FALSE(early.sink(0).committed);
}

TEST(Pipeline, ReadsNoMoreThanItsSinksTake) {
    Rig rig;
    rig.sink(0).limit = 1;
    rig.sink(1).limit = 3;
    EXPECT_EQ(rig.run().frames_in, 3);
    EXPECT_EQ(rig.sink(0).frames.size(), 1);
    EXPECT_EQ(rig.sink(1).frames.size(), 3);
}

TEST(Pipeline, OnlyALoneSinkSizesTheChainAndMayChangeItsMind) {
    Rig two;
    two.sink(0).size = [] { return Size{8, 8}; };
    two.run();
    EXPECT_EQ(two.sink(0).frames[0].format.size, (Size{16, 16}));

    Rig one;
    one.sinks.pop_back();
    one.sink(0).size = [&] { return one.source.given < 20 ? Size{32, 8} : Size{8, 24}; };
    one.run({{"ascii"}});
    EXPECT_EQ(one.sink(0).frames.front().format.size, (Size{32, 8}));
    EXPECT_EQ(one.sink(0).frames.back().format.size, (Size{8, 24}));
}

TEST(Pipeline, ThePictureDoesNotDependOnTheThreadCount) {
    std::array<Rig, 2> rigs;
    for (const int i : {0, 1}) {
        rigs[i].source.stream.format = {.size = {640, 496}, .layout = Layout::yuv420};
        rigs[i].source.frames = 3;
        rigs[i].run({{"edges"}, {"sobel"}, {"ascii"}}, 1 + 2 * i);
    }
    for (int n = 0; n < 3; ++n)
        EXPECT_EQ(max_difference(rigs[0].sink(0).frames[n], rigs[1].sink(0).frames[n]), 0);
}

TEST(Histogram, PercentilesAreWithinOnePerCent) {
    Histogram histogram;
    EXPECT_EQ(histogram.percentile(0.5), 0);
    for (int ms = 1; ms <= 1000; ++ms) histogram.add(std::chrono::milliseconds(ms));
    EXPECT_NEAR(histogram.percentile(0.5), 500, 5);
    EXPECT_NEAR(histogram.percentile(0.99), 990, 10);
}

}  // namespace
}  // namespace gobo::test
