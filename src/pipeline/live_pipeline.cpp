#include <algorithm>
#include <deque>

#include "fail.hpp"
#include "intake.hpp"
#include "live_outlet.hpp"
#include "pipeline.hpp"
#include "routing.hpp"

namespace gobo {
namespace {

/// Browsers let go of a camera and take it again while a call is being set up.
constexpr std::chrono::seconds linger{1};

std::string message_of(const std::exception_ptr& error) {
    try {
        std::rethrow_exception(error);
    } catch (const std::exception& caught) {
        return caught.what();
    }
}

class LiveRun {
public:
    LiveRun(const Input& input, Chain& chain, std::span<const std::unique_ptr<Sink>> sinks, Host& host,
            StopFlag& stop, const RunOptions& options, const LiveOptions& live)
        : chain_(chain),
          sinks_(sinks),
          stop_(stop),
          options_(options),
          live_(live),
          intake_(input, host, stop, live.warn),
          router_(sinks, options, host),
          rate_(live.rate.value_or(intake_.info().rate)),
          effort_(rate_, chain.threads().size()) {
        StreamInfo info = intake_.info();
        info.format = chain.output_format(info.format);
        info.rate = rate_;
        info.live = true;
        info.still = false;
        info.sound_is_spliced |= input.comes_back;
        format_ = info.format;
        for (const auto& sink : sinks) sink->open(info);
        router_.explain(intake_.describe() + ", live", intake_.info().format, chain);
        for (const auto& sink : sinks) {
            if (live.on_demand && !sink->poll().reading) {
                live.warn(
                    fmt::format("--on-demand keeps the input open: it cannot be told whether anyone reads {}",
                                sink->describe()));
            }
            running_.push_back(&outlets_.emplace_back(*sink, format_, host));
        }
    }

    RunStats execute() {
        try {
            while (!stop_ && step()) {
            }
            if (stats_.frames_out == 0 && stop_) fail("stopped before the first frame; nothing was written");
        } catch (...) {
            stats_.failure = std::current_exception();
        }
        if (cadence_)
            stats_.seconds = std::chrono::duration<double>(Clock::now() - cadence_->epoch()).count();
        intake_.want(false);
        for (LiveOutlet& outlet : outlets_) outlet.close();
        stop_ = true;
        for (LiveOutlet& outlet : outlets_) {
            outlet.join();
            outlet.add_to(stats_);
            if (!stats_.failure) stats_.failure = outlet.status().error;
        }
        intake_.close();
        const Intake::Counts counts = intake_.counts();
        stats_.frames_in = counts.frames;
        stats_.dropped += counts.dropped;
        stats_.reconnects = counts.reconnects;
        stats_.effects = chain_.times();
        return stats_;
    }

private:
    /// Waits for the next thing to do, and does it. False once the run is over.
    bool step() {
        if (!survey_outputs()) return false;
        const bool awake = follow_demand();
        Clock::time_point deadline = Clock::now() + (awake ? nap : 2 * nap);
        if (awake && cadence_) deadline = std::min(deadline, cadence_->repeat_time());
        Intake::Delivery delivery = intake_.take(deadline);
        if (options_.steer && options_.steer(chain_)) last_good_.reset();

        std::optional<std::int64_t> slot;
        if (delivery.picture) {
            if (!cadence_) cadence_.emplace(rate_, delivery.picture->due);
            // Leaving frames out is what a lower --fps asks for.
            if (unshown_since_ && intake_.info().rate.fps() < 1.05 * rate_.fps()) ++stats_.dropped;
            held_ = std::move(delivery.picture->frame);
            unshown_since_ = delivery.picture->due;
            slot = cadence_->place(delivery.picture->due);
        }
        if (!cadence_) return !delivery.end;
        for (const auto& [sound, origin] : delivery.sound) {
            send(Sound{sound.packet, sound.shift + from_clock(origin - cadence_->epoch())}, {});
        }
        const Clock::time_point now = Clock::now();
        if (!slot && now >= cadence_->repeat_time()) slot = cadence_->repeat(now);
        if (!slot) return true;

        const Ticks middle = (rate_.time_of(*slot) + rate_.time_of(*slot + 1)) / 2;
        if (live_.duration && middle > *live_.duration) return false;
        if (!unshown_since_ && delivery.end && cadence_->epoch() + to_clock(middle) > *delivery.end)
            return false;
        if (awake) show(*slot);
        return stats_.frames_out != live_.frames;
    }

    /// False if none is left.
    bool survey_outputs() {
        is_read_ = false;
        std::vector<std::string> news;
        std::erase_if(running_, [&](LiveOutlet* outlet) {
            const auto [audience, ended, error, dropped] = outlet->status();
            if (error) news.push_back(message_of(error));
            if (ended && audience.left) news.emplace_back("the window is closed");
            if (!ended && audience.reading.value_or(true)) is_read_ = true;
            if (audience.pointer) pointer_ = audience.pointer;
            return ended;
        });
        if (running_.empty()) return false;
        for (const std::string& line : news) live_.warn(line + "; the other outputs go on");
        return true;
    }

    /// Whether frames are wanted.
    bool follow_demand() {
        const Clock::time_point now = Clock::now();
        if (is_read_ || !live_.on_demand) wanted_until_ = now + linger;
        const bool wanted = now < wanted_until_;
        intake_.want(wanted);
        if (std::exchange(was_wanted_, wanted) && !wanted) {
            // Whoever comes next must not see what the last reader saw.
            held_ = black(intake_.info().format);
            unshown_since_.reset();
            last_good_.reset();
            if (!cadence_) cadence_.emplace(rate_, now);
            show(cadence_->repeat(now));
        }
        return wanted;
    }

    void show(std::int64_t slot) {
        const Ticks pts = rate_.time_of(slot);
        Frame frame = render({.pts = intake_.info().offset + pts,
                              .dt = pts - std::exchange(last_pts_, pts),
                              .index = rate_.frame_at(intake_.info().offset) + stats_.frames_out,
                              .seed = options_.seed,
                              .pointer = pointer_});
        frame.pts = pts;
        frame.duration = rate_.time_of(slot + 1) - pts;
        if (frame.texture) {
            for (const auto& sink : sinks_) sink->write_texture(frame);
            frame.texture.reset();
        }
        stats_.repeated += unshown_since_ ? 0 : 1;
        send(frame, std::exchange(unshown_since_, std::nullopt));
        ++stats_.frames_out;
        if (options_.progress) {
            options_.progress(
                {stats_.frames_out, pts + frame.duration,
                 live_.duration || intake_.info().still ? live_.duration : intake_.info().duration});
        }
    }

    /// People use effects to hide their faces, so the input never stands in for a failed render. Nor does
    /// a picture from before the chain was last changed.
    Frame render(const Moment& moment) {
        try {
            const Needs needs = router_.needs(stats_.frames_out, chain_);
            chain_.threads().share(effort_.is_shared());
            const Clock::time_point began = Clock::now();
            last_good_ = chain_.start(router_.fit(held_, chain_.cell_size()), moment, needs)();
            effort_.rendered_in(Clock::now() - began);
            if (std::exchange(failing_, false)) live_.warn("the effects work again");
        } catch (const std::exception& error) {
            if (stats_.frames_out == 0) throw;
            if (!std::exchange(failing_, true)) {
                live_.warn(fmt::format("an effect has failed: {}; the outputs show {} until it works again",
                                       error.what(), last_good_ ? "the last picture" : "black"));
            }
            if (!last_good_) last_good_ = black(format_);
        }
        return *last_good_;
    }

    void send(const Item& item, std::optional<Clock::time_point> arrived) {
        for (LiveOutlet* outlet : running_) outlet->send(item, arrived);
    }

    static Frame black(const FrameFormat& format) {
        Frame frame = FramePool().make(format);
        fill_black(frame);
        return frame;
    }

    Chain& chain_;
    std::span<const std::unique_ptr<Sink>> sinks_;
    StopFlag& stop_;
    const RunOptions& options_;
    const LiveOptions& live_;
    Intake intake_;
    Router router_;
    const Rate rate_;
    Effort effort_;
    FrameFormat format_;
    std::deque<LiveOutlet> outlets_;
    std::vector<LiveOutlet*> running_;

    bool is_read_ = false;
    bool was_wanted_ = true;
    Clock::time_point wanted_until_;
    std::optional<Pointer> pointer_;

    std::optional<Cadence> cadence_;
    /// The newest input, and when it came if it has not gone out yet. A repeat is rendered again, so that
    /// changes to the chain show while the source stands still.
    Frame held_;
    std::optional<Clock::time_point> unshown_since_;
    Ticks last_pts_{};
    std::optional<Frame> last_good_;
    bool failing_ = false;
    RunStats stats_;
};

}  // namespace

RunStats run_live(const Input& input, Chain& chain, std::span<const std::unique_ptr<Sink>> sinks, Host& host,
                  StopFlag& stop, const RunOptions& options, const LiveOptions& live) {
    return LiveRun(input, chain, sinks, host, stop, options, live).execute();
}

}  // namespace gobo
