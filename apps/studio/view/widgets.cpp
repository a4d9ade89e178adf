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
bool escaped = false;

/// With the fading of a disabled part.
ImU32 styled(ImU32 color) {
    return ImGui::GetColorU32(color);
}

}  // namespace

Region::Region(const char* name, const Rect& area, ImU32 color, ImVec2 padding, ImGuiWindowFlags flags) {
    fill(area, color);
    ImGui::SetCursorScreenPos(area.min);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {px(padding.x), px(padding.y)});
    ImGui::BeginChild(name, greater(area.size(), {1, 1}), false,
                      flags | ImGuiWindowFlags_AlwaysUseWindowPadding);
    ImGui::PopStyleVar();
}

Rect free_area() {
    return {ImGui::GetCursorScreenPos(), ImGui::GetCursorScreenPos() + ImGui::GetContentRegionAvail()};
}

Rect item_area() {
    return {ImGui::GetItemRectMin(), ImGui::GetItemRectMax()};
}

Rect cut_top(Rect& area, float height) {
    area.min.y += height;
    return {area.min.x, area.min.y - height, area.max.x, area.min.y};
}

Rect cut_bottom(Rect& area, float height) {
    area.max.y -= height;
    return {area.min.x, area.max.y, area.max.x, area.max.y + height};
}

Rect cut_left(Rect& area, float width) {
    area.min.x += width;
    return {area.min.x - width, area.min.y, area.min.x, area.max.y};
}

Rect cut_right(Rect& area, float width) {
    area.max.x -= width;
    return {area.max.x, area.min.y, area.max.x + width, area.max.y};
}

void fill(const Rect& area, ImU32 color, float rounding) {
    ImGui::GetWindowDrawList()->AddRectFilled(area.min, area.max, styled(color), px(rounding));
}

void outline(const Rect& area, ImU32 color, float rounding, float thickness) {
    ImGui::GetWindowDrawList()->AddRect(area.min, area.max, styled(color), px(rounding), 0, px(thickness));
}

float text_width(const std::string& text, Face face) {
    return std::ceil(font(face)->CalcTextSizeA(font(face)->FontSize, FLT_MAX, 0, text.c_str()).x);
}

void draw_text(const Rect& area, const std::string& text, ImU32 color, Face face, float align) {
    ImFont& type = *font(face);
    std::string line = shown(text);
    if (text_width(line, face) > area.width()) {
        const char* end = nullptr;
        type.CalcTextSizeA(type.FontSize, std::max(area.width() - text_width("…", face), 1.0F), 0,
                           line.c_str(), nullptr, &end);
        line = line.substr(0, end - line.c_str()) + "…";
    }
    const ImVec2 spare = area.size() - ImVec2(text_width(line, face), type.FontSize);
    ImGui::GetWindowDrawList()->AddText(&type, type.FontSize, floored(area.min + spare * ImVec2(align, 0.5F)),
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

void track_input(bool escape_is_pressed) {
    escaped = escape_is_pressed;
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
    Rect track = item_area();
    track.expand({0, (px(16) - track.height()) / 2});
    fill(track, on ? color : ImGui::IsItemHovered() ? color::faint : color::hover, 8);
    const float radius = track.height() / 2;
    ImGui::GetWindowDrawList()->AddCircleFilled(
        {on ? track.max.x - radius : track.min.x + radius, track.center().y}, radius - px(2),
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
    Rect area = item_area();
    if (selected || ImGui::IsItemHovered()) fill(area, selected ? color::accent_wash : color::field, 5);
    area.expand({-px(8), 0});
    if (icon != nullptr) {
        draw_text(cut_left(area, px(16)), icon, selected ? color::accent : color::dim, Face::text, 0.5F);
        cut_left(area, px(8));
    }
    draw_text(area, text, selected ? color::accent : ink);
    return pressed;
}

bool begin_dropdown(const char* id, const std::string& label, float width, float least_breadth) {
    if (button(id, "", Look::plain, width)) ImGui::OpenPopup(id);
    Rect area = item_area();
    const Rect whole = area;
    draw_text(cut_right(area, ImGui::GetFrameHeight()), icon::down, color::dim, Face::small, 0.5F);
    cut_left(area, px(8));
    if (!label.empty()) draw_text(area, label, color::text);
    if (!ImGui::IsPopupOpen(id)) return false;

    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    const bool upward = whole.max.y > screen.y * 0.6F;
    const float breadth = std::max({whole.width(), px(label.empty() ? 250 : 150), least_breadth});
    const bool leftward = whole.max.x > breadth;
    ImGui::SetNextWindowPos(
        {leftward ? whole.max.x : whole.min.x, upward ? whole.min.y - px(3) : whole.max.y + px(3)},
        ImGuiCond_Always, {leftward ? 1.0F : 0.0F, upward ? 1.0F : 0.0F});
    ImGui::SetNextWindowSizeConstraints({breadth, 0},
                                        {breadth, (upward ? whole.min.y : screen.y - whole.max.y) - px(16)});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {px(5), px(5)});
    const bool open = ImGui::BeginPopup(id);
    ImGui::PopStyleVar();
    return open;
}

bool is_escape_pressed() {
    return escaped;
}

void end_popup() {
    if (escaped) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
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
        if (draft.first == 0 || is_draft || !ImGui::IsItemActivated()) draft = {ImGui::GetID(id), held};
        return std::nullopt;
    }
    if (!is_draft) return std::nullopt;
    draft = {};
    return held != text && ImGui::IsItemDeactivated() ? std::optional(held) : std::nullopt;
}

void draw_swatches(const Rect& area, std::span<const halftone::Color> colors) {
    const int rows = colors.size() > 32 ? 2 : 1;
    const int columns = (static_cast<int>(colors.size()) + rows - 1) / rows;
    const auto corner = [&](int column, int row) {
        return floored(area.min +
                       area.size() * ImVec2(static_cast<float>(column) / static_cast<float>(columns),
                                            static_cast<float>(row) / static_cast<float>(rows)));
    };
    for (int i = 0; i < std::ssize(colors); ++i) {
        fill({corner(i % columns, i / columns), corner(i % columns + 1, i / columns + 1)},
             IM_COL32(colors[i].r, colors[i].g, colors[i].b, 255));
    }
}

void focus_next_field() {
    // Dear ImGui 1.90.1 moves the keyboard only within the window that has it.
    ImGui::SetWindowFocus();
    ImGui::SetKeyboardFocusHere();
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
