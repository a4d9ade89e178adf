#include "tuner.hpp"

#include "fail.hpp"

namespace gobo {

Tuner::~Tuner() {
    if (opening_) opening_->stop = true;
}

std::shared_future<void> Tuner::close_current() {
    dropped_before_ = dropped();
    return closing_.emplace_back(
        std::async(std::launch::async, [intake = std::move(current_.intake)]() mutable { intake.reset(); }));
}

void Tuner::cue(Cue cue) {
    closing_.remove_if(
        [](const auto& task) { return task.wait_for(nap.zero()) == std::future_status::ready; });
    if (opening_) {
        opening_->stop = true;
        closing_.emplace_back(
            std::async(std::launch::async, [old = std::move(opening_)]() mutable { old->station = {}; }));
    }
    if (cue.same_device) close_current();
    opening_ = std::make_shared<Opening>();
    opening_->cue = std::move(cue);
    opening_->station =
        std::async(std::launch::async, [this, opening = opening_.get(), before = closing_]() mutable {
            // What is still closing may hold the device.
            for (const auto& task : std::exchange(before, {})) task.wait_for(10 * nap);
            return open(*opening);
        });
}

Tuner::Station Tuner::open(Opening& opening) {
    const Input input = opening.cue.make();
    Station station{std::make_unique<Intake>(input, host_, opening.stop, opening.cue.warn), input.timing};
    station.intake->want(true);
    while (!station.first.picture) {
        if (opening.stop || station.first.end) fail("{} gave no picture", input.name);
        station.first = station.intake->take(Clock::now() + nap);
    }
    return station;
}

std::optional<Tuner::Delivery> Tuner::change_over() {
    const std::shared_ptr<Opening> opening = std::move(opening_);
    Station station;
    try {
        station = opening->station.get();
    } catch (const std::exception& error) {
        opening->cue.verdict(error.what());
        return std::nullopt;
    }
    close_current();
    current_ = std::move(station);
    lost_ = opening->cue.lost;
    info_ = current_.intake->info();
    Delivery delivery{std::exchange(current_.first, {}), true};
    // It plays from now, however long it has waited to be noticed.
    const Clock::time_point now = Clock::now();
    if (current_.timing == Timing::recorded) {
        current_.intake->postpone(now - std::exchange(delivery.picture->due, now));
        delivery.sound.clear();
    }
    if (paused_) hold();
    opening->cue.verdict("");
    return delivery;
}

void Tuner::hold() {
    held_since_ = Clock::now();
    if (current_.timing != Timing::recorded) current_.intake->want(false);
}

void Tuner::pause(bool paused) {
    if (std::exchange(paused_, paused) == paused || !current_.intake) return;
    if (paused) return hold();
    if (current_.timing == Timing::recorded) current_.intake->postpone(Clock::now() - held_since_);
    current_.intake->want(true);
}

Tuner::Delivery Tuner::take(Clock::time_point deadline) {
    if (opening_ && is_ready(opening_->station)) {
        if (std::optional<Delivery> first = change_over()) return *std::move(first);
    }
    if (!is_playing()) return {};
    try {
        return {current_.intake->take(deadline)};
    } catch (const std::exception& error) {
        close_current();
        lost_(error.what());
        return {};
    }
}

std::int64_t Tuner::dropped() const {
    return dropped_before_ + (current_.intake ? current_.intake->counts().dropped : 0);
}

}  // namespace gobo
