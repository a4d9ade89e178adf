#include <fmt/core.h>

#include <cmath>
#include <numbers>

#include "modulator_editor.hpp"

namespace gobo::studio {
namespace {

/// A gobo: the stencil that gives a lamp's beam its pattern.
void draw_logo(ImVec2 centre) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddCircleFilled(centre, px(11), color::accent, 32);
    list.AddCircleFilled(centre, px(24) / 10, color::panel, 16);
    for (int hole = 0; hole < 6; ++hole) {
        const float angle = static_cast<float>(hole) * std::numbers::pi_v<float> / 3;
        list.AddCircleFilled(centre + ImVec2(std::sin(angle), std::cos(angle)) * px(66) / 10, px(20) / 10,
                             color::panel, 16);
    }
}

void draw_key(Ui& ui, std::size_t index, float width) {
    Studio& studio = ui.studio;
    const std::string label = studio.keys().at(index).label;
    const bool active = studio.active_key() == index;
    ImGui::PushID(static_cast<int>(index));
    if (ImGui::InvisibleButton("key", {width, px(38)}))
        ui.act([&] { label.empty() ? studio.store(index) : studio.recall(index); });
    Rect area = item_area();
    const bool hovered = ImGui::IsItemHovered();
    fill(area,
         active          ? color::accent_wash
         : hovered       ? color::field
         : label.empty() ? color::panel
                         : color::card,
         6);
    if (active) outline(area, color::accent, 6, 1);
    area.expand({-px(6), -px(4)});
    draw_text(cut_top(area, px(15)), std::to_string(index + 1), active ? color::accent : color::faint,
              Face::small);
    draw_text(area, label.empty() && hovered ? "keep" : label, active ? color::accent : color::text,
              Face::small);
    if (label.empty()) {
        tip(fmt::format("Click, or press Ctrl+{}, to keep the chain here", index + 1));
    } else {
        tip(fmt::format("Press {0} to switch to it. Ctrl+{0} keeps the present chain here.", index + 1),
            label);
    }
    ImGui::SetNextWindowSize({px(220), 0});
    if (ImGui::BeginPopupContextItem("menu")) {
        const bool keep = list_row(0, nullptr, "Keep the chain here", false);
        const bool clear = list_row(1, nullptr, "Clear this key", false);
        draw_midi_learn(ui, {.index = index});
        if (keep) studio.store(index);
        if (clear) studio.clear_key(index);
        if (keep || clear) ImGui::CloseCurrentPopup();
        end_popup();
    }
    ImGui::PopID();
}

}  // namespace

void draw_top_bar(Ui& ui, const Rect& area) {
    const Region bar("top bar", area, color::panel, {12, 10});
    ImGui::Dummy({px(150), ImGui::GetFrameHeight()});
    Rect brand = item_area();
    draw_logo(cut_left(brand, px(24)).center());
    cut_left(brand, px(8));
    draw_text(cut_left(brand, text_width("Gobo ", Face::title)), "Gobo", color::text, Face::title);
    draw_text(brand, "Studio", color::faint, Face::title);
    ImGui::SameLine();
    draw_performance(ui);

    const auto labelled = [](const char* picture, const char* text) {
        return fmt::format("{}  {}", picture, text);
    };
    const std::array labels{labelled(icon::open, "Open preset"), labelled(icon::save, "Save preset"),
                            labelled(icon::terminal, "Copy as command")};
    constexpr std::array actions{ask_for_preset, ask_to_save_preset, copy_command};
    constexpr std::array tips{"Ctrl+O", "Ctrl+S", "The gobo run line for what is on screen (Ctrl+C)"};
    float width = ImGui::GetFrameHeight();
    for (const std::string& label : labels) width += text_width(label) + px(26);
    align_right(width);
    for (std::size_t i = 0; i < labels.size(); ++i) {
        if (button(labels.at(i).c_str(), labels.at(i), Look::quiet)) ui.act([&] { actions.at(i)(ui); });
        tip(tips.at(i));
        ImGui::SameLine();
    }
    if (icon_button(icon::help, "Keys (F1)") || std::exchange(ui.wants_help, false)) ImGui::OpenPopup("keys");
    ImGui::SetNextWindowPos({area.max.x - px(8), area.max.y}, ImGuiCond_Always, {1, 0});
    if (!ImGui::BeginPopup("keys")) return;
    draw_key_help();
    end_popup();
}

void draw_preset_keys(Ui& ui, const Rect& area) {
    const Region bar("preset keys", area, color::clear, {12, 2});
    const std::size_t count = ui.studio.keys().size();
    // Free keys give way to those that have a name to show.
    const auto free = static_cast<float>(std::ranges::count(ui.studio.keys(), "", &PresetKey::label));
    const float room = ImGui::GetContentRegionAvail().x - px(4) * static_cast<float>(count - 1);
    const float named = std::min(room / (static_cast<float>(count) - free / 2), px(96));
    const float spare = (room - named * (static_cast<float>(count) - free / 2)) / static_cast<float>(count);
    for (std::size_t i = 0; i < count; ++i) {
        if (i > 0) ImGui::SameLine(0, px(4));
        draw_key(ui, i, std::floor((ui.studio.keys().at(i).label.empty() ? named / 2 : named) + spare));
    }
}

void draw_status_bar(Ui& ui, const Rect& area) {
    const Region bar("status", area, color::panel, {12, 0});
    const SessionStatus& now = ui.studio.status();
    const LiveStats& stats = now.stats;
    Rect rest = free_area();
    const auto figure = [&](const std::string& text, ImU32 ink, float least, const char* help) {
        const float width =
            std::min(std::max(text_width(text, Face::small) + px(16), px(least)), rest.width());
        if (width < px(24)) return;
        ImGui::SetCursorScreenPos(rest.min);
        ImGui::Dummy({width, rest.height()});
        draw_text(cut_left(rest, width), text, ink, Face::small);
        tip(help);
    };
    if (now.serial == 0) return;
    if (!ui.studio.chain.is_settled())
        draw_text(cut_right(rest, px(70)), "Loading…", color::accent, Face::small, 1);
    const bool paused = ui.studio.player.is_paused();
    const bool behind = stats.fps > 0 && stats.fps < 0.9 * std::min(now.rate.fps(), 60.0);
    figure(fmt::format("{} × {}", now.output.format.size.width, now.output.format.size.height), color::dim, 0,
           "The picture's size");
    figure(paused ? "paused" : fmt::format("{:.1f} fps", stats.fps), behind ? color::warning : color::dim, 62,
           "Pictures rendered in a second");
    figure(fmt::format("{} dropped", now.dropped), color::dim, 0,
           "Frames that an effect or an output has been too slow for");
    figure(fmt::format("latency {:.1f} ms", stats.latency_ms), color::dim, 124,
           "From a frame's arrival until the outputs have it");
    for (const EffectSpec& effect : ui.studio.chain.spec()) {
        const auto cost = stats.effects.find(effect.id);
        if (cost == stats.effects.end() || !effect.enabled) continue;
        const std::string name =
            fmt::format("{} on {}", effect.type->name, cost->second.device == Device::gl ? "GL" : "CPU");
        figure(fmt::format("{} {:.1f} ms", name, cost->second.milliseconds), color::text,
               text_width(name, Face::small) / px(100) * 100 + 64,
               "The time of this effect for a frame, and its back end");
    }
}

}  // namespace gobo::studio
