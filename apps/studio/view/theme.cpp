#include "theme.hpp"

#include <cmath>
#include <initializer_list>

namespace gobo::studio {
namespace {

float pixels_per_unit = 1;

}  // namespace

float px(float units) {
    return std::round(units * pixels_per_unit);
}

void apply_theme(float scale) {
    pixels_per_unit = scale;
    ImGuiStyle& style = ImGui::GetStyle() = ImGuiStyle();
    style.WindowPadding = {12, 10};
    style.FramePadding = {8, 4};
    style.ItemSpacing = {6, 6};
    style.ItemInnerSpacing = {4, 4};
    style.WindowBorderSize = style.ChildBorderSize = 0;
    style.WindowRounding = style.PopupRounding = 8;
    style.FrameRounding = style.GrabRounding = style.ScrollbarRounding = 5;
    style.ScrollbarSize = 10;
    style.GrabMinSize = 2;
    style.DisabledAlpha = 0.4F;
    style.ScaleAllSizes(scale);

    const auto paint = [&](ImU32 with, std::initializer_list<ImGuiCol> parts) {
        for (const ImGuiCol part : parts) style.Colors[part] = ImGui::ColorConvertU32ToFloat4(with);
    };
    paint(color::text, {ImGuiCol_Text});
    paint(color::faint, {ImGuiCol_TextDisabled, ImGuiCol_ScrollbarGrabHovered, ImGuiCol_ScrollbarGrabActive});
    paint(color::panel, {ImGuiCol_WindowBg});
    paint(color::card, {ImGuiCol_PopupBg});
    paint(color::field, {ImGuiCol_FrameBg, ImGuiCol_Button});
    paint(color::hover, {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered,
                         ImGuiCol_ButtonActive, ImGuiCol_HeaderHovered, ImGuiCol_HeaderActive,
                         ImGuiCol_Border, ImGuiCol_Separator, ImGuiCol_ScrollbarGrab});
    paint(color::accent,
          {ImGuiCol_CheckMark, ImGuiCol_PlotHistogram, ImGuiCol_NavHighlight, ImGuiCol_DragDropTarget});
    paint(color::accent_wash, {ImGuiCol_Header});
    paint(rgb(0xffb454, 90), {ImGuiCol_TextSelectedBg});
    paint(color::clear, {ImGuiCol_ChildBg, ImGuiCol_ModalWindowDimBg, ImGuiCol_ScrollbarBg,
                         ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive});
}

}  // namespace gobo::studio
