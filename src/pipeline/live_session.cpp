#include "live_session.hpp"

namespace gobo {
namespace {

/// Browsers let go of a camera and take it again while a call is being set up.
constexpr std::chrono::seconds linger{1};

/// Where no rate is asked for, a slow source is repeated, so that changes show promptly.
Rate rate_for(Rate source) {
    if (source.fps() > 61) return {60};
    return source.fps() < 14 ? Rate{} : source;
}

Frame black(const FrameFormat& format) {
    Frame frame = FramePool().make(format);
    fill_black(frame);
    return frame;
}

}  // namespace

LiveSession::LiveSession(const HostMaker& make_host, const RendererOptions& options,
                         std::function<void()> changed)
    : changed_(std::move(changed)),
      threads_(options.threads),
      host_(make_host()),
      renderer_(make_host, options),
      sources_(*host_),
      outputs_(*host_),
      thread_([this] { run(); }) {}

void LiveSession::load(ChainSpec chain, Done done, LoadOptions options) {
    std::vector<int> ids;
    for (const EffectSpec& effect : chain) {
        if (effect.enabled) ids.push_back(effect.id);
    }
    const bool is_switch = std::exchange(enabled_ids_, ids) != ids;
    const std::int64_t number = ++loads_;
    commands_.post(
        [this, number, is_switch, now = Clock::now(), fade = to_clock(from_seconds(options.fade))] {
            changes_.add(number, is_switch, now, fade);
        });
    renderer_.load(
        number, std::move(chain), options.rebuild, options.fade,
        [this, number, done = std::move(done), options](const std::exception_ptr& error,
                                                        std::optional<Frame> first) {
            commands_.post([this, number, refused = error != nullptr, first = std::move(first), options] {
                if (!refused) return chain_changed(number, first, options.reset_still);
                changes_.refuse(number);
                stale_ |= is_black_;
            });
            done(error);
        });
}

void LiveSession::start(FixedRun run) {
    commands_.post([this, run = std::move(run)] {
        run_ = run;
        second_inputs_ = run.options.inputs;
        if (run.options.audio) audio_.emplace(run.options.audio);
        controllers_ = run.options.controllers;
        rate_ = run.info.rate;
        time_ = run.info.offset;
        clock_ = FrameClock(run.options.seed, rate_.frame_at(time_));
        threading_.emplace(rate_, threads_);
        sources_.adopt(run.reader, run.timing, [this](const std::exception_ptr& error) { end(error); });
        for (std::size_t i = 0; i < run.sinks.size(); ++i)
            outputs_.adopt({run.sinks[i].get(), [](Sink*) {}}, run.info, std::bind_front(run.sink_ended, i));
    });
}

void LiveSession::switch_source(SourceRequest request) {
    commands_.post([this, request = std::move(request)] { sources_.request(request); });
}

void LiveSession::set_second_inputs(SecondInputs inputs) {
    commands_.post([this, inputs = std::move(inputs)] {
        second_inputs_ = inputs;
        stale_ = true;
    });
}

void LiveSession::set_audio(std::shared_ptr<AudioInput> audio) {
    commands_.post([this, audio = std::move(audio)] {
        audio ? void(audio_.emplace(audio)) : audio_.reset();
        input_.audio.reset();
    });
}

void LiveSession::set_controllers(std::shared_ptr<const Controllers> controllers) {
    commands_.post([this, controllers = std::move(controllers)] { controllers_ = controllers; });
}

void LiveSession::pause(bool paused) {
    commands_.post([this, paused] {
        sources_.pause(paused);
        paused_ = paused;
        last_slot_.reset();
        meter_.rest();
        publish();
    });
}

// It takes effect at once, since a chain that is loaded next must not see the old one.
void LiveSession::point(std::optional<Pointer> pointer) {
    {
        const std::scoped_lock lock(mutex_);
        pointer_ = pointer;
    }
    commands_.post([this] { stale_ = true; });
}

void LiveSession::start_output(const std::string& name, SinkMaker make, OutputManager::Ended ended) {
    commands_.post([this, name, make = std::move(make), ended = std::move(ended)] {
        outputs_.start(name, make, ended);
    });
}

void LiveSession::stop_output(const std::string& name) {
    commands_.post([this, name] { outputs_.stop(name); });
}

SessionStatus LiveSession::status() {
    const std::scoped_lock lock(mutex_);
    return published_;
}

RunStats LiveSession::finish() {
    commands_.post([this] { end(); });
    if (thread_.joinable()) thread_.join();
    outputs_.close();
    RunStats stats = stats_;
    stats.dropped += outputs_.dropped();
    stats.latency = outputs_.latency();
    return stats;
}

void LiveSession::run() {
    try {
        while (run_commands(), update_outputs(), !ended_) step();
    } catch (...) {
        end(std::current_exception());
    }
    if (pacer_) stats_.seconds = std::chrono::duration<double>(Clock::now() - pacer_->epoch()).count();
    if (run_) run_->reader->set_wanted(false);
    if (run_) run_->ended();
}

void LiveSession::end(const std::exception_ptr& error) {
    if (!std::exchange(ended_, true)) stats_.failure = error;
}

/// Sleeps first, unless the source will do the waiting.
void LiveSession::run_commands() {
    const Clock::time_point now = Clock::now();
    Clock::time_point wake = next_slot_time().value_or(now + std::chrono::hours(1));
    if (sources_.is_opening() || (!pacer_ && !outputs_.empty()))
        wake = std::min(wake, now + poll_interval / 5);
    if (!sources_.is_playing() && !ended_) posted_.wait_for(wake - now);
    commands_.run_pending();
}

void LiveSession::chain_changed(std::int64_t number, const std::optional<Frame>& first, bool reset_still) {
    changes_.accept(number);
    stale_ = has_chain_ = true;
    picture_is_of_chain_ = false;
    reset_memory_ |= reset_still && (paused_ || sources_.info().still);
    if (!first) return;
    rendering_.reset();
    if (idle_) return;
    changes_.show(number);
    picture_ = first;
    picture_is_of_chain_ = true;
    is_black_ = false;
}

/// When the next slot is due, or nothing if nobody has a use for it.
std::optional<Clock::time_point> LiveSession::next_slot_time() const {
    const bool wanted =
        !paused_ || !outputs_.empty() || rendering_ || (stale_ && has_chain_) || !changes_.empty();
    return pacer_ && wanted ? std::optional(pacer_->repeat_time()) : std::nullopt;
}

void LiveSession::step() {
    if (run_) follow_demand();
    const bool sleeps = idle_ && !stale_ && !rendering_;
    const Clock::time_point latest = Clock::now() + (sleeps ? 2 : 1) * poll_interval;
    SourceSwitcher::Delivery delivery =
        sources_.take(sleeps ? latest : std::min(next_slot_time().value_or(latest), latest));
    std::optional<std::int64_t> slot;
    if (delivery.picture) slot = accept(delivery);
    if (!pacer_ && run_ && delivery.end) end();
    if (!pacer_ || ended_) return;

    if (!audio_) unsent_audio_.insert(unsent_audio_.end(), delivery.audio.begin(), delivery.audio.end());
    if (const Clock::time_point now = Clock::now();
        !slot && now >= next_slot_time().value_or(Clock::time_point::max()))
        slot = pacer_->repeat(now);
    if (slot && is_past_end(*slot, delivery.end)) {
        end();
    } else if (slot && !sleeps) {
        fill(*slot);
        send_audio(*slot);
    }
    if (!picture_ && run_) return;
    for (const auto& [chunk, origin] : std::exchange(unsent_audio_, {}))
        outputs_.send(AudioChunk{chunk.packet, chunk.shift + from_clock(origin - pacer_->epoch())});
}

void LiveSession::update_outputs() {
    std::optional<StreamInfo> info;
    if (picture_ && !run_) {
        info = {.format = picture_->format,
                .rate = rate_,
                .live = true,
                .audio = audio_ ? std::vector{audio_->track()} : sources_.info().audio,
                .audio_is_spliced = true};
    }
    stale_ |= outputs_.update(info);
    const std::optional<SinkStatus> reported = outputs_.reported();
    if (run_ && (*run_->stop || !reported)) end();
    if (reported && *reported->reading) wanted_until_ = Clock::now() + linger;
    if (reported && reported->pointer) {
        const std::scoped_lock lock(mutex_);
        pointer_ = reported->pointer;
    }
    if (reported && reported->last_key &&
        std::exchange(last_key_, reported->last_key) != reported->last_key && run_ && run_->live.pressed)
        run_->live.pressed(*last_key_);
    // A length that has only grown comes with the next picture, or else once a second.
    auto states = outputs_.states();
    for (auto& [name, state] : states) state.length = std::chrono::floor<std::chrono::seconds>(state.length);
    if (states == status_.outputs) return;
    status_.outputs = std::move(states);
    publish();
}

void LiveSession::follow_demand() {
    const Clock::time_point now = Clock::now();
    const bool was_idle = std::exchange(idle_, run_->live.on_demand && now >= wanted_until_);
    run_->reader->set_wanted(!idle_);
    if (was_idle || !idle_) return;
    // Whoever comes next must not see what the last reader saw.
    input_ = black(sources_.info().format);
    if (picture_) picture_ = black(picture_->format);
    rendering_.reset();
    unrendered_since_.reset();
    stale_ = true;
    if (!pacer_) pacer_.emplace(rate_, now);
}

std::optional<std::int64_t> LiveSession::accept(SourceSwitcher::Delivery& delivery) {
    auto& [frame, due] = *delivery.picture;
    if (delivery.is_first) {
        if (outputs_.empty() || !pacer_) {
            rate_ = rate_for(sources_.info().rate);
            pacer_.reset();
            threading_.emplace(rate_, threads_);
        }
        ++scene_;
        reset_memory_ = true;
        last_slot_.reset();
        unrendered_since_.reset();
        time_ = {};
        clock_ = FrameClock();
    }
    if (!pacer_) pacer_.emplace(rate_, due);
    // Leaving frames out is no fault when they come faster than the outputs take them.
    if (unrendered_since_ && has_chain_ && sources_.info().rate.fps() < 1.05 * rate_.fps()) ++stats_.dropped;
    if (!run_ && sources_.follows_timestamps()) time_ = sources_.info().offset + frame.pts;
    input_ = std::move(frame);
    unrendered_since_ = due;
    stale_ = true;
    return pacer_->place(due);
}

bool LiveSession::is_past_end(std::int64_t slot, std::optional<Clock::time_point> source_end) const {
    if (!run_ || !picture_) return false;
    const Ticks middle = (rate_.time_of(slot) + rate_.time_of(slot + 1)) / 2;
    return (run_->live.duration && middle > *run_->live.duration) ||
           ((!unrendered_since_ || rendering_) && source_end &&
            pacer_->epoch() + to_clock(middle) > *source_end);
}

/// If the render is not done in time, the last picture is sent again.
void LiveSession::fill(std::int64_t slot) {
    const std::int64_t before = std::exchange(last_slot_, slot).value_or(slot);
    // A repeated input is rendered again, so that effects move while the source stands still.
    if (!paused_ && (run_ || !sources_.follows_timestamps())) {
        time_ += rate_.time_of(slot) - rate_.time_of(before);
        stale_ |= !idle_;
    }
    if (audio_) input_.audio = audio_->analyze(time_, rate_.time_of(1));
    if (rendering_ && is_ready(rendering_->result)) collect();
    const bool holds = picture_ && changes_.holds(Clock::now());
    if (stale_ && !rendering_ && !holds) begin_render(slot);
    if (run_ && !picture_ && rendering_) {
        if (await_first_picture()) send(0);
        return;
    }
    if (rendering_ && rendering_->result.wait_until(pacer_->repeat_time()) == std::future_status::ready)
        collect();
    if (go_black_if_overdue()) {
        ++status_.serial;
        status_.output = *picture_;
        publish();
    }
    if (picture_) send(slot);
}

void LiveSession::send_audio(std::int64_t slot) {
    if (!audio_) return;
    // The first picture has taken slot 0, however long it was waited for.
    const Ticks time = rate_.time_of(std::min(slot, last_slot_.value_or(slot)));
    for (const AudioChunk& chunk : audio_->take(time, pacer_->epoch())) {
        if (!run_ || !run_->options.mute) outputs_.send(chunk);
    }
}

/// The outputs' time begins with their first picture, however long that takes, and a recording waits for it.
bool LiveSession::await_first_picture() {
    while (rendering_->result.wait_for(poll_interval) != std::future_status::ready) {
        if (*run_->stop) return false;
    }
    collect();
    const auto late =
        static_cast<std::int64_t>(to_seconds(from_clock(Clock::now() - pacer_->epoch())) * rate_.fps());
    const Clock::duration delay = to_clock(rate_.time_of(late));
    if (run_->timing == Timing::recorded) {
        run_->reader->postpone(delay);
        for (SourceReader::TimedAudio& audio : unsent_audio_) audio.origin += delay;
    }
    if (unsent_since_) *unsent_since_ += delay;
    const Clock::time_point epoch = pacer_->epoch() + delay;
    last_slot_ = pacer_.emplace(rate_, epoch).place(epoch);
    return picture_.has_value();
}

void LiveSession::begin_render(std::int64_t slot) {
    if (!has_chain_) return;
    const std::shared_ptr<const InputFrames> inputs =
        second_inputs_ && !idle_ ? second_inputs_(time_) : nullptr;
    // Held until the job is queued: see point().
    const std::scoped_lock lock(mutex_);
    FrameContext context = clock_.next_live(time_, pointer_);
    context.inputs = inputs;
    if (controllers_) context.controls = controllers_->values();
    auto result = renderer_.render({.input = input_,
                                    .context = context,
                                    .sinks = outputs_.begin_render(),
                                    .pts = rate_.time_of(slot),
                                    .fit_to_sink = run_ && fitted_sink(run_->sinks, run_->options) != nullptr,
                                    .for_preview = !run_,
                                    .share_threads = threading_->is_shared(),
                                    .reset_memory = std::exchange(reset_memory_, false)});
    rendering_ = {std::move(result),
                  input_,
                  {time_, context.seed, input_.audio, context.controls},
                  scene_,
                  std::exchange(unrendered_since_, std::nullopt)};
    stale_ = false;
}

void LiveSession::collect() {
    Rendering done = *std::exchange(rendering_, std::nullopt);
    try {
        DoubleBufferedRenderer::Result result = done.result.get();
        picture_ = std::move(result.output);
        picture_is_of_chain_ = true;
        is_black_ = false;
        changes_.show(result.load);
        stale_ |= result.is_fading;
        threading_->rendered_in(result.took);
        if (paused_) meter_.rest();
        meter_.rendered(done.due.value_or(Clock::now() - result.took), Clock::now(), result.times);
        stats_.effects = std::move(result.times);
        if (!std::exchange(status_.fault, "").empty() && run_) run_->live.warn("the effects work again");
    } catch (...) {
        if (run_ && !picture_) return end(std::current_exception());
        fail_closed(std::current_exception(), done.input.format);
    }
    go_black_if_overdue();
    if (done.due) unsent_since_ = done.due;
    outputs_.end_render();
    ++status_.serial;
    status_.input = done.input;
    status_.output = *picture_;
    status_.time = done.modulation.time;
    status_.modulation = done.modulation;
    status_.scene = done.scene;
    status_.rate = sources_.info().rate;
    status_.still = sources_.info().still;
    publish();
}

/// People use effects to hide their faces, so the input never stands in for a failed render. Nor does a
/// picture from before the chain was last changed.
void LiveSession::fail_closed(const std::exception_ptr& error, const FrameFormat& format) {
    const bool holds = std::exchange(picture_is_of_chain_, true) && picture_;
    if (!holds) picture_ = black(format);
    changes_.show(changes_.accepted());
    if (std::exchange(status_.fault, message_of(error)).empty() && run_) {
        run_->live.warn(fmt::format("an effect has failed: {}; the outputs show {} until it works again",
                                    status_.fault, holds ? "the last picture" : "black"));
    }
}

/// Says whether the picture has just gone black.
bool LiveSession::go_black_if_overdue() {
    if (!picture_ || is_black_ || !changes_.is_black(Clock::now())) return false;
    picture_ = black(picture_->format);
    return is_black_ = true;
}

void LiveSession::send(std::int64_t slot) {
    picture_->pts = rate_.time_of(slot);
    picture_->duration = rate_.time_of(slot + 1) - picture_->pts;
    stats_.repeated += unsent_since_ ? 0 : 1;
    outputs_.send(*picture_, std::exchange(unsent_since_, std::nullopt));
    ++stats_.frames_out;
    if (!run_) return;
    const std::optional<Ticks> total =
        run_->live.duration || sources_.info().still ? run_->live.duration : sources_.info().duration;
    if (run_->options.progress) run_->options.progress({stats_.frames_out, rate_.time_of(slot + 1), total});
    if (stats_.frames_out == run_->live.frames) end();
}

void LiveSession::publish() {
    status_.waiting = sources_.is_waiting();
    status_.stats = meter_.stats();
    status_.dropped = stats_.dropped + sources_.dropped() + outputs_.dropped();
    {
        const std::scoped_lock lock(mutex_);
        published_ = status_;
    }
    changed_();
}

}  // namespace gobo
