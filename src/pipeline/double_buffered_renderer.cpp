#include "double_buffered_renderer.hpp"

#include <algorithm>

#include "file_watcher.hpp"
#include "run_options.hpp"

namespace gobo {
namespace {

/// Whether the one leads to the other without a new effect or a file being read.
bool is_adjustment(const ChainSpec& from, const ChainSpec& to) {
    return has_same_effects(from, to) &&
           std::ranges::equal(from, to, {}, &EffectSpec::files, &EffectSpec::files);
}

template <class Result>
bool becomes_ready(const std::future<Result>& future, Clock::duration within) {
    return future.wait_for(within) == std::future_status::ready;
}

}  // namespace

DoubleBufferedRenderer::~DoubleBufferedRenderer() {
    closing_ = true;
    loader_.post([] {}).wait();
    if (active_) active_->abandon();
}

void DoubleBufferedRenderer::load(std::int64_t number, ChainSpec chain, bool rebuild, double fade,
                                  Loaded loaded) {
    if (rebuild) rebuild_ = true;
    if (fade > 0) fade_ = fade;
    const std::scoped_lock lock(mutex_);
    if (fade > 0 || !is_adjustment(requested_, chain)) newest_effects_ = number;
    requested_ = chain;
    newest_ = number;
    loader_.post([this, chain = std::move(chain), loaded = std::move(loaded), number] {
        ChainSpec kept = chain;
        if (closing_ || (!clear_events(kept) && number != newest_)) return;
        // A build that ends soon is cheaper than a new OpenGL context.
        const auto is_overtaken = [&, patient_until = Clock::now() + 5 * poll_interval] {
            return closing_ || (newest_effects_ > number && Clock::now() > patient_until);
        };
        const auto check = [&] {
            if (is_overtaken() || cancelled_ == number) throw Superseded();
        };
        apply(number, chain, check, [&](const std::exception_ptr& error, std::optional<Frame> first) {
            if (!error) {
                loaded_ = std::move(kept);
                loaded_number_ = number;
            }
            if (!error || !is_overtaken()) loaded(error, std::move(first));
        });
        tidy_up();
        if (!active_ || !active_->abandoned) return;
        // What was to replace it has been refused.
        error_from([&] {
            build(loaded_number_, *loaded_, [&] {
                if (closing_ || newest_ != number) throw Superseded();
            });
        });
        tidy_up();
    });
}

void DoubleBufferedRenderer::apply(std::int64_t number, const ChainSpec& chain, const Check& check,
                                   const Loaded& loaded) {
    std::optional<Frame> first;
    const std::exception_ptr error = error_from([&] {
        const double fade = fade_.exchange(0);
        if (!rebuild_.exchange(false) && fade == 0 && loaded_ && is_adjustment(*loaded_, chain) &&
            adjust(number, chain))
            return;
        first = build(number, chain, check, fade);
    });
    loaded(error, std::move(first));
}

/// False if the active renderer has been abandoned.
bool DoubleBufferedRenderer::adjust(std::int64_t number, const ChainSpec& chain) {
    if (active_->abandoned) return false;
    std::this_thread::sleep_until(next_adjustment_);
    std::future<Clock::duration> took = active_->worker.post([buffer = active_.get(), chain, number] {
        const Clock::time_point began = Clock::now();
        buffer->renderer->load(chain);
        buffer->load = number;
        return Clock::now() - began;
    });
    while (!becomes_ready(took, poll_interval)) {
        if (!active_->is_hung() && !closing_) continue;
        has_hung_ = true;
        active_->abandon();
        return false;
    }
    // So that a flood of changes leaves the render thread four fifths of its time.
    next_adjustment_ = Clock::now() + std::min<Clock::duration>(4 * took.get(), 5 * poll_interval);
    return true;
}

std::optional<Frame> DoubleBufferedRenderer::build(std::int64_t number, const ChainSpec& chain,
                                                   const Check& check, double fade) {
    check();
    // Otherwise this fade would begin from a chain that has never been shown.
    for (const Clock::time_point until = Clock::now() + std::chrono::milliseconds(200);
         fade > 0 && active_ && active_->awaits_outgoing && Clock::now() < until;)
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
    release_outgoing();
    if (!idle_) idle_ = std::make_unique<Buffer>(make_host_());
    const Clock::time_point began = Clock::now();
    auto first = idle_->worker.post([this, buffer = idle_.get(), chain, number] {
        buffer->load = number;
        return prepare(*buffer, chain);
    });
    while (!becomes_ready(first, poll_interval)) {
        // On a software renderer, either one's hung shader holds up the other. The one that began first is at
        // fault.
        if (active_ && active_->busy_since.load() < began && active_->is_hung()) {
            has_hung_ = true;
            active_->abandon();
        }
        try {
            check();
            if (idle_->busy_for() > longest_first_frame)
                fail<TooSlow>("one frame takes more than {} s; look for an endless loop",
                              longest_first_frame.count());
        } catch (const Error&) {
            if (idle_->busy_for() > Clock::duration()) has_hung_ = true;
            idle_->abandon();
            throw;
        }
    }
    std::optional<Frame> frame = first.get();
    const std::scoped_lock lock(mutex_);
    active_.swap(idle_);
    if (fade == 0 || !frame || !idle_ || idle_->abandoned) return frame;
    active_->is_fading = active_->awaits_outgoing = true;
    active_->worker.post([buffer = active_.get(), fade] { buffer->fade.emplace(*buffer->host, fade); });
    outgoing_ = idle_.get();
    return std::nullopt;
}

void DoubleBufferedRenderer::release_outgoing() {
    std::unique_lock lock(mutex_);
    if (std::exchange(outgoing_, nullptr) == nullptr) return;
    lock.unlock();
    tidy_up();
}

/// On the buffer's thread.
std::optional<Frame> DoubleBufferedRenderer::prepare(Buffer& buffer, const ChainSpec& chain) {
    const auto warm_up = [&]() -> std::optional<Frame> {
        std::unique_lock lock(mutex_);
        std::optional<Job> job = last_job_;
        lock.unlock();
        if (!job) return std::nullopt;
        job->input = job->input.fetched();
        job->context.pointer.reset();
        job->share_threads = job->reset_memory = false;
        job->pts = Ticks::min();
        return buffer.render(*job).output;
    };
    buffer.last_took = Clock::duration();
    buffer.fade.reset();
    buffer.is_fading = buffer.awaits_outgoing = false;
    if (!buffer.scale) buffer.scale.emplace(*buffer.host, Conformer::Fit::stretch);
    // Bypassed effects draw once too, so that switching them on is as smooth. But one may be off because it
    // hangs.
    ChainSpec all_on = chain;
    for (EffectSpec& effect : all_on) effect.enabled |= !has_hung_;
    buffer.renderer.emplace(all_on, options_, *buffer.host);
    std::optional<Frame> first = warm_up();
    if (all_on == chain) return first;
    buffer.renderer->load(chain);
    return warm_up();
}

/// Empties the idle buffer, or gives it up if its last render goes on.
void DoubleBufferedRenderer::tidy_up() {
    std::unique_lock lock(mutex_);
    const bool is_in_use = outgoing_ != nullptr;
    lock.unlock();
    if (idle_ && !is_in_use) {
        idle_->cleared = idle_->worker.post([buffer = idle_.get()] { buffer->renderer.reset(); });
        while (!idle_->abandoned && !becomes_ready(idle_->cleared, poll_interval)) {
            if (idle_->busy_for() > 5 * poll_interval) idle_->abandon();
        }
        if (idle_->abandoned) abandoned_.push_back(std::move(idle_));
    }
    abandoned_.remove_if([](const auto& buffer) { return is_ready(buffer->cleared); });
}

std::future<DoubleBufferedRenderer::Result> DoubleBufferedRenderer::render(Job job) {
    const std::scoped_lock lock(mutex_);
    last_job_ = job;
    if (active_ == nullptr) return {};
    if (outgoing_ != nullptr && !active_->is_fading) {
        outgoing_ = nullptr;
        loader_.post([this] { tidy_up(); });
    }
    std::shared_future<Result> outgoing;
    if (outgoing_ != nullptr && outgoing_->busy_for() == Clock::duration()) {
        Job old = job;
        old.is_outgoing = true;
        outgoing = outgoing_->worker.post([buffer = outgoing_, old] { return buffer->render(old); });
    }
    return active_->worker.post(
        [buffer = active_.get(), job = std::move(job), outgoing] { return buffer->render(job, outgoing); });
}

void DoubleBufferedRenderer::inspect(const std::function<void(const Renderer&)>& work) {
    loader_.post([&] { active_->worker.post([&] { work(*active_->renderer); }).get(); }).get();
}

DoubleBufferedRenderer::Buffer::~Buffer() {
    worker.post([this] {
        fade.reset();
        renderer.reset();
        scale.reset();
        host.reset();
    });
}

Clock::duration DoubleBufferedRenderer::Buffer::busy_for() const {
    const Clock::time_point now = Clock::now();
    return now - std::min(busy_since.load(), now);
}

bool DoubleBufferedRenderer::Buffer::is_hung() const {
    return busy_for() > std::max<Clock::duration>(hung_after, 4 * last_took.load());
}

void DoubleBufferedRenderer::Buffer::abandon() {
    abandoned = true;
    host->cancel_drawing();
}

Frame DoubleBufferedRenderer::Buffer::faded(const Frame& output, const std::shared_future<Result>& outgoing) {
    // An old chain that has hung or failed does not hold up the new one.
    if (outgoing.valid() && outgoing.wait_for(10 * poll_interval) == std::future_status::ready)
        error_from([&] { fade->set_outgoing(outgoing.get().output); });
    Frame mixed = (*fade)(output, std::chrono::duration<double>(Clock::now().time_since_epoch()).count());
    if (fade->is_over()) fade.reset();
    is_fading = fade.has_value();
    awaits_outgoing = false;
    return mixed;
}

DoubleBufferedRenderer::Result DoubleBufferedRenderer::Buffer::render(
    const Job& job, const std::shared_future<Result>& outgoing) {
    // A sink is not held during the render, so that an effect that hangs keeps no device open.
    const auto for_each_sink = [&](const auto& work) {
        for (const std::weak_ptr<Sink>& sink : job.sinks) {
            if (const auto held = sink.lock()) work(*held);
        }
    };
    Needs needs{.pixels = job.for_preview};
    FrameFormat format = job.input.format;
    for_each_sink([&](const Sink& sink) {
        add_needs(needs, sink, *renderer);
        if (job.fit_to_sink) format = fitted_format(format, &sink, renderer->cell_size());
    });
    if (fade || job.is_outgoing) needs = {.cells = needs.cells};
    if (job.reset_memory) renderer->reset_memory();
    renderer->threads().share(job.share_threads);

    const Clock::time_point began = Clock::now();
    busy_since = began;
    Frame output;
    const std::exception_ptr error = error_from([&] {
        if (!abandoned) output = renderer->start((*scale)(job.input, format), job.context, needs)();
    });
    busy_since = Clock::time_point::max();
    // What a cancelled draw has left out may hold any earlier picture.
    if (abandoned) fail("one frame took too long");
    if (error) std::rethrow_exception(error);
    const Clock::duration took = Clock::now() - began;
    if (job.pts != Ticks::min()) last_took = took;
    if (fade) output = faded(output, outgoing);
    output.pts = job.pts;
    // A warm-up has no time, and goes to no sink from here.
    if (output.texture && job.pts != Ticks::min())
        for_each_sink([&](Sink& sink) { sink.write_texture(output, host->gl()); });
    output.texture.reset();
    return {std::move(output), renderer->times(), took, load, fade.has_value()};
}

}  // namespace gobo
