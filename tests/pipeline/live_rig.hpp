#pragma once

#include <future>
#include <mutex>

#include "basic_host.hpp"
#include "chains.hpp"
#include "clock.hpp"
#include "fail.hpp"
#include "frames.hpp"
#include "live_run.hpp"

namespace gobo::test {

/// A camera that the test can stall, unplug and resize. Its pictures are grey.
struct FakeCamera {
    class Open final : public Source {
    public:
        Open(FakeCamera& camera, const StopFlag& stop) : camera_(camera), stop_(stop) { ++camera_.open; }
        ~Open() override { --camera_.open; }

        const StreamInfo& info() const override { return info_; }
        std::string describe() const override { return "fake"; }

        std::optional<Item> read() override {
            do {
                std::this_thread::sleep_for(std::chrono::milliseconds(10));
                if (stop_) return std::nullopt;
                if (camera_.unplugged) fail("the camera is unplugged");
            } while (camera_.stalled);
            ++camera_.given;
            const std::uint8_t grey = camera_.level;
            return flat({.size = {camera_.width, 16}}, {grey, grey, grey});
        }

    private:
        FakeCamera& camera_;
        const StopFlag& stop_;
        StreamInfo info_{.format = {.size = {16, 16}}, .rate = {100}};
    };

    Input input() {
        return {"the camera", Timing::immediate, true, [this](const StopFlag& stop) {
                    if (unplugged) fail("the camera is unplugged");
                    return std::make_unique<Open>(*this, stop);
                }};
    }

    std::atomic<bool> stalled = false;
    std::atomic<bool> unplugged = false;
    std::atomic<std::uint8_t> level = 50;
    std::atomic<int> width = 16;
    std::atomic<int> open = 0;
    std::atomic<int> given = 0;
};

class LiveSink final : public Sink {
public:
    int backlog() const override { return 1; }
    void open(const StreamInfo& /*info*/) override {}
    std::string describe() const override { return "fake"; }
    SinkStatus poll() override {
        return {.reading = reading.load(), .left = left, .pointer = Pointer{0.25, 0.75, true}};
    }
    void commit() override { committed = true; }

    void write(const Frame& frame) override {
        while (blocked) std::this_thread::sleep_for(std::chrono::milliseconds(1));
        if (broken) fail("the sink broke");
        frames.push_back(frame);
        level = color_at(frame, 8, 8).r;
        ++count;
    }

    std::atomic<bool> blocked = false;
    std::atomic<bool> broken = false;
    std::atomic<bool> reading = true;
    std::atomic<bool> left = false;
    std::atomic<int> level = -1;
    std::atomic<int> count = 0;
    // These are for after the run.
    std::vector<Frame> frames;
    bool committed = false;
};

/// A camera, an effect that adds 100 to its level, and two sinks, running on a thread of their own.
struct LiveRig {
    class Lift final : public Effect {
    public:
        explicit Lift(LiveRig& rig) : rig_(rig) {}
        void configure(const Values& /*values*/) override {}

        Frame render(const Frame& input, const FrameContext& frame_context, Needs /*needs*/) override {
            ++rig_.renders;
            while (rig_.effect_blocked) std::this_thread::sleep_for(std::chrono::milliseconds(1));
            if (rig_.effect_broken) fail("the effect broke");
            rig_.pointer = frame_context.pointer;
            const auto level = static_cast<std::uint8_t>(color_at(input, 8, 8).r + 100);
            return flat(input.format, {level, level, level});
        }

    private:
        LiveRig& rig_;
    };

    struct FlatHost : BasicHost {
        Conversion conversion(const FrameFormat& /*from*/, const FrameFormat& to) override {
            return [to](const Frame& frame) { return flat(to, color_at(frame, 0, 0)); };
        }
    };

    LiveRig() {
        for (int i = 0; i < 2; ++i) sinks.push_back(std::make_unique<LiveSink>());
    }

    ~LiveRig() {
        stop = true;
        effect_blocked = false;
        for (int i = 0; i < 2; ++i) sink(i).blocked = false;
    }

    LiveSink& sink(int index) { return static_cast<LiveSink&>(*sinks[index]); }

    void start(LiveOptions live = {}) {
        live.warn = [this](const std::string& line) {
            const std::scoped_lock lock(mutex);
            warnings += line + "\n";
        };
        const auto make = [this](const Services&) { return std::make_unique<Lift>(*this); };
        control.emplace(std::nullopt, chain_of({.name = "lift", .make_cpu = make}));
        result = std::async(std::launch::async, [this, live] {
            return LiveRun(*control, [] { return std::make_unique<FlatHost>(); }, {})
                .run(camera.input(), sinks, host, stop, {}, live);
        });
    }

    RunStats finish() {
        stop = true;
        return result.get();
    }

    std::string said() {
        const std::scoped_lock lock(mutex);
        return warnings;
    }

    FlatHost host;
    FakeCamera camera;
    std::vector<std::unique_ptr<Sink>> sinks;
    std::atomic<bool> effect_broken = false;
    std::atomic<bool> effect_blocked = false;
    std::atomic<int> renders = 0;
    std::optional<ChainControl> control;
    std::optional<Pointer> pointer;
    StopFlag stop = false;
    std::mutex mutex;
    std::string warnings;
    std::future<RunStats> result;
};

}  // namespace gobo::test
