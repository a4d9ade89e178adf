#include "sink_worker.hpp"

#include <algorithm>

namespace gobo {
namespace {

constexpr std::size_t most_queued = 256;

}  // namespace

SinkWorker::SinkWorker(Sink& sink, const FrameFormat& format, Host& host)
    : sink_(sink),
      format_(format),
      backlog_(sink.backlog()),
      conform_(host, Conformer::Fit::letterbox),
      status_{.reported = sink.poll()},
      thread_([this] { run(); }) {}

SinkWorker::Status SinkWorker::status() {
    const std::scoped_lock lock(mutex_);
    return status_;
}

void SinkWorker::send(const Item& item, std::optional<Clock::time_point> arrived) {
    const auto is_frame = [](const Item& held) { return std::holds_alternative<Frame>(held); };
    {
        const std::scoped_lock lock(mutex_);
        if (status_.ended) return;
        if (is_frame(item) && frames_++ == backlog_) {
            queue_.erase(std::ranges::find_if(queue_, is_frame, &QueuedItem::item));
            --frames_;
            ++status_.dropped;
        }
        if (queue_.size() == most_queued)
            queue_.erase(std::ranges::find_if_not(queue_, is_frame, &QueuedItem::item));
        queue_.push_back({item, arrived});
    }
    changed_.notify_one();
}

void SinkWorker::close() {
    const std::scoped_lock lock(mutex_);
    closed_ = true;
    changed_.notify_one();
}

void SinkWorker::join() {
    close();
    if (thread_.joinable()) thread_.join();
}

void SinkWorker::add_to(RunStats& stats) const {
    stats.dropped += status_.dropped + sink_.dropped();
    stats.latency.merge(latency_);
}

void SinkWorker::run() {
    std::exception_ptr error;
    try {
        feed();
        if (written_ > 0) {
            sink_.finish();
            sink_.commit();
        }
    } catch (...) {
        error = std::current_exception();
    }
    const std::scoped_lock lock(mutex_);
    status_.ended = true;
    status_.error = error;
    queue_.clear();
}

void SinkWorker::feed() {
    std::unique_lock lock(mutex_);
    while (!status_.reported.left && written_ != sink_.frame_limit()) {
        changed_.wait_for(lock, 2 * poll_interval, [&] { return closed_ || !queue_.empty(); });
        std::optional<QueuedItem> queued;
        if (!queue_.empty()) {
            queued = std::move(queue_.front());
            queue_.pop_front();
            frames_ -= std::holds_alternative<Frame>(queued->item) ? 1 : 0;
        } else if (closed_) {
            return;
        }
        lock.unlock();
        if (queued) write(*queued);
        const SinkStatus reported = sink_.poll();
        lock.lock();
        status_.reported = reported;
    }
}

void SinkWorker::write(const QueuedItem& queued) {
    const Frame* frame = std::get_if<Frame>(&queued.item);
    if (frame == nullptr) return sink_.write_audio(std::get<AudioChunk>(queued.item));
    sink_.write(sink_.is_text() || frame->planes[0].data == nullptr ? *frame : conform_(*frame, format_));
    ++written_;
    if (queued.arrived) latency_.add(Clock::now() - *queued.arrived);
}

}  // namespace gobo
