#include <GLFW/glfw3.h>

#include <algorithm>

#include "ui.hpp"

namespace gobo::studio {
namespace {

void rule(const Rect& area) {
    fill(area, color::line);
}

void draw_tabs(Ui& ui, const Rect& area) {
    const Region bar("tabs", area, color::clear, {12, 8});
    if (button("preview", "Preview", ui.exploring ? Look::quiet : Look::plain)) ui.exploring = false;
    ImGui::SameLine(0, px(2));
    if (button("explorer", "Dither explorer", ui.exploring ? Look::plain : Look::quiet)) {
        ui.exploring = true;
        ui.studio.take_sample();
    }
    ui.exploring ? draw_explorer_tools(ui) : draw_preview_tools(ui);
}

/// Stacked upward from the foot of `area`.
void draw_notices(Ui& ui, const Rect& area) {
    Notices& notices = ui.studio.notices;
    const float width = std::min(area.width() - px(40), px(560));
    const float side = ImGui::GetFrameHeight();
    ImFont& type = *font(Face::text);
    float foot = area.max.y - px(12);
    for (std::size_t i = notices.all().size(); i-- > 0;) {
        const Notice notice = notices.all()[i];
        const std::string text = shown(sentence(notice.text));
        const float wrap = width - px(38 + 12) - 2 * side;
        const float height =
            std::min(type.CalcTextSizeA(type.FontSize, FLT_MAX, wrap, text.c_str()).y, 6 * type.FontSize) +
            px(24);
        foot -= height;
        Rect box(floored({area.center().x - width / 2, foot}),
                 floored({area.center().x + width / 2, foot + height}));
        foot -= px(6);

        const Region region(("notice " + std::to_string(i)).c_str(), box, color::clear, {0, 0});
        constexpr std::array inks{color::good, color::warning, color::bad};
        const ImU32 ink = inks.at(static_cast<int>(notice.kind));
        fill(box, color::card, 8);
        outline(box, notice.kind == Notice::Kind::news ? color::hover : ink, 8, 1);
        draw_text({box.min, box.min + ImVec2(px(38), px(40))},
                  notice.kind == Notice::Kind::news ? icon::check : icon::warning, ink, Face::text, 0.5F);
        const ImVec4 clip(box.min.x, box.min.y, box.max.x, box.max.y - px(12));
        ImGui::GetWindowDrawList()->AddText(&type, type.FontSize, box.min + ImVec2(px(38), px(12)),
                                            color::text, text.c_str(), nullptr, wrap, &clip);
        if (ImGui::IsWindowHovered()) notices.keep(i);
        ImGui::SetCursorScreenPos({box.max.x - 2 * side - px(8), box.min.y + px(8)});
        if (notice.kind == Notice::Kind::news) {
            ImGui::Dummy({side, side});
        } else if (icon_button(icon::copy, "Copy this message")) {
            ImGui::SetClipboardText(notice.text.c_str());
        }
        ImGui::SameLine(0, 0);
        if (icon_button(icon::close, "")) notices.dismiss(i);
    }
}

}  // namespace

void draw_layout(Ui& ui) {
    track_input(std::ranges::count(ui.input.presses, GLFW_KEY_ESCAPE, &KeyPress::key) > 0);
    if (ui.input.gained_focus) ui.studio.rescan();
    handle_keys(ui);

    Rect area({}, ImGui::GetIO().DisplaySize);
    ImGui::SetNextWindowPos(area.min);
    ImGui::SetNextWindowSize(area.max);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
    ImGui::Begin("studio", nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoBackground |
                     ImGuiWindowFlags_NoBringToFrontOnFocus | Region::fixed);
    ImGui::PopStyleVar();

    const float line = std::max(px(1), 1.0F);
    const auto share = [width = area.width()](float part, float least, float most) {
        return std::round(std::clamp(width * part, px(least), px(most)));
    };
    draw_top_bar(ui, cut_top(area, px(44)));
    rule(cut_top(area, line));
    draw_status_bar(ui, cut_bottom(area, px(26)));
    rule(cut_bottom(area, line));

    Rect left = cut_left(area, share(0.19F, 228, 300));
    rule(cut_left(area, line));
    draw_sources(ui, left);
    rule(cut_top(left, line));
    ui.exploring ? draw_explorer_settings(ui, left) : draw_browser(ui, left);

    Rect right = cut_right(area, share(0.225F, 300, 380));
    rule(cut_right(area, line));
    draw_outputs(ui, right);
    rule(cut_bottom(right, line));
    draw_chain(ui, right);

    draw_tabs(ui, cut_top(area, px(40)));
    if (ui.exploring) {
        draw_explorer(ui, area);
        cut_bottom(area, px(150));
    } else {
        draw_preset_keys(ui, cut_bottom(area, px(52)));
        draw_preview(ui, area);
        cut_bottom(area, px(36));
    }
    draw_notices(ui, area);
    ui.dialogs.draw();
    ImGui::End();
    ui.studio.bindings.learning = std::exchange(ui.learning, std::nullopt);

    // A control has had the first choice of these.
    for (const std::string& path : ui.input.dropped) ui.act([&] { ui.studio.open(path); });
}

}  // namespace gobo::studio
