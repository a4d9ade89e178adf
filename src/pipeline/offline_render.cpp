#include "offline_render.hpp"

#include <algorithm>
#include <deque>
#include <limits>
#include <thread>

#include "conformer.hpp"
#include "fail.hpp"
#include "frame_clock.hpp"
#include "item_queue.hpp"
#include "pipe_writer.hpp"

namespace gobo {
namespace {

struct SinkQueue {
    SinkQueue(Sink& to, Host& host)
        : sink(to),
          limit(to.frame_limit().value_or(std::numeric_limits<std::int64_t>::max())),
          conform(host, Conformer::Fit::stretch) {}

    Sink& sink;
    std::int64_t limit;
    /// A modulator may change the layout from frame to frame.
    Conformer conform;
    ItemQueue queue;
    Histogram latency;
    std::exception_ptr stall;

    /// Runs `work`, unless the sink has been abandoned. That troubles no other.
    template <class Work>
    void unless_stalled(Work work) try {
        if (!stall) work();
    } catch (const Stalled&) {
        stall = std::current_exception();
        queue.close(true);
    }
};

class OfflineRender {
public:
    OfflineRender(Source& source, Renderer& renderer, Sinks sinks, Host& host, StopFlag& stop,
                  const RunOptions& options, const OfflineOptions& offline)
        : source_(source),
          renderer_(renderer),
          stop_(stop),
          options_(options),
          offline_(offline),
          sinks_(sinks),
          scale_(host, Conformer::Fit::stretch),
          cell_(renderer.cell_size().value_or(Size{})) {
        for (const auto& sink : sinks) outputs_.emplace_back(*sink, host);
    }

    RunStats execute() {
        open();
        if (offline_.preroll != nullptr) warm_up(*offline_.preroll);
        const Clock::time_point began = Clock::now();
        std::vector<std::thread> threads;
        guarded([&] {
            threads.emplace_back([&] { guarded([&] { read(); }); });
            for (SinkQueue& output : outputs_)
                threads.emplace_back(
                    [&] { guarded([&] { output.unless_stalled([&] { write(output); }); }); });
            render();
        });
        for (std::thread& thread : threads) thread.join();
        if (error_) std::rethrow_exception(error_);

        stats_.interrupted = stop_;
        stats_.damage = source_.damage();
        for (SinkQueue& output : outputs_) output.unless_stalled([&] { output.sink.finish(); });
        if (offline_.cancel != nullptr && *offline_.cancel) fail("cancelled");
        stats_.discarded = offline_.keeps && !offline_.keeps();
        if (!stats_.discarded) commit();
        stats_.seconds = std::chrono::duration<double>(Clock::now() - began).count();
        stats_.effects = renderer_.times();
        return stats_;
    }

private:
    void open() {
        StreamInfo info = source_.info();
        format_ = info.format = renderer_.output_format(info.format);
        if (options_.audio && !options_.mute) {
            info.audio = {options_.audio->track()};
            info.audio_is_spliced = options_.audio->is_spliced();
        }
        for (SinkQueue& output : outputs_) output.sink.open(info);
        explain_run(source_.describe(), source_.info().format, renderer_, sinks_, options_);
    }

    void commit() {
        FirstError error;
        for (SinkQueue& output : outputs_) {
            const bool is_whole =
                stats_.damage.empty() && (!stats_.interrupted || stats_.frames_out >= output.limit);
            std::string& partial = stats_.partial_files.emplace_back();
            error.attempt([&] {
                if (output.stall) std::rethrow_exception(output.stall);
                is_whole ? output.sink.commit() : void(partial = output.sink.commit_partial());
            });
            stats_.dropped += output.sink.dropped();
            stats_.latency.merge(output.latency);
        }
        stats_.failure = error.get();
    }

    template <class Work>
    void guarded(Work work) {
        try {
            work();
        } catch (...) {
            if (!failed_.exchange(true)) error_ = std::current_exception();
            stop_ = true;
            inbox_.close(true);
            for (SinkQueue& output : outputs_) output.queue.close(true);
        }
    }

    void read() {
        std::int64_t wanted = 0;
        for (const SinkQueue& output : outputs_) wanted = std::max(wanted, output.limit);
        std::optional<Ticks> end;
        while (!stop_ && stats_.frames_in < wanted) {
            std::optional<Item> item = source_.read();
            if (offline_.cancel != nullptr && *offline_.cancel) fail("cancelled");
            if (!item) break;
            const Clock::time_point arrived = Clock::now();
            if (Frame* frame = std::get_if<Frame>(&*item)) {
                ++stats_.frames_in;
                *frame = prepare(source_.info(), *frame);
                end = source_.info().offset + frame->pts + frame->duration;
            }
            if (!inbox_.send({std::move(*item), arrived})) break;
            send_audio(std::nullopt);
        }
        if (end) send_audio(end);
        inbox_.close();
    }

    void send_audio(std::optional<Ticks> cut) {
        if (!options_.audio) return;
        const Ticks offset = source_.info().offset;
        for (const AudioChunk& chunk : options_.audio->take(offset, cut)) {
            if (!options_.mute) inbox_.send({AudioChunk{chunk.packet, -offset}});
        }
    }

    FrameContext advance(const StreamInfo& info, const Frame& frame) {
        if (!clock_) clock_.emplace(options_.seed, info.rate.frame_at(info.offset));
        FrameContext context = clock_->next(info.offset + frame.pts);
        if (options_.inputs) context.inputs = options_.inputs(context.pts);
        if (options_.controllers) context.controls = options_.controllers->values();
        return context;
    }

    Frame prepare(const StreamInfo& info, Frame frame) {
        if (options_.audio) frame.audio = options_.audio->analyze(info.offset + frame.pts, frame.duration);
        const Size cell = cell_;
        return scale_(frame, fitted_format(frame.format, fitted_sink(sinks_, options_),
                                           cell == Size{} ? std::nullopt : std::optional(cell)));
    }

    /// Of the sinks that still take frame `index`.
    Needs needs(std::int64_t index) const {
        Needs all{.pixels = false};
        for (const SinkQueue& output : outputs_) {
            if (index < output.limit) add_needs(all, output.sink, renderer_);
        }
        return all;
    }

    void warm_up(Source& preroll) {
        // A source gives a frame even for a range that is too short to hold one.
        const Ticks span = source_.info().offset - preroll.info().offset;
        while (!stop_) {
            const std::optional<Item> item = preroll.read();
            const Frame* frame = item ? std::get_if<Frame>(&*item) : nullptr;
            if (frame == nullptr || frame->pts >= span) return;
            renderer_.start(prepare(preroll.info(), *frame), advance(preroll.info(), *frame), needs(0))();
        }
    }

    void render() {
        const std::size_t in_flight = renderer_.ends_on_gpu() ? 1 : 0;
        std::deque<std::pair<Renderer::Pending, Clock::time_point>> pending;
        const auto deliver_down_to = [&](std::size_t count) {
            for (; pending.size() > count; pending.pop_front())
                deliver(pending.front().first(), pending.front().second);
        };

        std::int64_t started = 0;
        while (std::optional<QueuedItem> queued = inbox_.pop()) {
            Frame* frame = std::get_if<Frame>(&queued->item);
            if (frame == nullptr) {
                for (SinkQueue& output : outputs_) output.queue.send(*queued);
                continue;
            }
            if (offline_.between_frames) offline_.between_frames();
            cell_ = renderer_.cell_size().value_or(Size{});
            const FrameContext frame_context = advance(source_.info(), *frame);
            if (started == 0) stats_.start = frame_context.pts;
            pending.emplace_back(renderer_.start(std::exchange(*frame, {}), frame_context, needs(started++)),
                                 *queued->arrived);
            deliver_down_to(in_flight);
        }
        deliver_down_to(0);
        if (started == 0) fail("stopped before the first frame; nothing was written");
        for (SinkQueue& output : outputs_) output.queue.close();
    }

    void deliver(const Frame& frame, Clock::time_point arrived) {
        for (SinkQueue& output : outputs_) {
            if (stats_.frames_out < output.limit) output.queue.send({frame, arrived});
        }
        ++stats_.frames_out;
        if (options_.progress)
            options_.progress({stats_.frames_out, frame.pts + frame.duration, source_.info().duration});
    }

    void write(SinkQueue& output) const {
        while (const std::optional<QueuedItem> queued = output.queue.pop()) {
            if (const Frame* frame = std::get_if<Frame>(&queued->item)) {
                FrameFormat format = format_;
                format.size = frame->format.size;
                const bool has_pixels = frame->planes[0].data != nullptr && !output.sink.is_text();
                Frame conformed = has_pixels ? output.conform(*frame, format) : *frame;
                conformed.cells = frame->cells;
                output.sink.write(conformed);
                output.latency.add(Clock::now() - *queued->arrived);
            } else {
                output.sink.write_audio(std::get<AudioChunk>(queued->item));
            }
        }
    }

    Source& source_;
    Renderer& renderer_;
    StopFlag& stop_;
    const RunOptions& options_;
    const OfflineOptions& offline_;
    Sinks sinks_;
    Conformer scale_;
    /// What the sinks were opened for.
    FrameFormat format_;
    /// The chain's, for the source's thread; empty if it has no cells.
    std::atomic<Size> cell_;
    std::optional<FrameClock> clock_;
    ItemQueue inbox_;
    std::deque<SinkQueue> outputs_;
    RunStats stats_;
    std::atomic<bool> failed_ = false;
    std::exception_ptr error_;
};

}  // namespace

RunStats render_offline(Source& source, Renderer& renderer, Sinks sinks, Host& host, StopFlag& stop,
                        const RunOptions& options, const OfflineOptions& offline) {
    return OfflineRender(source, renderer, sinks, host, stop, options, offline).execute();
}

}  // namespace gobo
