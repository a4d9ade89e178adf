#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "audio_analysis.hpp"
#include "params.hpp"
#include "ticks.hpp"

namespace gobo {

/// The tempo and the controllers, as they are for one frame.
struct ControlValues {
    static constexpr double default_bpm = 120;

    double bpm = default_bpm;
    /// Set once taps or a MIDI clock say where the beats fall. Until then they count from time 0.
    std::optional<double> beats;
    /// All from 0 to 1.
    std::array<float, 128> cc{};
    std::array<float, 128> notes{};
    std::map<std::string, float, std::less<>> osc;
};

/// All that a modulator may depend on. Null is silence, and controllers that nobody has touched.
struct ModulatorInputs {
    Ticks time{};
    std::uint64_t seed = 0;
    std::shared_ptr<const AudioAnalysis> audio;
    std::shared_ptr<const ControlValues> controls;

    double beats() const;
};

/// Moves a number, point or colour: FROM..TO:SOURCE, or keyframes VALUE@TIME,... It has no memory, so any
/// frame's value can be had without those before it.
struct Modulator {
    /// Those from `level` to `onset` are in the order of AudioAnalysis::Levels.
    // clang-format off
    enum class Source { ramp, sine, triangle, saw, square, noise, level, bass, mid, treble, onset, cc, note, osc, keyframes };
    static constexpr std::array source_names{
        "ramp", "sine", "triangle", "saw", "square", "noise", "level", "bass", "mid", "treble", "onset", "cc", "note", "osc"};
    // clang-format on

    enum class Easing { linear, smooth, in, out, step };
    static constexpr std::array easing_names{"linear", "smooth", "in", "out", "step"};

    struct Key {
        Value value;
        double time = 0;
        /// Of the way to this key from the one before.
        Easing easing = Easing::linear;
    };

    /// Whether the text is meant for one, be it right or wrong.
    static bool is_meant(const ParamSpec& spec, std::string_view text);
    /// Throws a UsageError with an example of the right form.
    static Modulator parse(const ParamSpec& spec, std::string_view text);

    bool follows_audio() const { return source >= Source::level && source <= Source::onset; }
    bool follows_midi() const { return source == Source::cc || source == Source::note; }

    Value value(const ModulatorInputs& inputs) const;
    /// For use before any frame: the first key or, of colours, the most transparent, since that decides
    /// whether the outputs get alpha.
    const Value& resting_value() const;

    std::string text;
    Source source = Source::keyframes;
    /// FROM and TO, or the keyframes. A ramp is two keyframes.
    std::vector<Key> keys;
    /// Whether `period` and the keys' times are in beats, and not seconds.
    bool in_beats = false;
    double period = 1;
    /// Seconds to cover 95% of a rise and of a fall in the sound.
    double attack = 0;
    double release = 0.25;
    /// Of a controller or note.
    int number = 0;
    std::string address;
    /// So that two parameters get different noise.
    std::uint64_t salt = 0;
};

/// Null for a plain value, and for none.
inline const Modulator* modulator_in(const std::optional<Value>& setting) {
    const auto* held = setting ? std::get_if<Modulated>(&*setting) : nullptr;
    return held != nullptr ? held->modulator.get() : nullptr;
}

}  // namespace gobo
