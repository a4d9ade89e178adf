#include "source_reader.hpp"

#include <algorithm>
#include <utility>

#include "fail.hpp"

namespace gobo {
namespace {

constexpr std::chrono::milliseconds retry_interval{250};

/// A recording is read this far ahead, which hides a slow frame and the seam of a loop.
constexpr std::size_t read_ahead = 3;
/// Half a second of a stream at 60 frames a second.
constexpr std::size_t most_waiting = 32;
constexpr std::size_t most_chunks = 1024;

}  // namespace

SourceReader::SourceReader(Input input, Host& host, const StopFlag& stop, Warn warn)
    : input_(std::move(input)),
      warn_(std::move(warn)),
      conform_(host, Conformer::Fit::letterbox),
      thread_([this] { run(); }) {
    std::unique_lock lock(mutex_);
    while (!opened_ && !error_ && !stop) for_session_.wait_for(lock, poll_interval);
    if (opened_) return;
    lock.unlock();
    close();
    if (!stop) std::rethrow_exception(error_);
    fail("stopped before the first frame; nothing was written");
}

SourceReader::~SourceReader() {
    close();
}

void SourceReader::close() {
    if (!thread_.joinable()) return;
    {
        const std::scoped_lock lock(mutex_);
        closing_ = interrupt_ = true;
    }
    for_reader_.notify_one();
    thread_.join();
}

void SourceReader::set_wanted(bool wanted) {
    const std::scoped_lock lock(mutex_);
    if (std::exchange(wanted_, wanted) == wanted) return;
    if (!wanted) {
        may_start_lost_ = interrupt_ = true;
        waiting_.clear();
    }
    for_reader_.notify_one();
}

void SourceReader::postpone(Clock::duration delay) {
    const std::scoped_lock lock(mutex_);
    postponed_ += delay;
    last_end_ += delay;
    if (end_ && !info_.still) *end_ += delay;
    for (Arrival& arrival : waiting_) arrival.due += delay;
    for (TimedAudio& timed : audio_) timed.origin += delay;
}

SourceReader::Counts SourceReader::counts() {
    const std::scoped_lock lock(mutex_);
    return counts_;
}

SourceReader::Delivery SourceReader::take(Clock::time_point deadline) {
    std::unique_lock lock(mutex_);
    Delivery delivery;
    for (Clock::time_point now = Clock::now();; now = Clock::now()) {
        if (error_ && waiting_.empty()) std::rethrow_exception(error_);
        const auto newest = std::find_if(waiting_.rbegin(), waiting_.rend(),
                                         [&](const Arrival& arrival) { return arrival.due <= now; });
        if (newest != waiting_.rend()) {
            delivery.picture = std::move(*newest);
            counts_.dropped += newest.base() - waiting_.begin() - 1;
            waiting_.erase(waiting_.begin(), newest.base());
            if (input_.timing == Timing::recorded) for_reader_.notify_one();
            break;
        }
        if (now >= deadline) break;
        Clock::time_point wake = deadline;
        for (const Arrival& arrival : waiting_) wake = std::min(wake, arrival.due);
        for_session_.wait_until(lock, wake);
    }
    delivery.audio.swap(audio_);
    if (waiting_.empty()) delivery.end = end_;
    return delivery;
}

void SourceReader::run() {
    try {
        connect();
        std::unique_lock lock(mutex_);
        info_ = source_->info();
        description_ = source_->describe();
        opened_ = true;
        for_session_.notify_one();
        for_reader_.wait(lock, [&] { return closing_ || wanted_.has_value(); });

        while (!closing_ && !end_) {
            lock.unlock();
            if (!interrupt_) read_connection();
            const std::int64_t passed_over = source_ ? source_->dropped() : 0;
            source_.reset();
            lock.lock();
            counts_.dropped += passed_over;
            if (!interrupt_) for_reader_.wait_for(lock, retry_interval, [&] { return interrupt_.load(); });
            for_reader_.wait(lock, [&] { return closing_ || *wanted_; });
            interrupt_ = closing_;
        }
    } catch (...) {
        source_.reset();
        const std::scoped_lock lock(mutex_);
        error_ = std::current_exception();
        for_session_.notify_one();
    }
}

void SourceReader::connect() {
    if (!source_) source_ = input_.open(interrupt_);
}

/// Reads one connection to its end.
void SourceReader::read_connection() try {
    connect();
    if (source_->info().audio.size() > info_.audio.size())
        warn_(input_.name +
              " now has a sound track that it did not begin with; to send that on, start Gobo again");
    JitterBuffer jitter(input_.timing);
    std::vector<AudioChunk> chunks;
    while (std::optional<Item> item = interrupt_ ? std::nullopt : source_->read()) {
        if (Frame* frame = std::get_if<Frame>(&*item)) {
            accept(std::move(*frame), jitter, Clock::now());
        } else if (chunks.size() < most_chunks) {
            chunks.push_back(std::get<AudioChunk>(*item));
        }
        if (chunks.empty() || !jitter.origin()) continue;
        const std::scoped_lock lock(mutex_);
        for (AudioChunk& audio : chunks) {
            if (audio_.size() < most_chunks)
                audio_.push_back({std::move(audio), *jitter.origin() + postponed_});
        }
        chunks.clear();
    }
    if (interrupt_) return;
    if (input_.timing != Timing::recorded) fail("{} has ended", input_.name);
    const std::scoped_lock lock(mutex_);
    end_ = info_.still ? Clock::time_point::max() : last_end_;
    for_session_.notify_one();
} catch (const Error& error) {
    handle_loss(error.what());
}

void SourceReader::handle_loss(const std::string& cause) {
    if (interrupt_) return;
    {
        const std::scoped_lock lock(mutex_);
        if (!input_.comes_back || (counts_.frames == 0 && !may_start_lost_)) fail("{}", cause);
    }
    if (!lost_.exchange(true)) warn_(cause + "; holding the last picture, and trying again");
}

void SourceReader::accept(Frame frame, JitterBuffer& jitter, Clock::time_point now) {
    FrameFormat format = frame.format;
    format.size = info_.format.size;
    frame = conform_(frame, format);
    const bool back = lost_.exchange(false);
    if (back) warn_(input_.name + " is back");

    std::unique_lock lock(mutex_);
    if (interrupt_) return;
    const Clock::time_point due = jitter.schedule(frame.pts, now - postponed_) + postponed_;
    last_end_ = due + to_clock(frame.duration);
    ++counts_.frames;
    counts_.reconnects += back ? 1 : 0;
    if (waiting_.size() == (input_.timing == Timing::immediate ? 1 : most_waiting)) {
        waiting_.pop_front();
        ++counts_.dropped;
    }
    waiting_.push_back({std::move(frame), due});
    if (waiting_.size() == 1 || due < waiting_.front().due) for_session_.notify_one();
    if (input_.timing == Timing::recorded) {
        for_reader_.wait(lock, [&] { return interrupt_ || waiting_.size() < read_ahead; });
    }
}

}  // namespace gobo
