// The studio's sound, tempo and controllers.
#include "preset.hpp"
#include "studio.hpp"
#include "text.hpp"

namespace gobo::studio {

// No microphone or MIDI port is opened because it was last time.
void Studio::begin_performance(const Performance& asked, const SavedState& saved) {
    bindings.all = saved.bindings;
    fade = asked.fade.value_or(saved.fade);
    controllers->set_bpm(asked.bpm.value_or(saved.bpm));
    session_.set_controllers(controllers);
    if (asked.audio) audio.open(asked.audio);
    set_midi(asked.midi);
}

void Studio::set_midi(std::optional<std::string> name) {
    // Closing waits for its thread.
    if (midi_) watcher_thread_.post([old = std::move(midi_)]() mutable { old.reset(); });
    midi_name_ = std::move(name);
    if (!midi_name_) return;
    const auto tell = [this](Notice::Kind kind) {
        return tasks_.deferred([this, kind](const std::string& line) { notices.add(kind, line); });
    };
    midi_ = std::make_unique<MidiInput>(*midi_name_, std::bind_front(&Studio::receive_midi, this),
                                        tell(Notice::Kind::warning), tell(Notice::Kind::news));
}

void Studio::receive_midi(std::span<const std::uint8_t> bytes) {
    const std::optional<MidiMessage> message = MidiMessage::parse(bytes);
    if (!message) return;
    controllers->receive(*message);
    if (message->kind == MidiMessage::Kind::pulse) return;
    tasks_.post([this, message = *message] {
        notices.attempt([&] {
            const MidiBindings::Action action = bindings.receive(message, chain.spec(), status_.modulation);
            if (!action.edits.empty()) chain.apply(action.edits, ChainEditor::Gesture::remote);
            if (action.key) recall(*action.key);
        });
    });
}

void Studio::switch_look(const std::string& name) {
    if (!parse_number(name)) return switch_look(load_builtin_preset(name));
    const ParamSpec number{
        .name = "a key", .type = ParamType::integer, .min = 1, .max = static_cast<double>(keys_.size())};
    recall(std::get<int>(number.parse(name)) - 1);
}

std::vector<std::string> Studio::performance_words(bool is_live) const {
    std::vector<std::string> words;
    if (audio.chosen()) words = {"--audio", audio.chosen()->name};
    if (has_modulator(chain.spec(), &Modulator::in_beats) && controllers->bpm() != ControlValues::default_bpm)
        words.insert(words.end(), {"--bpm", fmt::format("{:.5g}", controllers->bpm())});
    if (midi_name_ || has_modulator(chain.spec(), &Modulator::follows_midi))
        words.push_back(midi_name_.value_or("").empty() ? "--midi" : "--midi=" + *midi_name_);
    if (osc_address_ &&
        has_modulator(chain.spec(), [](const Modulator& modulator) { return !modulator.address.empty(); })) {
        const auto& [host, port] = *osc_address_;
        words.insert(words.end(),
                     {"--osc", host.find(':') != std::string::npos ? fmt::format("[{}]:{}", host, port)
                                                                   : fmt::format("{}:{}", host, port)});
    }
    if (fade > 0 && is_live) words.insert(words.end(), {"--fade", fmt::format("{}", fade)});
    return words;
}

}  // namespace gobo::studio
