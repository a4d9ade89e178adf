#include "tempo.hpp"

#include <algorithm>

namespace gobo {
namespace {

constexpr int pulses_a_beat = 24;

}  // namespace

const ParamSpec& Tempo::spec() {
    static const ParamSpec bpm{.name = "bpm", .initial = "120", .min = 20, .max = 400};
    return bpm;
}

void Tempo::set(double bpm, double now) {
    spec().check(bpm);
    if (const std::optional<double> reached = beats(now)) {
        anchor_beats_ = *reached;
        anchor_time_ = now;
    }
    bpm_ = bpm;
}

void Tempo::measure(std::deque<double>& times, double now, int to_the_beat, std::size_t most) {
    if (!times.empty() && now - times.back() > 60 / spec().min / to_the_beat) times.clear();
    times.push_back(now);
    if (times.size() > most) times.pop_front();
    const double counted = static_cast<double>(times.size() - 1) / to_the_beat;
    if (counted >= 0.25 && now > times.front())
        bpm_ = std::clamp(60 * counted / (now - times.front()), spec().min, spec().max);
    anchor_time_ = now;
}

void Tempo::tap(double now) {
    measure(taps_, now, 1, 9);
    anchor_beats_ = taps_.size() == 1 ? 0 : anchor_beats_ + 1;
}

void Tempo::pulse(double now) {
    measure(pulses_, now, pulses_a_beat, 4 * pulses_a_beat + 1);
    anchor_beats_ = static_cast<double>(next_pulse_++) / pulses_a_beat;
}

std::optional<double> Tempo::beats(double now) const {
    if (!anchor_time_) return std::nullopt;
    const double since = std::max(now - *anchor_time_, 0.0) * bpm_ / 60;
    // A pulse that is a little late is waited for, so that the beats never run backwards.
    const bool awaits_pulse =
        !pulses_.empty() && pulses_.back() == anchor_time_ && since < 3.0 / pulses_a_beat;
    return anchor_beats_ + (awaits_pulse ? std::min(since, 1.0 / pulses_a_beat) : since);
}

}  // namespace gobo
