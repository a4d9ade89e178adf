#include <fmt/core.h>

#include <cmath>

#include "controls.hpp"
#include "crossfade.hpp"
#include "file_kinds.hpp"

namespace gobo::studio {
namespace {

std::string label_of(const AudioChoice& audio) {
    const std::optional<Endpoint>& chosen = audio.chosen();
    if (!chosen) return "Sound";
    if (!chosen->is_live()) return std::filesystem::path(chosen->name).filename().string();
    if (audio.is_lost()) return "No signal";
    return chosen->kind == Endpoint::Kind::microphone ? "Mic is on" : "System";
}

void draw_audio_choices(Ui& ui) {
    Studio& studio = ui.studio;
    const std::string chosen = studio.audio.chosen() ? studio.audio.chosen()->name : "";
    int rows = 0;
    const auto offer = [&](const char* picture, const std::string& label, bool is_chosen) {
        const bool clicked = list_row(rows++, picture, label, is_chosen);
        if (clicked) ImGui::CloseCurrentPopup();
        return clicked;
    };
    if (offer(icon::film, "The source's own", chosen.empty())) studio.audio.open(std::nullopt);
    for (const Microphone& microphone : studio.microphones()) {
        // Two of one kind have one name.
        const bool has_twin =
            std::ranges::count(studio.microphones(), microphone.name, &Microphone::name) > 1;
        const std::string name = "mic:" + (has_twin ? microphone.id : microphone.name);
        if (offer(icon::microphone, microphone.name,
                  chosen == name || (chosen == "mic" && microphone.is_default)))
            studio.audio.open(parse_audio(name));
    }
    if (offer(icon::speaker, "What the computer plays", chosen == "system"))
        studio.audio.open(parse_audio("system"));
    if (offer(icon::music, "A sound file…", !chosen.empty() && !studio.audio.is_listening())) {
        ui.dialogs.choose_file(
            {.title = "Open a sound file", .extensions = extensions_of(FileKind::audio)},
            [&studio](const std::string& path) { studio.audio.open(Endpoint::of_file(path)); });
    }
}

/// A bar for each of level, bass, mid and treble, and one for onsets.
void draw_meter(const ModulatorInputs& inputs) {
    ImGui::Dummy({px(34), ImGui::GetFrameHeight()});
    tip("What level, bass, mid, treble and onset stand at");
    Rect area = item_area();
    area.expand({0, -px(3)});
    for (int source = static_cast<int>(Modulator::Source::level);
         source <= static_cast<int>(Modulator::Source::onset); ++source) {
        const Modulator follower{.source = static_cast<Modulator::Source>(source), .keys = {{0.0}, {1.0}}};
        Rect bar = cut_left(area, px(5));
        cut_left(area, px(2));
        fill(bar, color::field);
        fill(cut_bottom(bar, std::round(bar.height() *
                                        static_cast<float>(std::get<double>(follower.value(inputs))))),
             follower.source == Modulator::Source::onset ? color::accent : color::good);
    }
}

void draw_audio(Ui& ui) {
    const AudioChoice& audio = ui.studio.audio;
    const bool is_open = begin_dropdown("audio", label_of(audio), px(104), px(250));
    if (is_open) {
        draw_audio_choices(ui);
        end_popup();
    }
    if (audio.is_listening()) outline(item_area(), audio.is_lost() ? color::warning : color::bad, 5, 2);
    tip("The sound that parameters follow, and that is recorded");
    ImGui::SameLine(0, px(6));
    draw_meter(ui.studio.status().modulation);
}

void draw_tempo(Ui& ui) {
    Studio& studio = ui.studio;
    const double bpm = std::round(10 * studio.controllers->bpm()) / 10;
    const bool is_open = begin_dropdown("tempo", fmt::format("{:.0f} BPM", bpm), px(96), px(290));
    if (is_open) {
        ParamSpec tempo = Tempo::spec();
        tempo.label = "Tempo";
        tempo.unit = "BPM";
        draw_control(ui, tempo, bpm, [&studio](const Value& value, bool) {
            studio.controllers->set_bpm(std::get<double>(value));
        });
        ParamSpec fade = Crossfade::spec();
        fade.help = "How long one look dissolves into the next";
        draw_control(ui, fade, studio.fade,
                     [&studio](const Value& value, bool) { studio.fade = std::get<double>(value); });
        end_popup();
    }
    tip("The tempo, and the fade between looks");
    ImGui::SameLine(0, px(2));
    button("tap", "Tap");
    // At the press, since that is what is in time.
    if (ImGui::IsItemActivated()) studio.controllers->tap();
    tip("Tap the beats, beginning with the first of a bar (T)");
    if (!has_modulator(studio.chain.spec(), &Modulator::in_beats)) return;
    const double beats = studio.status().modulation.beats();
    if (beats - std::floor(beats) < 0.25) outline(item_area(), color::accent, 5, 1);
}

void draw_midi(Ui& ui) {
    Studio& studio = ui.studio;
    const bool is_on = studio.midi_name().has_value();
    if (button("midi", "MIDI", is_on ? Look::selected : Look::plain))
        studio.set_midi(is_on ? std::nullopt : std::optional<std::string>(""));
    std::string ports;
    for (const std::string& port : studio.midi_ports())
        ports += (ports.empty() ? "Listening to " : ", ") + port;
    tip("Right-click a control or a key to bind it to a knob or pad",
        is_on && ports.empty() ? "No MIDI port yet" : ports);
}

}  // namespace

void draw_performance(Ui& ui) {
    draw_audio(ui);
    ImGui::SameLine(0, px(8));
    draw_tempo(ui);
    ImGui::SameLine(0, px(8));
    draw_midi(ui);
}

}  // namespace gobo::studio
