#include "pipeline.hpp"

#include <algorithm>
#include <deque>
#include <limits>
#include <thread>

#include "bounded_queue.hpp"
#include "clock.hpp"
#include "fail.hpp"
#include "routing.hpp"

namespace gobo {
namespace {

struct Parcel {
    Item item;
    Clock::time_point arrived;
};

/// Holds two frames, which is enough for neighbouring threads to overlap and few enough to stay in cache,
/// along with the sound that comes between them.
class ParcelQueue : public BoundedQueue<Parcel> {
public:
    ParcelQueue() : BoundedQueue(3 * frame_weight - 1) {}

    bool send(Parcel parcel) {
        const int weight = std::holds_alternative<Frame>(parcel.item) ? frame_weight : 1;
        return push(std::move(parcel), weight);
    }

private:
    static constexpr int frame_weight = 64;
};

struct Outlet {
    explicit Outlet(Sink& to)
        : sink(to), limit(to.frame_limit().value_or(std::numeric_limits<std::int64_t>::max())) {}

    Sink& sink;
    std::int64_t limit;
    ParcelQueue queue;
    Histogram latency;
};

class Run {
public:
    Run(Source& source, Chain& chain, std::span<const std::unique_ptr<Sink>> sinks, Host& host,
        StopFlag& stop, const RunOptions& options)
        : source_(source),
          chain_(chain),
          stop_(stop),
          options_(options),
          router_(sinks, options, host),
          cell_(chain.cell_size().value_or(Size{})) {
        for (const auto& sink : sinks) outlets_.emplace_back(*sink);
    }

    RunStats execute() {
        open();
        if (options_.preroll != nullptr) warm_up(*options_.preroll);
        const Clock::time_point began = Clock::now();
        std::vector<std::thread> threads;
        guarded([&] {
            threads.emplace_back([&] { guarded([&] { read(); }); });
            for (Outlet& outlet : outlets_) threads.emplace_back([&] { guarded([&] { write(outlet); }); });
            render();
        });
        for (std::thread& thread : threads) thread.join();
        if (error_) std::rethrow_exception(error_);

        for (Outlet& outlet : outlets_) outlet.sink.finish();
        for (Outlet& outlet : outlets_) {
            outlet.sink.commit();
            stats_.dropped += outlet.sink.dropped();
            stats_.latency.merge(outlet.latency);
        }
        stats_.seconds = std::chrono::duration<double>(Clock::now() - began).count();
        stats_.effects = chain_.times();
        return stats_;
    }

private:
    void open() {
        StreamInfo info = source_.info();
        info.format = chain_.output_format(info.format);
        for (Outlet& outlet : outlets_) outlet.sink.open(info);
        router_.explain(source_.describe(), source_.info().format, chain_);
    }

    template <class Work>
    void guarded(Work work) {
        try {
            work();
        } catch (...) {
            if (!failed_.exchange(true)) error_ = std::current_exception();
            stop_ = true;
            inbox_.close(true);
            for (Outlet& outlet : outlets_) outlet.queue.close(true);
        }
    }

    void read() {
        std::int64_t wanted = 0;
        for (const Outlet& outlet : outlets_) wanted = std::max(wanted, outlet.limit);
        while (!stop_ && stats_.frames_in < wanted) {
            std::optional<Item> item = source_.read();
            if (!item) break;
            const Clock::time_point arrived = Clock::now();
            if (Frame* frame = std::get_if<Frame>(&*item)) {
                ++stats_.frames_in;
                const Size cell = cell_;
                *frame = router_.fit(*frame, cell == Size{} ? std::nullopt : std::optional(cell));
            }
            if (!inbox_.send({std::move(*item), arrived})) break;
        }
        inbox_.close();
    }

    Moment advance(const StreamInfo& info, const Frame& frame) {
        const Ticks pts = info.offset + frame.pts;
        last_ = Moment{.pts = pts,
                       .dt = last_ ? pts - last_->pts : Ticks(),
                       .index = last_ ? last_->index + 1 : info.rate.frame_at(info.offset),
                       .seed = options_.seed};
        return *last_;
    }

    void warm_up(Source& preroll) {
        // A source gives a frame even for a range that is too short to hold one.
        const Ticks span = source_.info().offset - preroll.info().offset;
        while (!stop_) {
            const std::optional<Item> item = preroll.read();
            const Frame* frame = item ? std::get_if<Frame>(&*item) : nullptr;
            if (frame == nullptr || frame->pts >= span) return;
            chain_.start(router_.fit(*frame, chain_.cell_size()), advance(preroll.info(), *frame),
                         router_.needs(0, chain_))();
        }
    }

    void render() {
        const std::size_t in_flight = chain_.ends_on_gpu() ? 1 : 0;
        std::deque<std::pair<Chain::Pending, Clock::time_point>> pending;
        const auto deliver_down_to = [&](std::size_t count) {
            for (; pending.size() > count; pending.pop_front())
                deliver(pending.front().first(), pending.front().second);
        };

        std::int64_t started = 0;
        while (std::optional<Parcel> parcel = inbox_.pop()) {
            Frame* frame = std::get_if<Frame>(&parcel->item);
            if (frame == nullptr) {
                for (Outlet& outlet : outlets_) outlet.queue.send(*parcel);
                continue;
            }
            if (options_.steer && options_.steer(chain_)) cell_ = chain_.cell_size().value_or(Size{});
            const Moment moment = advance(source_.info(), *frame);
            if (started == 0) stats_.start = moment.pts;
            pending.emplace_back(chain_.start(std::move(*frame), moment, router_.needs(started++, chain_)),
                                 parcel->arrived);
            deliver_down_to(in_flight);
        }
        deliver_down_to(0);
        if (started == 0) fail("stopped before the first frame; nothing was written");
        for (Outlet& outlet : outlets_) outlet.queue.close();
    }

    void deliver(const Frame& frame, Clock::time_point arrived) {
        for (Outlet& outlet : outlets_) {
            if (stats_.frames_out < outlet.limit) outlet.queue.send({frame, arrived});
        }
        ++stats_.frames_out;
        if (options_.progress)
            options_.progress({stats_.frames_out, frame.pts + frame.duration, source_.info().duration});
    }

    static void write(Outlet& outlet) {
        while (const std::optional<Parcel> parcel = outlet.queue.pop()) {
            if (const Frame* frame = std::get_if<Frame>(&parcel->item)) {
                outlet.sink.write(*frame);
                outlet.latency.add(Clock::now() - parcel->arrived);
            } else {
                outlet.sink.write_sound(std::get<Sound>(parcel->item));
            }
        }
    }

    Source& source_;
    Chain& chain_;
    StopFlag& stop_;
    const RunOptions& options_;
    Router router_;
    /// The chain's, for the source's thread; empty if it has no cells.
    std::atomic<Size> cell_;
    std::optional<Moment> last_;
    ParcelQueue inbox_;
    std::deque<Outlet> outlets_;
    RunStats stats_;
    std::atomic<bool> failed_ = false;
    std::exception_ptr error_;
};

}  // namespace

RunStats run_pipeline(Source& source, Chain& chain, std::span<const std::unique_ptr<Sink>> sinks, Host& host,
                      StopFlag& stop, const RunOptions& options) {
    return Run(source, chain, sinks, host, stop, options).execute();
}

}  // namespace gobo
