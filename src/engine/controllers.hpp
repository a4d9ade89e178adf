#pragma once

#include <mutex>
#include <span>

#include "tempo.hpp"

namespace gobo {

/// A MIDI message that Gobo has a use for, on any channel.
struct MidiMessage {
    enum class Kind { note, cc, program, pulse, locate };

    /// Nothing for any other message, and for one that is malformed.
    static std::optional<MidiMessage> parse(std::span<const std::uint8_t> bytes);

    Kind kind;
    /// For `locate`, the pulse of the song that comes next.
    int number = 0;
    /// From 0 to 1. It is 0 for a note's release.
    float value = 0;
};

/// What the tempo, MIDI and OSC controls stand at, for modulators to follow. Any thread may call it. It reads
/// the steady clock unless it is given another.
class Controllers {
public:
    /// Seconds.
    using Now = double (*)();

    Controllers();
    explicit Controllers(Now now) : now_(now) {}

    /// Throws a UsageError outside the range of Tempo::spec().
    void set_bpm(double bpm);
    double bpm() const;
    void tap(double seconds_ago = 0);
    void receive(const MidiMessage& message);
    /// The value is clamped to 0 to 1. Only the first 1,024 addresses are kept.
    void receive_osc(const std::string& address, double value);

    std::shared_ptr<const ControlValues> values() const;

private:
    /// A MIDI control's last value above 0 if it is a note, and when it began to fade in or out.
    struct Control {
        float value = 0;
        std::optional<double> since;
    };

    Now now_;
    mutable std::mutex mutex_;
    Tempo tempo_;
    std::array<Control, 128> cc_;
    std::array<Control, 128> notes_;
    decltype(ControlValues::osc) osc_;
};

}  // namespace gobo
