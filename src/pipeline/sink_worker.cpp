#include "sink_worker.hpp"

#include <algorithm>

#include "fail.hpp"

namespace gobo {

using Phase = OutputState::Phase;

SinkWorker::SinkWorker(SinkMaker make, const StreamInfo& info, Host& host)
    : info_(info),
      conform_(host, Conformer::Fit::letterbox),
      thread_([this, make = std::move(make)] { run(nullptr, make); }) {}

SinkWorker::SinkWorker(std::shared_ptr<Sink> sink, const StreamInfo& info, Host& host)
    : info_(info), conform_(host, Conformer::Fit::letterbox) {
    switch_on(sink);
    thread_ = std::jthread([this, sink = std::move(sink)]() mutable { run(std::move(sink), {}); });
}

void SinkWorker::switch_on(const std::shared_ptr<Sink>& sink) {
    const SinkStatus reported = sink->poll();
    const std::scoped_lock lock(mutex_);
    sink_ = sink;
    room_ = sink->backlog();
    state_ = {.phase = Phase::on, .reported = reported};
}

OutputState SinkWorker::state() {
    const std::scoped_lock lock(mutex_);
    return state_;
}

std::weak_ptr<Sink> SinkWorker::sink() {
    const std::scoped_lock lock(mutex_);
    return sink_;
}

void SinkWorker::send(Item item, std::optional<Clock::time_point> arrived) {
    constexpr std::size_t most_queued = 256;
    const auto is_frame = [](const Item& held) { return std::holds_alternative<Frame>(held); };
    std::unique_lock lock(mutex_);
    if (state_.phase != Phase::on || closed_ || (!began_ && !is_frame(item))) return;
    if (Frame* frame = std::get_if<Frame>(&item)) {
        if (!began_) began_ = frame->pts;
        frame->pts -= *began_;
        state_.length = frame->pts + frame->duration;
        if (room_ > 0) {
            --room_;
        } else {
            queue_.erase(std::ranges::find_if(queue_, is_frame, &QueuedItem::item));
            ++state_.dropped;
        }
    } else {
        std::get<AudioChunk>(item).shift -= *began_;
    }
    if (queue_.size() == most_queued)
        queue_.erase(std::ranges::find_if_not(queue_, is_frame, &QueuedItem::item));
    queue_.push_back({std::move(item), arrived});
    lock.unlock();
    changed_.notify_one();
}

void SinkWorker::close() {
    const std::scoped_lock lock(mutex_);
    closed_ = true;
    changed_.notify_one();
}

void SinkWorker::run(std::shared_ptr<Sink> sink, const SinkMaker& make) {
    const std::exception_ptr error = error_from([&] {
        if (!sink) {
            sink = make(closed_);
            sink->open(info_);
            switch_on(sink);
        }
        feed(*sink);
        if (written_ == 0 && !state().reported.left)
            fail("stopped before the first frame; nothing was written");
        if (written_ == 0) return;
        sink->finish();
        sink->commit();
    });
    closed_ = true;
    const std::int64_t skipped = sink ? sink->dropped() : 0;
    sink.reset();
    const std::scoped_lock lock(mutex_);
    state_.phase = Phase::off;
    state_.error = error;
    state_.dropped += skipped;
    queue_.clear();
}

void SinkWorker::feed(Sink& sink) {
    std::unique_lock lock(mutex_);
    while (!state_.reported.left && written_ != sink.frame_limit()) {
        changed_.wait_for(lock, 2 * poll_interval, [&] { return closed_ || !queue_.empty(); });
        if (queue_.empty() && closed_) break;
        std::optional<QueuedItem> queued;
        if (!queue_.empty()) {
            queued = std::move(queue_.front());
            queue_.pop_front();
            room_ += std::holds_alternative<Frame>(queued->item) ? 1 : 0;
        }
        lock.unlock();
        if (queued) write(sink, *queued);
        const SinkStatus reported = sink.poll();
        lock.lock();
        state_.reported = reported;
    }
    state_.phase = Phase::finishing;
}

void SinkWorker::write(Sink& sink, const QueuedItem& queued) {
    const Frame* frame = std::get_if<Frame>(&queued.item);
    if (frame == nullptr) return sink.write_audio(std::get<AudioChunk>(queued.item));
    sink.write(sink.is_text() || frame->planes[0].data == nullptr ? *frame : conform_(*frame, info_.format));
    ++written_;
    if (queued.arrived) latency_.add(Clock::now() - *queued.arrived);
}

}  // namespace gobo
