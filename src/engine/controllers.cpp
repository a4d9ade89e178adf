#include "controllers.hpp"

#include <algorithm>
#include <chrono>

namespace gobo {
namespace {

/// Where a knob stands is not known until it is first moved. Its parameter glides there, in this many
/// seconds.
constexpr double first_glide = 0.25;
/// So that a pad that is struck and let go between two frames still shows.
constexpr double note_release = 0.2;
constexpr int all_sound_off = 120;
constexpr int all_notes_off = 123;

double steady_seconds() {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace

std::optional<MidiMessage> MidiMessage::parse(std::span<const std::uint8_t> bytes) {
    if (bytes.empty() || std::ranges::any_of(bytes.subspan(1), [](std::uint8_t byte) { return byte > 127; }))
        return std::nullopt;
    if (bytes[0] == 0xf8) return {{Kind::pulse}};
    if (bytes[0] == 0xfa) return {{Kind::locate}};
    const int status = bytes[0] & 0xf0;
    if (bytes.size() == 2 && status == 0xc0) return {{Kind::program, bytes[1]}};
    if (bytes.size() != 3) return std::nullopt;
    // A song position counts sixteenth notes.
    if (bytes[0] == 0xf2) return {{Kind::locate, 6 * (bytes[1] + 128 * bytes[2])}};
    const float value = static_cast<float>(bytes[2]) / 127;
    if (status == 0x80 || status == 0x90) return {{Kind::note, bytes[1], status == 0x90 ? value : 0}};
    if (status == 0xb0) return {{Kind::cc, bytes[1], value}};
    return std::nullopt;
}

Controllers::Controllers() : Controllers(steady_seconds) {}

void Controllers::set_bpm(double bpm) {
    const std::scoped_lock lock(mutex_);
    tempo_.set(bpm, now_());
}

double Controllers::bpm() const {
    const std::scoped_lock lock(mutex_);
    return tempo_.bpm();
}

void Controllers::tap(double seconds_ago) {
    const std::scoped_lock lock(mutex_);
    tempo_.tap(now_() - seconds_ago);
}

void Controllers::receive(const MidiMessage& message) {
    const std::scoped_lock lock(mutex_);
    const double now = now_();
    switch (message.kind) {
        case MidiMessage::Kind::pulse: return tempo_.pulse(now);
        case MidiMessage::Kind::locate: return tempo_.locate(message.number);
        case MidiMessage::Kind::cc: {
            Control& knob = cc_.at(message.number);
            knob = {message.value, knob.since.value_or(now)};
            if (message.number != all_sound_off && message.number != all_notes_off) break;
            for (Control& pad : notes_) pad.since = pad.since.value_or(now);
            break;
        }
        case MidiMessage::Kind::note: {
            Control& pad = notes_.at(message.number);
            pad = message.value > 0 ? Control{message.value} : Control{pad.value, pad.since.value_or(now)};
            break;
        }
        case MidiMessage::Kind::program: break;
    }
}

void Controllers::receive_osc(const std::string& address, double value) {
    constexpr std::size_t most_addresses = 1024;
    const std::scoped_lock lock(mutex_);
    if (osc_.size() < most_addresses || osc_.contains(address))
        osc_[address] = static_cast<float>(std::clamp(value, 0.0, 1.0));
}

std::shared_ptr<const ControlValues> Controllers::values() const {
    const std::scoped_lock lock(mutex_);
    const double now = now_();
    const auto values = std::make_shared<ControlValues>(
        ControlValues{.bpm = tempo_.bpm(), .beats = tempo_.beats(now), .osc = osc_});
    const auto passed = [now](const Control& control, double length) {
        return static_cast<float>(std::min((now - control.since.value_or(now)) / length, 1.0));
    };
    std::ranges::transform(cc_, values->cc.begin(),
                           [&](const Control& knob) { return knob.value * passed(knob, first_glide); });
    std::ranges::transform(notes_, values->notes.begin(),
                           [&](const Control& pad) { return pad.value * (1 - passed(pad, note_release)); });
    return values;
}

}  // namespace gobo
