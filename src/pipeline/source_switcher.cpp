#include "source_switcher.hpp"

#include "fail.hpp"

namespace gobo {

SourceSwitcher::~SourceSwitcher() {
    if (opening_) opening_->stop = true;
}

std::shared_future<void> SourceSwitcher::close_current() {
    dropped_before_ = dropped();
    return closing_.emplace_back(
        std::async(std::launch::async, [reader = std::move(current_.reader)]() mutable { reader.reset(); }));
}

void SourceSwitcher::request(SourceRequest next) {
    closing_.remove_if(
        [](const auto& task) { return task.wait_for(poll_interval.zero()) == std::future_status::ready; });
    if (opening_) {
        opening_->stop = true;
        closing_.emplace_back(
            std::async(std::launch::async, [old = std::move(opening_)]() mutable { old->source = {}; }));
    }
    if (next.same_device) close_current();
    opening_ = std::make_shared<Opening>();
    opening_->request = std::move(next);
    opening_->source =
        std::async(std::launch::async, [this, opening = opening_.get(), before = closing_]() mutable {
            // What is still closing may hold the device.
            for (const auto& task : std::exchange(before, {})) task.wait_for(10 * poll_interval);
            return open(*opening);
        });
}

void SourceSwitcher::adopt(std::shared_ptr<SourceReader> reader, Timing timing, Done lost) {
    info_ = reader->info();
    current_ = {std::move(reader), timing};
    lost_ = std::move(lost);
}

SourceSwitcher::OpenSource SourceSwitcher::open(Opening& opening) {
    const Input input = opening.request.make();
    OpenSource source{std::make_shared<SourceReader>(input, host_, opening.stop, opening.request.warn),
                      input.timing};
    source.reader->set_wanted(true);
    while (!source.first.picture) {
        if (opening.stop || source.first.end) fail("{} gave no picture", input.name);
        source.first = source.reader->take(Clock::now() + poll_interval);
    }
    return source;
}

std::optional<SourceSwitcher::Delivery> SourceSwitcher::change_over() {
    const std::shared_ptr<Opening> opening = std::move(opening_);
    OpenSource source;
    try {
        source = opening->source.get();
    } catch (...) {
        opening->request.done(std::current_exception());
        return std::nullopt;
    }
    close_current();
    current_ = std::move(source);
    lost_ = opening->request.lost;
    info_ = current_.reader->info();
    Delivery delivery{std::exchange(current_.first, {}), true};
    // It plays from now, however long it has waited to be noticed.
    const Clock::time_point now = Clock::now();
    if (current_.timing == Timing::recorded) {
        current_.reader->postpone(now - std::exchange(delivery.picture->due, now));
        delivery.audio.clear();
    }
    if (paused_) suspend();
    opening->request.done(nullptr);
    return delivery;
}

void SourceSwitcher::suspend() {
    paused_since_ = Clock::now();
    if (current_.timing != Timing::recorded) current_.reader->set_wanted(false);
}

void SourceSwitcher::pause(bool paused) {
    if (std::exchange(paused_, paused) == paused || !current_.reader) return;
    if (paused) return suspend();
    if (current_.timing == Timing::recorded) current_.reader->postpone(Clock::now() - paused_since_);
    current_.reader->set_wanted(true);
}

SourceSwitcher::Delivery SourceSwitcher::take(Clock::time_point deadline) {
    if (opening_ && is_ready(opening_->source)) {
        if (std::optional<Delivery> first = change_over()) return *std::move(first);
    }
    if (!is_playing()) return {};
    try {
        return {current_.reader->take(deadline)};
    } catch (...) {
        close_current();
        lost_(std::current_exception());
        return {};
    }
}

std::int64_t SourceSwitcher::dropped() const {
    return dropped_before_ + (current_.reader ? current_.reader->counts().dropped : 0);
}

}  // namespace gobo
