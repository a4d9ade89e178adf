#include "modulator.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace gobo {
namespace {

using Source = Modulator::Source;
using Easing = Modulator::Easing;

/// So that a frame that falls on the end of a period, but for rounding, belongs to the next.
constexpr double rounding_slack = 1e-9;

double eased(double share, Easing easing) {
    switch (easing) {
        case Easing::smooth: return share * share * (3 - 2 * share);
        case Easing::in: return share * share;
        case Easing::out: return share * (2 - share);
        case Easing::step: return 0;
        case Easing::linear: break;
    }
    return share;
}

/// A point's y goes by a share of its own.
Value between(const Value& from, const Value& to, double share, double y_share) {
    if (const auto* real = std::get_if<double>(&from)) return std::lerp(*real, std::get<double>(to), share);
    if (const auto* point = std::get_if<Point>(&from)) {
        return Point{std::lerp(point->x, std::get<Point>(to).x, share),
                     std::lerp(point->y, std::get<Point>(to).y, y_share)};
    }
    const auto whole = [&](double a, double b) { return std::lround(std::lerp(a, b, share)); };
    if (const auto* first = std::get_if<int>(&from))
        return static_cast<int>(whole(*first, std::get<int>(to)));
    const auto channel = [&](std::uint8_t Rgba::* of) {
        return static_cast<std::uint8_t>(whole(std::get<Rgba>(from).*of, std::get<Rgba>(to).*of));
    };
    return Rgba{channel(&Rgba::r), channel(&Rgba::g), channel(&Rgba::b), channel(&Rgba::a)};
}

Value value_of_keys(const std::vector<Modulator::Key>& keys, double time) {
    const auto next = std::ranges::upper_bound(keys, time + rounding_slack, {}, &Modulator::Key::time);
    if (next == keys.begin() || next == keys.end()) return (next == keys.end() ? keys.back() : *next).value;
    const Modulator::Key& last = *std::prev(next);
    const double share = eased(std::max(time - last.time, 0.0) / (next->time - last.time), next->easing);
    return between(last.value, next->value, share, share);
}

/// Value noise: a new height for each period, by SplitMix64's finaliser.
double noise_at(double periods, std::uint64_t seed) {
    const auto height = [seed](double step) {
        std::uint64_t bits =
            seed + 0x9e3779b97f4a7c15 * static_cast<std::uint64_t>(static_cast<std::int64_t>(step));
        bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
        bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
        return static_cast<double>((bits ^ (bits >> 31)) >> 11) * 0x1p-53;
    };
    const double step = std::floor(periods);
    return std::lerp(height(step), height(step + 1), eased(periods - step, Easing::smooth));
}

double wave_at(Source source, double periods) {
    const double phase = std::max(periods - std::floor(periods + rounding_slack), 0.0);
    switch (source) {
        case Source::sine: return 0.5 - 0.5 * std::cos(2 * std::numbers::pi * phase);
        case Source::triangle: return 1 - std::abs(2 * phase - 1);
        case Source::square: return phase + rounding_slack < 0.5 ? 0 : 1;
        default: return phase;
    }
}

/// The highest that an envelope follower gets within the frame. It starts far enough back to have forgotten
/// where it started.
double envelope(const Modulator& modulator, const AudioAnalysis& audio) {
    constexpr double hop = 1.0 / AudioAnalysis::hops_a_second;
    const auto rate = [](double time) {
        return time > 0 ? static_cast<float>(1 - std::exp(-3 * hop / time)) : 1;
    };
    const float rise = rate(modulator.attack);
    const float fall = rate(modulator.release);
    const auto band = static_cast<std::size_t>(modulator.source) - static_cast<std::size_t>(Source::level);
    const auto settling =
        static_cast<std::ptrdiff_t>(2 * std::max(modulator.attack, modulator.release) / hop);
    const std::ptrdiff_t frame = std::ssize(audio.history) - audio.frame_hops;
    float level = 0;
    float highest = 0;
    for (auto i = std::max<std::ptrdiff_t>(frame - settling, 0); i < std::ssize(audio.history); ++i) {
        const float target = audio.history[i][band];
        level += (target > level ? rise : fall) * (target - level);
        if (i >= frame) highest = std::max(highest, level);
    }
    return std::min(highest, 1.0F);
}

double position_of_control(const Modulator& modulator, const ControlValues& controls) {
    if (modulator.source == Source::cc) return controls.cc.at(modulator.number);
    if (modulator.source == Source::note) return controls.notes.at(modulator.number);
    const auto sent = controls.osc.find(modulator.address);
    return sent != controls.osc.end() ? sent->second : 0;
}

}  // namespace

bool Modulated::operator==(const Modulated& other) const {
    return modulator->text == other.modulator->text;
}

double ModulatorInputs::beats() const {
    const double counted = to_seconds(time) * (controls ? controls->bpm : ControlValues::default_bpm) / 60;
    return controls ? controls->beats.value_or(counted) : counted;
}

Value Modulator::value(const ModulatorInputs& inputs) const {
    const double time = in_beats ? inputs.beats() : to_seconds(inputs.time);
    if (source == Source::keyframes || source == Source::ramp) return value_of_keys(keys, time);
    if (source == Source::noise) {
        const std::uint64_t seed = salt + inputs.seed * 0xd1342543de82ef95;
        return between(keys[0].value, keys[1].value, noise_at(time / period, seed),
                       noise_at(time / period, ~seed));
    }
    double share = 0;
    if (source < Source::noise) {
        share = wave_at(source, time / period);
    } else if (follows_audio()) {
        if (inputs.audio) share = envelope(*this, *inputs.audio);
    } else if (inputs.controls) {
        share = position_of_control(*this, *inputs.controls);
    }
    return between(keys[0].value, keys[1].value, share, share);
}

const Value& Modulator::resting_value() const {
    return std::ranges::min_element(
               keys, {},
               [](const Key& key) {
                   return std::holds_alternative<Rgba>(key.value) ? std::get<Rgba>(key.value).a : 0;
               })
        ->value;
}

}  // namespace gobo
