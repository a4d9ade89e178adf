#include "live_outlet.hpp"

#include <algorithm>

namespace gobo {
namespace {

constexpr std::size_t most_parcels = 256;

}  // namespace

LiveOutlet::LiveOutlet(Sink& sink, const FrameFormat& format, Host& host)
    : sink_(sink),
      format_(format),
      backlog_(sink.backlog()),
      conform_(host, Conformer::Fit::letterbox),
      status_{.audience = sink.poll()},
      thread_([this] { run(); }) {}

LiveOutlet::Status LiveOutlet::status() {
    const std::scoped_lock lock(mutex_);
    return status_;
}

void LiveOutlet::send(const Item& item, std::optional<Clock::time_point> arrived) {
    const auto is_frame = [](const Item& held) { return std::holds_alternative<Frame>(held); };
    {
        const std::scoped_lock lock(mutex_);
        if (status_.ended) return;
        if (is_frame(item) && frames_++ == backlog_) {
            queue_.erase(std::ranges::find_if(queue_, is_frame, &Parcel::item));
            --frames_;
            ++status_.dropped;
        }
        if (queue_.size() == most_parcels)
            queue_.erase(std::ranges::find_if_not(queue_, is_frame, &Parcel::item));
        queue_.push_back({item, arrived});
    }
    changed_.notify_one();
}

void LiveOutlet::close() {
    const std::scoped_lock lock(mutex_);
    closed_ = true;
    changed_.notify_one();
}

void LiveOutlet::join() {
    close();
    if (thread_.joinable()) thread_.join();
}

void LiveOutlet::add_to(RunStats& stats) const {
    stats.dropped += status_.dropped + sink_.dropped();
    stats.latency.merge(latency_);
}

void LiveOutlet::run() {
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

void LiveOutlet::feed() {
    std::unique_lock lock(mutex_);
    while (!status_.audience.left && written_ != sink_.frame_limit()) {
        changed_.wait_for(lock, 2 * nap, [&] { return closed_ || !queue_.empty(); });
        std::optional<Parcel> parcel;
        if (!queue_.empty()) {
            parcel = std::move(queue_.front());
            queue_.pop_front();
            frames_ -= std::holds_alternative<Frame>(parcel->item) ? 1 : 0;
        } else if (closed_) {
            return;
        }
        lock.unlock();
        if (parcel) write(*parcel);
        const Audience audience = sink_.poll();
        lock.lock();
        status_.audience = audience;
    }
}

void LiveOutlet::write(const Parcel& parcel) {
    const Frame* frame = std::get_if<Frame>(&parcel.item);
    if (frame == nullptr) return sink_.write_sound(std::get<Sound>(parcel.item));
    sink_.write(sink_.is_text() || frame->planes[0].data == nullptr ? *frame : conform_(*frame, format_));
    ++written_;
    if (parcel.arrived) latency_.add(Clock::now() - *parcel.arrived);
}

}  // namespace gobo
