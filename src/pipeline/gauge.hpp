#pragma once

#include <map>

#include "clock.hpp"
#include "decks.hpp"

namespace gobo {

/// How a run has done lately.
struct Readings {
    struct EffectCost {
        Place place = Place::cpu;
        double milliseconds = 0;
    };

    /// Pictures rendered in a second.
    double fps = 0;
    /// From a frame's being due until it has been rendered.
    double latency_ms = 0;
    /// By ChosenEffect::id, for those that have drawn.
    std::map<int, EffectCost> effects;
};

/// Makes readings that are steady enough to be read, from means over spans of half a second or more.
class Gauge {
public:
    void rendered(Clock::time_point due, Clock::time_point now, const std::vector<Decks::Cost>& costs);

    /// Says that rendering stops, so that the wait is not taken for slowness.
    void rest();

    const Readings& readings() const { return readings_; }

private:
    Readings readings_;
    std::optional<Clock::time_point> since_;
    int frames_ = 0;
    Clock::duration latency_{};
    std::vector<Decks::Cost> costs_before_;
};

}  // namespace gobo
