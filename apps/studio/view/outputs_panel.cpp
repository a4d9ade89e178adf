#include <fmt/core.h>

#include "expected.hpp"
#include "media.hpp"
#include "sharing.hpp"
#include "ui.hpp"

namespace gobo::studio {
namespace {

using Kind = OutputControls::Kind;
using Phase = OutputState::Phase;

std::string state_text(Kind kind, const OutputControls::Output& output) {
    const OutputState& state = output.state;
    if (state.phase == Phase::starting) return "starting";
    if (state.phase == Phase::finishing) return kind == Kind::recording ? "saving" : "stopping";
    if (state.phase == Phase::off) return output.fault.empty() ? "off" : "failed";
    if (kind == Kind::recording) return clock_text(state.length);
    return !state.reported.reading ? "on" : *state.reported.reading ? "being watched" : "on, no viewer";
}

void draw_output(Ui& ui, Kind kind, const char* picture, const char* name, const std::string& help) {
    OutputControls& desk = ui.studio.outputs;
    const OutputControls::Output& output = desk.output(kind);
    const ImU32 lit = kind == Kind::recording ? color::bad : color::good;
    const bool on = output.state.phase == Phase::on;
    ImGui::PushID(name);
    ImGui::Dummy({ImGui::GetContentRegionAvail().x - toggle_width() - px(8), ImGui::GetFrameHeight()});
    tip(help);
    Rect area = item_area();
    draw_text(cut_left(area, px(16)), picture, on ? lit : color::dim, Face::text, 0.5F);
    cut_left(area, px(8));
    draw_text(area, name, color::text);
    draw_text(area, state_text(kind, output),
              on                     ? lit
              : output.fault.empty() ? color::faint
                                     : color::bad,
              Face::small, 1);
    ImGui::SameLine(0, px(8));
    if (toggle("on", output.wanted, lit))
        ui.act([&] {
            kind == Kind::screen && !output.wanted ? ui.projector.open() : desk.set(kind, !output.wanted);
        });

    const std::string said = hide_secrets(output.fault.empty() ? output.warning : output.fault);
    if (!said.empty()) {
        paragraph(sentence(said), output.fault.empty() ? color::warning : color::bad);
        if (button("copy", std::string(icon::copy) + "  Copy", Look::quiet))
            ImGui::SetClipboardText(said.c_str());
        ImGui::SameLine();
        if (button("dismiss", "Dismiss", Look::quiet)) desk.dismiss(kind);
    }
    ImGui::PopID();
}

void draw_export(Ui& ui, const ExportJob& job) {
    const float cancel = px(72);
    ImGui::Dummy({ImGui::GetContentRegionAvail().x - cancel - px(6), ImGui::GetFrameHeight()});
    tip(job.path());
    Rect bar = item_area();
    fill(bar, color::field, 5);
    ImGui::PushClipRect(
        bar.min, {bar.min.x + bar.width() * static_cast<float>(job.share().value_or(0)), bar.max.y}, true);
    fill(bar, rgb(0xffb454, 90), 5);
    ImGui::PopClipRect();
    bar.expand({-px(8), 0});
    draw_text(bar,
              job.share() ? fmt::format("Exporting, {:.0f}%", 100 * *job.share())
                          : fmt::format("Exporting, {} frames", job.frames()),
              color::text);
    ImGui::SameLine();
    if (button("cancel", "Cancel", Look::plain, cancel)) ui.studio.outputs.cancel_export();
}

}  // namespace

void draw_outputs(Ui& ui, Rect& area) {
    Studio& studio = ui.studio;
    // It is as tall as its contents were a frame ago.
    float& height = *ImGui::GetStateStorage()->GetFloatRef(ImGui::GetID("outputs height"), px(170));
    const bool cramped = height > area.height() * 0.62F;
    const Region panel("outputs", cut_bottom(area, cramped ? std::round(area.height() * 0.62F) : height),
                       color::panel, {12, 8}, cramped ? 0 : Region::fixed);
    heading("Outputs");
    align_right(ImGui::GetFrameHeight());
    if (icon_button(icon::folder, "Recordings and snapshots go to " + studio.outputs.folder.string())) {
        ui.dialogs.choose_file({.purpose = FileRequest::Purpose::folder,
                                .title = "Folder for recordings and snapshots",
                                .folder = studio.outputs.folder},
                               [&studio](const std::string& path) { studio.outputs.folder = path; });
    }
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {px(6), px(3)});
    draw_output(ui, Kind::screen, icon::screen, "Full screen",
                "On a second monitor or a projector, if there is one. Escape ends it");
    draw_output(ui, Kind::vcam, icon::webcam, "Virtual camera",
                "A camera that calls, browsers and OBS can pick");
    if (studio.outputs.output(Kind::vcam).state.phase == Phase::on && expected_here().vcam_has_matrix) {
        if (bool for_obs = studio.outputs.vcam_is_for_obs(); ImGui::Checkbox("Colours for OBS", &for_obs))
            ui.act([&] { studio.outputs.set_vcam_for_obs(for_obs); });
        tip("OBS takes a virtual camera for BT.709, and calls take it for BT.601");
    }
    draw_output(ui, Kind::shared, icon::plug, sharing().title, sharing().purpose);
    draw_output(ui, Kind::recording, icon::dot, "Record",
                "To a new MP4 in " + studio.outputs.folder.string());
    ImGui::PopStyleVar();
    ImGui::Dummy({});

    const float half = std::floor((ImGui::GetContentRegionAvail().x - px(6)) / 2);
    if (button("snapshot", std::string(icon::camera) + "  Snapshot", Look::plain, half)) studio.snapshot();
    tip("Save this picture as a PNG (Ctrl+P)");
    ImGui::SameLine();
    const ExportJob* job = studio.outputs.export_job();
    ImGui::BeginDisabled(job != nullptr || !studio.can_export());
    if (button("export", std::string(icon::download) + "  Export…", Look::plain, -1)) ask_to_export(ui);
    tip(studio.can_export() ? "Render the whole file, with its sound (Ctrl+E)"
                            : "A live source has no end; record it instead");
    ImGui::EndDisabled();
    if (job != nullptr) draw_export(ui, *job);
    height = ImGui::GetCursorPosY() + px(6);
}

}  // namespace gobo::studio
