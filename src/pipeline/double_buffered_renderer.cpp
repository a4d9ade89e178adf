#include "double_buffered_renderer.hpp"

#include <algorithm>

#include "run_options.hpp"

namespace gobo {
namespace {

/// Whether the one leads to the other without a new effect or a file being read.
bool is_adjustment(const ChainSpec& from, const ChainSpec& to) {
    return has_same_effects(from, to) &&
           std::ranges::equal(from, to, {}, &EffectSpec::files, &EffectSpec::files);
}

}  // namespace

DoubleBufferedRenderer::~DoubleBufferedRenderer() {
    ++newest_;
    loader_.post([] {}).wait();
    for (Buffer& buffer : buffers_) {
        buffer.worker.post([&buffer] {
            buffer.renderer.reset();
            buffer.host.reset();
        });
    }
}

void DoubleBufferedRenderer::load(ChainSpec chain, bool rebuild, Loaded loaded) {
    if (rebuild) rebuild_ = true;
    loader_.post([this, chain = std::move(chain), loaded = std::move(loaded), number = ++newest_] {
        ChainSpec kept = chain;
        if (!clear_events(kept) && number != newest_) return;
        std::optional<Frame> first;
        const std::exception_ptr error = error_from([&] {
            if (!rebuild_.exchange(false) && loaded_ && is_adjustment(*loaded_, chain)) return adjust(chain);
            first = build(chain);
        });
        if (!error) loaded_ = std::move(kept);
        loaded(error, std::move(first));
    });
}

void DoubleBufferedRenderer::adjust(const ChainSpec& chain) {
    std::this_thread::sleep_until(next_adjustment_);
    const auto load = [&] {
        const Clock::time_point began = Clock::now();
        active_->renderer->load(chain);
        // So that a flood of changes leaves the render thread four fifths of its time.
        next_adjustment_ =
            Clock::now() + std::min<Clock::duration>(4 * (Clock::now() - began), 5 * poll_interval);
    };
    active_->worker.post(load).get();
}

std::optional<Frame> DoubleBufferedRenderer::build(const ChainSpec& chain) {
    Buffer& idle = active_ == &buffers_[0] ? buffers_[1] : buffers_[0];
    const auto warm_up = [&]() -> std::optional<Frame> {
        std::unique_lock lock(mutex_);
        std::optional<Job> job = last_job_;
        lock.unlock();
        if (!job) return std::nullopt;
        job->input = job->input.fetched();
        job->context.pointer.reset();
        job->share_threads = job->reset_memory = false;
        job->pts = Ticks::min();
        return idle.render(*job).output;
    };
    const auto prepare = [&] {
        if (!idle.host) idle.scale.emplace(*(idle.host = make_host_()), Conformer::Fit::stretch);
        // Bypassed effects draw once too, so that switching them on is as smooth.
        ChainSpec all_on = chain;
        for (EffectSpec& effect : all_on) effect.enabled = true;
        idle.renderer.emplace(all_on, options_, *idle.host);
        std::optional<Frame> first = warm_up();
        if (all_on == chain) return first;
        idle.renderer->load(chain);
        return warm_up();
    };
    const auto clear = [](Buffer& unused) { unused.worker.post([&unused] { unused.renderer.reset(); }); };

    std::optional<Frame> first;
    try {
        first = idle.worker.post(prepare).get();
    } catch (...) {
        clear(idle);
        throw;
    }
    const std::scoped_lock lock(mutex_);
    if (Buffer* old = std::exchange(active_, &idle)) clear(*old);
    return first;
}

std::future<DoubleBufferedRenderer::Result> DoubleBufferedRenderer::render(Job job) {
    const std::scoped_lock lock(mutex_);
    last_job_ = job;
    if (active_ == nullptr) return {};
    return active_->worker.post([buffer = active_, job = std::move(job)] { return buffer->render(job); });
}

void DoubleBufferedRenderer::inspect(const std::function<void(const Renderer&)>& work) {
    loader_.post([&] { active_->worker.post([&] { work(*active_->renderer); }).get(); }).get();
}

DoubleBufferedRenderer::Result DoubleBufferedRenderer::Buffer::render(const Job& job) {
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
    if (job.reset_memory) renderer->reset_memory();
    renderer->threads().share(job.share_threads);

    const Clock::time_point began = Clock::now();
    Frame output = renderer->start((*scale)(job.input, format), job.context, needs)();
    const Clock::duration took = Clock::now() - began;
    output.pts = job.pts;
    // A warm-up has no time, and goes to no sink from here.
    if (output.texture && job.pts != Ticks::min())
        for_each_sink([&](Sink& sink) { sink.write_texture(output, host->gl()); });
    output.texture.reset();
    return {std::move(output), renderer->times(), took};
}

}  // namespace gobo
