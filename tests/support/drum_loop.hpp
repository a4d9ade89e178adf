#pragma once

#include <cmath>
#include <numbers>
#include <random>
#include <vector>

namespace gobo::test {

/// Mono, at 48 kHz.
using Samples = std::vector<float>;
inline constexpr int drum_rate = 48'000;

struct DrumKit {
    Samples kick;
    Samples snare;
    Samples hat;
};

inline Samples tone(double hertz, double amplitude, double seconds) {
    Samples samples(static_cast<std::size_t>(seconds * drum_rate));
    for (std::size_t i = 0; i < samples.size(); ++i) {
        const double phase = 2 * std::numbers::pi * hertz * static_cast<double>(i) / drum_rate;
        samples[i] = static_cast<float>(amplitude * std::sin(phase));
    }
    return samples;
}

/// A falling sine, a sine in noise, and bright noise.
inline DrumKit synthetic_kit() {
    std::minstd_rand dice(1);
    const auto noise = [&] { return 2.0 * static_cast<double>(dice()) / std::minstd_rand::max() - 1; };
    const auto drum = [](double decay, auto wave) {
        Samples samples(static_cast<std::size_t>(6 * decay * drum_rate));
        for (std::size_t i = 0; i < samples.size(); ++i) {
            const double time = static_cast<double>(i) / drum_rate;
            samples[i] = static_cast<float>(std::exp(-time / decay) * wave(time));
        }
        return samples;
    };
    constexpr double turn = 2 * std::numbers::pi;
    double last = 0;
    return {
        drum(0.12, [&](double t) { return 0.9 * std::sin(turn * (50 * t + 3 * (1 - std::exp(-t / 0.03)))); }),
        drum(0.05, [&](double t) { return 0.3 * std::sin(turn * 190 * t) + 0.4 * noise(); }),
        drum(0.015, [&](double) {
            const double before = std::exchange(last, noise());
            return 0.15 * (last - before);
        })};
}

struct DrumLoop {
    Samples samples;
    /// In seconds.
    std::vector<double> hits;
};

/// Bars of a breakbeat, after half a second of silence: hats on the eighths, and kicks between them too.
inline DrumLoop drum_loop(const DrumKit& kit, double bpm, int bars, float gain = 0.5F) {
    const double sixteenth = 15 / bpm;
    DrumLoop loop{Samples(static_cast<std::size_t>((1 + 16 * bars * sixteenth) * drum_rate))};
    for (int step = 0; step < 16 * bars; ++step) {
        const double time = 0.5 + step * sixteenth;
        bool is_hit = false;
        for (const auto& [drum, pattern] :
             {std::pair(&kit.kick, "x......x..x....."), std::pair(&kit.snare, "....x.......x..x"),
              std::pair(&kit.hat, "x.x.x.x.x.x.x.x.")}) {
            if (pattern[step % 16] != 'x') continue;
            is_hit = true;
            auto at = static_cast<std::size_t>(time * drum_rate);
            for (std::size_t i = 0; i < drum->size() && at < loop.samples.size(); ++i)
                loop.samples[at++] += gain * (*drum)[i];
        }
        if (is_hit) loop.hits.push_back(time);
    }
    return loop;
}

}  // namespace gobo::test
