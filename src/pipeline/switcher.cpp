#include "switcher.hpp"

namespace gobo {
namespace {

/// A slow source is repeated, so that changes show promptly.
Rate rate_for(Rate source) {
    if (source.fps() > 61) return {60};
    return source.fps() < 14 ? Rate{} : source;
}

}  // namespace

/// All but order(), point() and monitoring() belong to its thread, which keeps the time.
class Switcher::Run {
public:
    Run(const HostMaker& make_host, const ChainOptions& options, std::function<void()> changed)
        : changed_(std::move(changed)),
          threads_(options.threads),
          host_(make_host()),
          decks(make_host, options,
                [this](std::optional<Frame> first) {
                    order([this, first = std::move(first)] { chain_changed(first); });
                }),
          tuner(*host_),
          feeds(*host_),
          thread_([this] {
              while (!closed_) step();
          }) {}

    ~Run() {
        order([this] { closed_ = true; });
        thread_.join();
    }

    void order(std::function<void()> work) {
        const std::scoped_lock lock(mutex_);
        orders_.push_back(std::move(work));
        ordered_.notify_one();
    }

    Monitoring monitoring() {
        const std::scoped_lock lock(mutex_);
        return published_;
    }

    void pause(bool paused) {
        tuner.pause(paused);
        paused_ = paused;
        last_slot_.reset();
        gauge_.rest();
        publish();
    }

    /// It takes effect at once, since a chain that is loaded next must not see the old one.
    void point(std::optional<Pointer> pointer) {
        {
            const std::scoped_lock lock(mutex_);
            pointer_ = pointer;
        }
        order([this] { stale_ = true; });
    }

private:
    struct Rendering {
        std::future<Decks::Result> result;
        Frame input;
        Ticks time;
        std::int64_t scene;
        Clock::time_point due;
    };

    void chain_changed(const std::optional<Frame>& first) {
        stale_ = has_chain_ = true;
        picture_is_trusted_ = first.has_value();
        // A picture that stands still must not depend on the values that were tried before.
        afresh_ |= paused_ || tuner.info().still;
        if (!first) return;
        picture_ = first;
        rendering_.reset();
    }

    /// When the next slot is due, or nothing if nobody has a use for it.
    std::optional<Clock::time_point> next_slot_time() const {
        const bool wanted = !paused_ || !feeds.empty() || rendering_ || (stale_ && has_chain_);
        return cadence_ && wanted ? std::optional(cadence_->repeat_time()) : std::nullopt;
    }

    /// Sleeps unless the source will do the waiting, and then carries out the orders.
    void obey() {
        std::optional<Clock::time_point> wake = next_slot_time();
        if (tuner.is_opening() || (!cadence_ && !feeds.empty()))
            wake = std::min(wake.value_or(Clock::time_point::max()), Clock::now() + nap / 5);
        std::unique_lock lock(mutex_);
        const auto has_orders = [&] { return !orders_.empty(); };
        if (!tuner.is_playing())
            wake ? void(ordered_.wait_until(lock, *wake, has_orders)) : ordered_.wait(lock, has_orders);
        const std::vector<std::function<void()>> orders = std::exchange(orders_, {});
        lock.unlock();
        for (const auto& work : orders) work();
    }

    void step() {
        obey();
        tend_feeds();
        Tuner::Delivery delivery = tuner.take(next_slot_time().value_or(Clock::now() + nap));
        std::optional<std::int64_t> slot;
        if (delivery.picture) slot = admit(delivery);
        if (!cadence_) return;
        for (const auto& [sound, origin] : delivery.sound)
            feeds.send(Sound{sound.packet, sound.shift + from_clock(origin - cadence_->epoch())});
        if (const Clock::time_point now = Clock::now();
            !slot && now >= next_slot_time().value_or(Clock::time_point::max()))
            slot = cadence_->repeat(now);
        if (slot) fill(*slot);
    }

    void tend_feeds() {
        std::optional<StreamInfo> info;
        if (picture_) {
            info = {.format = picture_->format,
                    .rate = rate_,
                    .live = true,
                    .sound = tuner.info().sound,
                    .sound_is_spliced = true};
        }
        stale_ |= feeds.tend(info);
        // A length that has only grown comes with the next picture, or else once a second.
        auto states = feeds.states();
        for (auto& [name, state] : states)
            state.length = std::chrono::floor<std::chrono::seconds>(state.length);
        if (states == shown_.feeds) return;
        shown_.feeds = std::move(states);
        publish();
    }

    std::optional<std::int64_t> admit(Tuner::Delivery& delivery) {
        auto& [frame, due] = *delivery.picture;
        if (delivery.is_first) {
            if (feeds.empty() || !cadence_) {
                rate_ = rate_for(tuner.info().rate);
                cadence_.emplace(rate_, due);
                effort_.emplace(rate_, threads_);
            }
            ++scene_;
            afresh_ = true;
            last_slot_.reset();
            unshown_since_.reset();
            time_ = {};
        }
        // Leaving frames out is no fault when they come faster than the outputs take them.
        if (unshown_since_ && has_chain_ && tuner.info().rate.fps() < 1.05 * rate_.fps()) ++passed_over_;
        if (tuner.follows_timestamps()) time_ = tuner.info().offset + frame.pts;
        held_ = std::move(frame);
        unshown_since_ = due;
        stale_ = true;
        return cadence_->place(due);
    }

    /// Whatever is not rendered in time is stood in for by the last picture.
    void fill(std::int64_t slot) {
        const std::int64_t before = std::exchange(last_slot_, slot).value_or(slot);
        if (!paused_ && !tuner.follows_timestamps()) {
            time_ += rate_.time_of(slot) - rate_.time_of(before);
            stale_ = true;
        }
        if (rendering_ && is_ready(rendering_->result)) collect();
        if (stale_ && !rendering_) begin_render();
        if (rendering_ && rendering_->result.wait_until(cadence_->repeat_time()) == std::future_status::ready)
            collect();
        if (!picture_) return;
        picture_->pts = rate_.time_of(slot);
        picture_->duration = rate_.time_of(slot + 1) - picture_->pts;
        feeds.send(*picture_);
    }

    void begin_render() {
        moment_.dt = scene_ == shown_.scene ? std::max(time_ - moment_.pts, Ticks()) : Ticks();
        moment_.pts = time_;
        moment_.index = tuner.info().rate.frame_at(time_);
        std::unique_lock lock(mutex_);
        moment_.pointer = pointer_;
        auto result = decks.render({held_, moment_, feeds.begin_render(), effort_->is_shared(), afresh_});
        lock.unlock();
        if (!result.valid()) return;
        const Clock::time_point due = std::exchange(unshown_since_, std::nullopt).value_or(Clock::now());
        rendering_ = {std::move(result), held_, time_, scene_, due};
        stale_ = afresh_ = false;
    }

    /// People use effects to hide their faces, so the input never stands in for a failed render. Nor does a
    /// picture from before the chain was last changed.
    void collect() {
        Rendering done = *std::exchange(rendering_, std::nullopt);
        try {
            const Decks::Result result = done.result.get();
            picture_ = result.output;
            picture_is_trusted_ = true;
            effort_->rendered_in(result.took);
            if (paused_) gauge_.rest();
            gauge_.rendered(done.due, Clock::now(), result.costs);
            shown_.fault.clear();
        } catch (const std::exception& error) {
            shown_.fault = error.what();
            if (!std::exchange(picture_is_trusted_, true) || !picture_) {
                picture_ = FramePool().make(done.input.format);
                fill_black(*picture_);
            }
        }
        feeds.end_render();
        ++shown_.serial;
        shown_.input = done.input;
        shown_.output = *picture_;
        shown_.time = done.time;
        shown_.scene = done.scene;
        shown_.rate = tuner.info().rate;
        shown_.still = tuner.info().still;
        publish();
    }

    void publish() {
        shown_.waiting = tuner.is_waiting();
        shown_.readings = gauge_.readings();
        shown_.dropped = passed_over_ + tuner.dropped() + feeds.dropped();
        {
            const std::scoped_lock lock(mutex_);
            published_ = shown_;
        }
        changed_();
    }

    std::function<void()> changed_;
    std::mutex mutex_;
    std::condition_variable ordered_;
    std::vector<std::function<void()>> orders_;
    Monitoring published_;
    std::optional<Pointer> pointer_;

    bool closed_ = false;
    bool paused_ = false;
    const int threads_;
    Rate rate_;
    std::optional<Cadence> cadence_;
    std::optional<Effort> effort_;
    std::optional<std::int64_t> last_slot_;

    /// The newest input, its time, and when it was due if no render of it has begun.
    Frame held_;
    Ticks time_{};
    std::optional<Clock::time_point> unshown_since_;
    std::int64_t scene_ = 0;
    std::int64_t passed_over_ = 0;

    bool has_chain_ = false;
    /// Whether a render would now give another picture.
    bool stale_ = false;
    bool afresh_ = false;
    Moment moment_;
    std::optional<Rendering> rendering_;
    std::optional<Frame> picture_;
    bool picture_is_trusted_ = false;
    Gauge gauge_;
    Monitoring shown_;
    std::unique_ptr<Host> host_;

public:
    Decks decks;
    Tuner tuner;
    Feeds feeds;

private:
    std::thread thread_;
};

Switcher::Switcher(const HostMaker& make_host, const ChainOptions& options, std::function<void()> changed)
    : run_(std::make_unique<Run>(make_host, options, std::move(changed))) {}

Switcher::~Switcher() = default;

void Switcher::load(Lineup lineup, bool anew, Decks::Verdict verdict) {
    run_->decks.load(std::move(lineup), anew, std::move(verdict));
}

void Switcher::fire(int id, const std::string& event) {
    run_->decks.fire(id, event);
}

void Switcher::cue(Cue cue) {
    run_->order([run = run_.get(), cue = std::move(cue)] { run->tuner.cue(cue); });
}

void Switcher::pause(bool paused) {
    run_->order([run = run_.get(), paused] { run->pause(paused); });
}

void Switcher::point(std::optional<Pointer> pointer) {
    run_->point(pointer);
}

void Switcher::start_feed(const std::string& name, SinkMaker make, Feeds::Ended ended) {
    run_->order([run = run_.get(), name, make = std::move(make), ended = std::move(ended)] {
        run->feeds.start(name, make, ended);
    });
}

void Switcher::stop_feed(const std::string& name) {
    run_->order([run = run_.get(), name] { run->feeds.stop(name); });
}

Monitoring Switcher::monitoring() {
    return run_->monitoring();
}

}  // namespace gobo
