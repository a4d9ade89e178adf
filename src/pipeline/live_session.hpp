#pragma once

#include "double_buffered_renderer.hpp"
#include "frame_clock.hpp"
#include "live_audio.hpp"
#include "output_manager.hpp"
#include "pending_changes.hpp"
#include "run_options.hpp"
#include "source_switcher.hpp"
#include "stats_meter.hpp"
#include "task_queue.hpp"

namespace gobo {

/// What a session is showing, and how it is doing.
struct SessionStatus {
    /// Counts the pictures. At 0 there is none yet.
    std::int64_t serial = 0;
    Frame input;
    Frame output;
    /// The input's place in its source.
    Ticks time{};
    /// What the picture's modulators were given.
    ModulatorInputs modulation;
    /// Counts the sources, and the seeks, that have reached the picture.
    std::int64_t scene = 0;
    Rate rate;
    bool still = false;
    /// The source has been lost, and may come back.
    bool waiting = false;
    /// Why the effects fail, while they do.
    std::string fault;
    LiveStats stats;
    std::int64_t dropped = 0;
    std::map<std::string, OutputState> outputs;
};

struct LiveOptions {
    /// The outputs' rate, if not the source's.
    std::optional<Rate> rate;
    std::optional<Ticks> duration;
    std::optional<std::int64_t> frames;
    /// Keep the source closed while no sink is being read.
    bool on_demand = false;
    Warn warn = [](const std::string&) {};
    Warn inform = [](const std::string&) {};
    /// Is told of the keys that are pressed in a window.
    std::function<void(SinkStatus::KeyPress)> pressed;
};

/// A source and sinks that are open already, and begin together. It ends when `stop` is set, a recording or a
/// limit runs out, or no sink is left.
struct FixedRun {
    std::shared_ptr<SourceReader> reader;
    Timing timing;
    Sinks sinks;
    /// What the sinks were opened for.
    StreamInfo info;
    /// Is given the sink's index too.
    std::function<void(std::size_t, const OutputState&)> sink_ended;
    /// Is called at the end, before the sinks are finished.
    std::function<void()> ended;
    const StopFlag* stop;
    RunOptions options;
    LiveOptions live;
};

/// Renders in real time, for gobo run and the studio. Its source, chain and outputs can each be changed while
/// the others go on. The newest frame wins, and the outputs keep their size and rate through a pause, a lost
/// source, a slow effect or another output's failure. With nothing to do, it sleeps.
///
/// One thread may call it, and only inspect() and finish() wait. Callbacks come on threads of its own.
class LiveSession {
public:
    struct LoadOptions {
        /// Make the effects again, even if only values differ.
        bool rebuild;
        /// A still or paused picture is drawn as an export would draw it, whatever values were tried before.
        bool reset_still;
        /// Seconds for which the old chain's result dissolves into the new one's.
        double fade;
    };

    /// `changed` is called when status() has news.
    LiveSession(const HostMaker& make_host, const RendererOptions& options, std::function<void()> changed);
    ~LiveSession() { finish(); }

    /// `done` is not called if a later load overtakes this one. PendingChanges says what is shown meanwhile.
    void load(ChainSpec chain, Done done, LoadOptions options = {});
    void cancel_load() { renderer_.cancel_load(); }
    /// Once a chain has been accepted.
    void inspect(const std::function<void(const Renderer&)>& work) { renderer_.inspect(work); }

    void start(FixedRun run);
    void switch_source(SourceRequest request);
    void set_second_inputs(SecondInputs inputs);
    /// Null goes back to the source's own sound.
    void set_audio(std::shared_ptr<AudioInput> audio);
    void set_controllers(std::shared_ptr<const Controllers> controllers);
    void pause(bool paused);
    void point(std::optional<Pointer> pointer);
    void start_output(const std::string& name, SinkMaker make, OutputManager::Ended ended);
    void stop_output(const std::string& name);

    SessionStatus status();

    /// Finishes the outputs. The result lacks what the source has counted.
    RunStats finish();

private:
    struct Rendering {
        std::future<DoubleBufferedRenderer::Result> result;
        Frame input;
        ModulatorInputs modulation;
        std::int64_t scene;
        /// When its input was due, unless that has been rendered before.
        std::optional<Clock::time_point> due;
    };

    // These, and all below `pointer_`, belong to the thread that keeps the time.
    void run();
    void run_commands();
    void chain_changed(std::int64_t number, const std::optional<Frame>& first, bool reset_still);
    std::optional<Clock::time_point> next_slot_time() const;
    void step();
    void update_outputs();
    void follow_demand();
    std::optional<std::int64_t> accept(SourceSwitcher::Delivery& delivery);
    bool is_past_end(std::int64_t slot, std::optional<Clock::time_point> source_end) const;
    void fill(std::int64_t slot);
    void send_audio(std::int64_t slot);
    bool await_first_picture();
    void begin_render(std::int64_t slot);
    void collect();
    void fail_closed(const std::exception_ptr& error, const FrameFormat& format);
    bool go_black_if_overdue();
    void send(std::int64_t slot);
    void end(const std::exception_ptr& error = nullptr);
    void publish();

    std::function<void()> changed_;
    Wakeup posted_;
    TaskQueue commands_{[this] { posted_.notify(); }};
    std::mutex mutex_;
    SessionStatus published_;
    /// Of the latest load: its number, and the ids of the effects that are on.
    std::int64_t loads_ = 0;
    std::vector<int> enabled_ids_;
    std::optional<Pointer> pointer_;

    std::optional<FixedRun> run_;
    SecondInputs second_inputs_;
    std::optional<LiveAudio> audio_;
    std::shared_ptr<const Controllers> controllers_;
    std::optional<SinkStatus::KeyPress> last_key_;
    bool ended_ = false;
    bool paused_ = false;
    /// Whether the source is closed for want of a reader, and when it is next to be.
    bool idle_ = false;
    Clock::time_point wanted_until_;

    const int threads_;
    Rate rate_;
    std::optional<FramePacer> pacer_;
    std::optional<ThreadingPolicy> threading_;
    std::optional<std::int64_t> last_slot_;

    /// The newest input, its time, and when it was due if no render of it has begun.
    Frame input_;
    Ticks time_{};
    std::optional<Clock::time_point> unrendered_since_;
    std::int64_t scene_ = 0;
    std::vector<SourceReader::TimedAudio> unsent_audio_;

    bool has_chain_ = false;
    PendingChanges changes_;
    /// Whether a render would now give another picture.
    bool stale_ = false;
    bool reset_memory_ = false;
    FrameClock clock_;
    std::optional<Rendering> rendering_;
    /// What the outputs get, and when its input was due if it has not gone out yet.
    std::optional<Frame> picture_;
    std::optional<Clock::time_point> unsent_since_;
    bool picture_is_of_chain_ = false;
    bool is_black_ = false;
    StatsMeter meter_;
    SessionStatus status_;
    RunStats stats_;

    std::unique_ptr<Host> host_;
    DoubleBufferedRenderer renderer_;
    SourceSwitcher sources_;
    OutputManager outputs_;
    std::thread thread_;
};

}  // namespace gobo
