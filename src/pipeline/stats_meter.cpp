#include "stats_meter.hpp"

#include <algorithm>

namespace gobo {

void StatsMeter::rendered(Clock::time_point due, Clock::time_point now,
                          const std::vector<EffectTime>& times) {
    ++frames_;
    latency_ += now - due;
    if (since_ && now - *since_ < std::chrono::milliseconds(500)) return;

    stats_.fps = since_ ? frames_ / std::chrono::duration<double>(now - *since_).count() : 0;
    stats_.latency_ms = std::chrono::duration<double, std::milli>(latency_).count() / frames_;
    stats_.effects.clear();
    const auto total = [](const EffectTime& time) {
        return time.milliseconds * static_cast<double>(time.frames);
    };
    for (const EffectTime& time : times) {
        const auto old = std::ranges::find(times_before_, time.id, &EffectTime::id);
        // The counts begin again when a chain is built.
        const bool goes_on =
            old != times_before_.end() && old->frames < time.frames && total(*old) <= total(time);
        const EffectTime before = goes_on ? *old : EffectTime{};
        if (time.frames == before.frames) continue;
        stats_.effects[time.id] = {
            time.name, time.device,
            (total(time) - total(before)) / static_cast<double>(time.frames - before.frames)};
    }
    times_before_ = times;
    since_ = now;
    frames_ = 0;
    latency_ = {};
}

void StatsMeter::rest() {
    stats_.fps = 0;
    since_.reset();
    frames_ = 0;
    latency_ = {};
}

}  // namespace gobo
