#include "widgets.hpp"

#include <fmt/core.h>
#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace gobo::studio {
namespace {

double mouse_moved_at = 0;

/// With the fading of a disabled part.
ImU32 styled(ImU32 color) {
    return ImGui::GetColorU32(color);
}

}  // namespace

Region::Region(const char* name, const ImRect& area, ImU32 color, ImVec2 padding, ImGuiWindowFlags flags) {
    fill(area, color);
    ImGui::SetCursorScreenPos(area.Min);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {px(padding.x), px(padding.y)});
    ImGui::BeginChild(name, ImMax(area.GetSize(), {1, 1}), false,
                      flags | ImGuiWindowFlags_AlwaysUseWindowPadding);
    ImGui::PopStyleVar();
}

ImRect free_area() {
    return {ImGui::GetCursorScreenPos(), ImGui::GetCursorScreenPos() + ImGui::GetContentRegionAvail()};
}

ImRect item_area() {
    return {ImGui::GetItemRectMin(), ImGui::GetItemRectMax()};
}

ImRect cut_top(ImRect& area, float height) {
    area.Min.y += height;
    return {area.Min.x, area.Min.y - height, area.Max.x, area.Min.y};
}

ImRect cut_bottom(ImRect& area, float height) {
    area.Max.y -= height;
    return {area.Min.x, area.Max.y, area.Max.x, area.Max.y + height};
}

ImRect cut_left(ImRect& area, float width) {
    area.Min.x += width;
    return {area.Min.x - width, area.Min.y, area.Min.x, area.Max.y};
}

ImRect cut_right(ImRect& area, float width) {
    area.Max.x -= width;
    return {area.Max.x, area.Min.y, area.Max.x + width, area.Max.y};
}

void fill(const ImRect& area, ImU32 color, float rounding) {
    ImGui::GetWindowDrawList()->AddRectFilled(area.Min, area.Max, styled(color), px(rounding));
}

void outline(const ImRect& area, ImU32 color, float rounding, float thickness) {
    ImGui::GetWindowDrawList()->AddRect(area.Min, area.Max, styled(color), px(rounding), 0, px(thickness));
}

float text_width(const std::string& text, Face face) {
    return std::ceil(font(face)->CalcTextSizeA(font(face)->FontSize, FLT_MAX, 0, text.c_str()).x);
}

void draw_text(const ImRect& area, const std::string& text, ImU32 color, Face face, float align) {
    ImFont& type = *font(face);
    std::string line = shown(text);
    if (text_width(line, face) > area.GetWidth()) {
        const char* end = nullptr;
        type.CalcTextSizeA(type.FontSize, std::max(area.GetWidth() - text_width("…", face), 1.0F), 0,
                           line.c_str(), nullptr, &end);
        line = line.substr(0, end - line.c_str()) + "…";
    }
    const ImVec2 spare = area.GetSize() - ImVec2(text_width(line, face), type.FontSize);
    ImGui::GetWindowDrawList()->AddText(&type, type.FontSize, ImFloor(area.Min + spare * ImVec2(align, 0.5F)),
                                        styled(color), line.c_str());
}

void paragraph(const std::string& text, ImU32 color, Face face) {
    ImGui::PushFont(font(face));
    ImGui::PushStyleColor(ImGuiCol_Text, color);
    ImGui::TextWrapped("%s", shown(text).c_str());
    ImGui::PopStyleColor();
    ImGui::PopFont();
}

void heading(const char* text) {
    ImGui::Dummy({text_width(text, Face::bold), ImGui::GetFrameHeight()});
    draw_text(item_area(), text, color::text, Face::bold);
}

void track_mouse() {
    const ImGuiIO& io = ImGui::GetIO();
    if (io.MouseDelta.x != 0 || io.MouseDelta.y != 0 || io.MouseWheel != 0) mouse_moved_at = ImGui::GetTime();
    // After a click, it has been understood.
    if (ImGui::IsAnyMouseDown()) mouse_moved_at = HUGE_VAL;
}

void tip(const std::string& text, const std::string& title) {
    if (text.empty() || ImGui::GetTime() - mouse_moved_at < tip_delay ||
        !ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled))
        return;
    ImGui::PushStyleVar(ImGuiStyleVar_Alpha, 1);
    ImGui::BeginTooltip();
    ImGui::PushTextWrapPos(px(300));
    if (!title.empty()) paragraph(title, color::text, Face::bold);
    paragraph(text, title.empty() ? color::text : color::dim, Face::small);
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
    ImGui::PopStyleVar();
}

bool button(const char* id, const std::string& label, Look look, float width) {
    const Face face = look == Look::primary ? Face::bold : Face::text;
    if (width == 0) width = text_width(label, face) + px(20);
    if (width < 0) width = ImGui::GetContentRegionAvail().x;
    const bool pressed = ImGui::InvisibleButton(id, {std::max(width, 1.0F), ImGui::GetFrameHeight()});
    const bool hovered = ImGui::IsItemHovered();
    constexpr std::array fills{color::field, color::clear, color::accent_wash, color::accent};
    constexpr std::array hovers{color::hover, color::field, rgb(0xffb454, 70), rgb(0xffc57a)};
    const std::array inks{color::text, hovered ? color::text : color::dim, color::accent, color::on_accent};
    const auto index = static_cast<std::size_t>(look);
    fill(item_area(), (hovered ? hovers : fills).at(index), 5);
    draw_text(item_area(), label, inks.at(index), face, 0.5F);
    return pressed;
}

bool icon_button(const char* icon, const std::string& help, Look look) {
    const bool pressed = button(icon, icon, look, ImGui::GetFrameHeight());
    tip(help);
    return pressed;
}

float toggle_width() {
    return px(30);
}

bool toggle(const char* id, bool on, ImU32 color) {
    const bool pressed = ImGui::InvisibleButton(id, {toggle_width(), ImGui::GetFrameHeight()});
    ImRect track = item_area();
    track.Expand({0, (px(16) - track.GetHeight()) / 2});
    fill(track, on ? color : ImGui::IsItemHovered() ? color::faint : color::hover, 8);
    const float radius = track.GetHeight() / 2;
    ImGui::GetWindowDrawList()->AddCircleFilled(
        {on ? track.Max.x - radius : track.Min.x + radius, track.GetCenter().y}, radius - px(2),
        styled(on ? color::on_accent : color::dim), 24);
    return pressed;
}

bool list_row(int id, const char* icon, const std::string& text, bool selected, ImU32 ink) {
    ImGui::PushID(id);
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, px(2)});
    const bool pressed = ImGui::InvisibleButton(
        "row", {std::max(ImGui::GetContentRegionAvail().x, 1.0F), ImGui::GetFrameHeight()});
    ImGui::PopStyleVar();
    ImGui::PopID();
    ImRect area = item_area();
    if (selected || ImGui::IsItemHovered()) fill(area, selected ? color::accent_wash : color::field, 5);
    area.Expand({-px(8), 0});
    if (icon != nullptr) {
        draw_text(cut_left(area, px(16)), icon, selected ? color::accent : color::dim, Face::text, 0.5F);
        cut_left(area, px(8));
    }
    draw_text(area, text, selected ? color::accent : ink);
    return pressed;
}

bool begin_dropdown(const char* id, const std::string& label, float width) {
    if (button(id, "", Look::plain, width)) ImGui::OpenPopup(id);
    ImRect area = item_area();
    const ImRect whole = area;
    draw_text(cut_right(area, ImGui::GetFrameHeight()), icon::down, color::dim, Face::small, 0.5F);
    cut_left(area, px(8));
    if (!label.empty()) draw_text(area, label, color::text);
    if (!ImGui::IsPopupOpen(id)) return false;

    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    const bool upward = whole.Max.y > screen.y * 0.6F;
    const float breadth = std::max(whole.GetWidth(), px(label.empty() ? 250 : 150));
    const bool leftward = whole.Max.x > breadth;
    ImGui::SetNextWindowPos(
        {leftward ? whole.Max.x : whole.Min.x, upward ? whole.Min.y - px(3) : whole.Max.y + px(3)},
        ImGuiCond_Always, {leftward ? 1.0F : 0.0F, upward ? 1.0F : 0.0F});
    ImGui::SetNextWindowSizeConstraints({breadth, 0},
                                        {breadth, (upward ? whole.Min.y : screen.y - whole.Max.y) - px(16)});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {px(5), px(5)});
    const bool open = ImGui::BeginPopup(id);
    ImGui::PopStyleVar();
    return open;
}

std::optional<std::string> text_field(const char* id, const std::string& text, float width, const char* hint,
                                      ImGuiInputTextFlags flags) {
    // The one field that is being typed in, and what it holds so far.
    static std::pair<ImGuiID, std::string> draft;
    const bool is_draft = draft.first == ImGui::GetID(id);
    std::string held = is_draft ? draft.second : text;
    shown(held);
    ImGui::SetNextItemWidth(width);
    ImGui::InputTextWithHint(id, hint, &held, flags);
    if (ImGui::IsItemActive()) {
        if (draft.first == 0 || is_draft || ImGui::GetCurrentContext()->ActiveIdTimer > 0)
            draft = {ImGui::GetID(id), held};
        return std::nullopt;
    }
    if (!is_draft) return std::nullopt;
    draft = {};
    return held != text && ImGui::IsItemDeactivated() ? std::optional(held) : std::nullopt;
}

void draw_swatches(const ImRect& area, std::span<const halftone::Color> colors) {
    const int rows = colors.size() > 32 ? 2 : 1;
    const int columns = (static_cast<int>(colors.size()) + rows - 1) / rows;
    const auto corner = [&](int column, int row) {
        return ImFloor(area.Min +
                       area.GetSize() * ImVec2(static_cast<float>(column) / static_cast<float>(columns),
                                               static_cast<float>(row) / static_cast<float>(rows)));
    };
    for (int i = 0; i < std::ssize(colors); ++i) {
        fill({corner(i % columns, i / columns), corner(i % columns + 1, i / columns + 1)},
             IM_COL32(colors[i].r, colors[i].g, colors[i].b, 255));
    }
}

void align_right(float width) {
    ImGui::SameLine();
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + std::max(ImGui::GetContentRegionAvail().x - width, 0.0F));
}

std::string clock_text(Ticks time) {
    const std::int64_t seconds = std::chrono::floor<std::chrono::seconds>(time).count();
    if (seconds < 3600) return fmt::format("{}:{:02}", seconds / 60, seconds % 60);
    return fmt::format("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
}

std::string sentence(std::string text) {
    // A name such as "blur.fs:3:" or "ascii:" keeps its case.
    const std::string first_word = text.substr(0, text.find(' '));
    if (!text.empty() && first_word.find_first_not_of("abcdefghijklmnopqrstuvwxyz") == std::string::npos)
        text[0] += 'A' - 'a';
    return text;
}

}  // namespace gobo::studio
