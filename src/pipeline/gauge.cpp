#include "gauge.hpp"

namespace gobo {

void Gauge::rendered(Clock::time_point due, Clock::time_point now, const std::vector<Decks::Cost>& costs) {
    ++frames_;
    latency_ += now - due;
    if (since_ && now - *since_ < std::chrono::milliseconds(500)) return;

    readings_.fps = since_ ? frames_ / std::chrono::duration<double>(now - *since_).count() : 0;
    readings_.latency_ms = std::chrono::duration<double, std::milli>(latency_).count() / frames_;
    readings_.effects.clear();
    for (const Decks::Cost& cost : costs) {
        const auto old = std::ranges::find(costs_before_, cost.id, &Decks::Cost::id);
        // The counts begin again when a chain is built.
        const bool goes_on =
            old != costs_before_.end() && old->frames < cost.frames && old->milliseconds <= cost.milliseconds;
        const Decks::Cost before = goes_on ? *old : Decks::Cost{};
        if (cost.frames == before.frames) continue;
        readings_.effects[cost.id] = {cost.place, (cost.milliseconds - before.milliseconds) /
                                                      static_cast<double>(cost.frames - before.frames)};
    }
    costs_before_ = costs;
    since_ = now;
    frames_ = 0;
    latency_ = {};
}

void Gauge::rest() {
    readings_.fps = 0;
    since_.reset();
    frames_ = 0;
    latency_ = {};
}

}  // namespace gobo
