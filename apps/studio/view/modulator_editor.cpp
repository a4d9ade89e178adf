#include "modulator_editor.hpp"

#include <fmt/core.h>

#include "text.hpp"

namespace gobo::studio {
namespace {

using Source = Modulator::Source;

struct SourceRow {
    const char* label;
    /// What follows the source's name: its heading, and what it is at first.
    const char* detail;
    const char* initial;
};

/// In the order of Modulator::Source.
constexpr std::array<SourceRow, 15> source_rows{{{"Ramp", "Time", "2s"},
                                                 {"Sine wave", "Period", "4beats"},
                                                 {"Triangle wave", "Period", "4beats"},
                                                 {"Saw wave", "Period", "1beat"},
                                                 {"Square wave", "Period", "2beats"},
                                                 {"Noise", "Period", "1s"},
                                                 {"Sound: level", "Attack:release", "0ms:250ms"},
                                                 {"Sound: bass", "Attack:release", "0ms:250ms"},
                                                 {"Sound: mid", "Attack:release", "0ms:250ms"},
                                                 {"Sound: treble", "Attack:release", "0ms:250ms"},
                                                 {"Sound: onsets", "Attack:release", "0ms:250ms"},
                                                 {"MIDI controller", "Number", "1"},
                                                 {"MIDI note", "Number", "36"},
                                                 {"OSC", "Address", "/1/fader1"},
                                                 {"Keyframes"}}};

/// FROM..TO:SOURCE:DETAIL, taken apart.
struct Parts {
    Value from;
    Value to;
    Source source;
    std::string detail;

    std::string text(const ParamSpec& spec) const {
        if (source == Source::keyframes)
            return fmt::format("{}@0s,{}@2s", spec.format(from), spec.format(to));
        return fmt::format("{}..{}:{}{}{}", spec.format(from), spec.format(to),
                           Modulator::source_names.at(static_cast<int>(source)), detail.empty() ? "" : ":",
                           detail);
    }
};

Parts parts_of(const Modulator& modulator) {
    const std::size_t colon = modulator.text.find(':', modulator.text.find(':') + 1);
    return {modulator.keys.front().value, modulator.keys.back().value, modulator.source,
            colon != std::string::npos ? modulator.text.substr(colon + 1) : ""};
}

/// Somewhere for a new modulator to go that shows what it does.
Value far_from(const ParamSpec& spec, const Value& value) {
    if (const auto* point = std::get_if<Point>(&value)) return Point{point->x < 0.6 ? 0.8 : 0.2, point->y};
    if (const auto* color = std::get_if<Rgba>(&value))
        return color->r > 127 ? Rgba{0, 229, 255, color->a} : Rgba{255, 45, 149, color->a};
    const auto* whole = std::get_if<int>(&value);
    const double number = whole != nullptr ? *whole : std::get<double>(value);
    const double step = std::min(std::max(2 * std::abs(number), 1.0), spec.max - spec.min);
    const double far = std::clamp(spec.max - number >= number - spec.min ? number + step : number - step,
                                  spec.min, spec.max);
    return whole != nullptr ? Value(static_cast<int>(far)) : Value(far);
}

/// Gives the width that is left beside it.
float draw_label(const char* text, float width) {
    const float label = std::round(std::clamp(width * 0.34F, px(82), px(110)));
    ImGui::Dummy({label, ImGui::GetFrameHeight()});
    draw_text(item_area(), text, color::dim);
    ImGui::SameLine(0, 0);
    return width - label;
}

class ModulatorEditor {
public:
    ModulatorEditor(Ui& ui, const EffectSpec& effect, std::size_t index, const Setter& set)
        : ui_(ui),
          spec_(effect.param(index)),
          modulator_(modulator_in(effect.values[index])),
          value_(effect.value(index)),
          set_(set) {}

    void draw(float width) {
        draw_sources(width);
        if (modulator_ == nullptr) return;
        if (modulator_->source != Source::keyframes) draw_parts(width);
        if (const auto typed = text_field("##text", modulator_->text, draw_label("As text", width)))
            give(*typed);
        const Studio& studio = ui_.studio;
        if (modulator_->follows_audio() && !studio.status().modulation.audio)
            paragraph("There is no sound. Choose a microphone at the top of the window.", color::warning);
        if (modulator_->follows_midi() && !studio.midi_name()) paragraph("MIDI is off.", color::warning);
    }

private:
    void give(const std::string& text) {
        ui_.studio.notices.attempt([&] { set_(spec_.parse_setting(text), false); }, Notice::Topic::chain);
    }

    void draw_sources(float width) {
        const int chosen = modulator_ != nullptr ? static_cast<int>(modulator_->source) : -1;
        if (!begin_dropdown("source", chosen < 0 ? "Nothing" : source_rows.at(chosen).label,
                            draw_label("Follows", width)))
            return;
        for (int i = -1; i < std::ssize(source_rows); ++i) {
            if (!list_row(i, nullptr, i < 0 ? "Nothing" : source_rows.at(i).label, i == chosen)) continue;
            ImGui::CloseCurrentPopup();
            if (i != chosen) i < 0 ? give(spec_.format(value_)) : follow(static_cast<Source>(i));
        }
        end_popup();
    }

    void follow(Source source) {
        Parts parts = modulator_ != nullptr ? parts_of(*modulator_) : Parts{value_, far_from(spec_, value_)};
        parts.source = source;
        if (source != Source::keyframes) parts.detail = source_rows.at(static_cast<int>(source)).initial;
        give(parts.text(spec_));
    }

    void draw_parts(float width) {
        Parts parts = parts_of(*modulator_);
        for (const auto& [name, end] : {std::pair("from", &Parts::from), std::pair("to", &Parts::to)}) {
            ParamSpec named = spec_;
            named.name = named.label = name;
            const auto set_end = [parts, member = end, spec = spec_, set = set_](const Value& value,
                                                                                 bool dragging) mutable {
                parts.*member = value;
                set(spec.parse_setting(parts.text(spec)), dragging);
            };
            draw_control(ui_, named, parts.*end, set_end, width);
        }
        const SourceRow& row = source_rows.at(static_cast<int>(parts.source));
        if (const auto typed =
                text_field("##detail", parts.detail, draw_label(row.detail, width), row.initial)) {
            parts.detail = *typed;
            give(parts.text(spec_));
        }
    }

    Ui& ui_;
    const ParamSpec& spec_;
    const Modulator* modulator_;
    const Value value_;
    const Setter& set_;
};

}  // namespace

void draw_midi_learn(Ui& ui, const MidiTarget& target) {
    Studio& studio = ui.studio;
    const MidiBinding* binding = studio.bindings.find(target);
    if (binding != nullptr && button("forget", "Forget " + binding->label(), Look::plain, -1))
        studio.bindings.forget(target);
    if (!studio.midi_name()) {
        if (button("midi", "Switch MIDI on, to bind it", Look::plain, -1)) studio.set_midi("");
        return;
    }
    ui.learning = target;
    paragraph(studio.midi_ports().empty() ? "Plug in a MIDI controller to bind it."
              : target.effect.empty()     ? "Press a pad to bind it."
                                          : "Move a knob, or press a pad, to bind it.",
              color::accent);
}

void draw_modulator_editor(Ui& ui, const EffectSpec& effect, std::size_t index, const Setter& set,
                           float width) {
    const ParamSpec& spec = effect.param(index);
    if (!spec.can_modulate() && !MidiTarget::can_bind(spec)) return;
    bool opens = ImGui::IsItemHovered() && ImGui::IsMouseReleased(ImGuiMouseButton_Right);
    ImGui::PushID(static_cast<int>(index));
    const MidiTarget target = MidiTarget::of_param(ui.studio.chain.spec(), effect, index);
    const Modulator* modulator = modulator_in(effect.values[index]);
    const MidiBinding* binding = ui.studio.bindings.find(target);
    if (modulator != nullptr || binding != nullptr) {
        opens |= ImGui::InvisibleButton("follows", {width, px(14)});
        Rect line = item_area();
        cut_right(line, ImGui::GetFrameHeight());
        draw_text(line, modulator != nullptr ? modulator->text : binding->label(),
                  ImGui::IsItemHovered() ? color::text : color::accent, Face::small, 1);
    }
    if (opens) ImGui::OpenPopup("modulator");
    ImGui::SetNextWindowSize({px(330), 0});
    ImGui::PushStyleVar(ImGuiStyleVar_Alpha, 1);
    if (ImGui::BeginPopup("modulator")) {
        heading(fmt::format("{}: {}", effect.type->name, spec.name).c_str());
        if (spec.can_modulate())
            ModulatorEditor(ui, effect, index, set).draw(ImGui::GetContentRegionAvail().x);
        if (MidiTarget::can_bind(spec)) draw_midi_learn(ui, target);
        end_popup();
    }
    ImGui::PopStyleVar();
    ImGui::PopID();
}

}  // namespace gobo::studio
