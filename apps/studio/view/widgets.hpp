#pragma once

#include <optional>
#include <span>
#include <string>

#include "fonts.hpp"
#include "gobo/halftone.hpp"
#include "icons.hpp"
#include "theme.hpp"
#include "ticks.hpp"

// The parts that the panels are made of. Text that users supply is drawn, and is never an ImGui label or
// format, in which "##" and "%" mean something.

namespace gobo::studio {

/// A part of the window with a place of its own, for as long as this lives.
class Region {
public:
    Region(const char* name, const Rect& area, ImU32 color, ImVec2 padding, ImGuiWindowFlags flags = fixed);
    ~Region() { ImGui::EndChild(); }
    Region(const Region&) = delete;
    Region& operator=(const Region&) = delete;

    static constexpr ImGuiWindowFlags fixed =
        ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse;
};

/// What is left of the current region.
Rect free_area();
Rect item_area();

// Each takes a strip off one side of `area`, and gives it.
Rect cut_top(Rect& area, float height);
Rect cut_bottom(Rect& area, float height);
Rect cut_left(Rect& area, float width);
Rect cut_right(Rect& area, float width);

void fill(const Rect& area, ImU32 color, float rounding = 0);
void outline(const Rect& area, ImU32 color, float rounding, float thickness);

float text_width(const std::string& text, Face face = Face::text);
/// Halfway down `area`, and cut short with an ellipsis. `align` runs from 0 at the left to 1 at the right.
void draw_text(const Rect& area, const std::string& text, ImU32 color, Face face = Face::text,
               float align = 0);
void paragraph(const std::string& text, ImU32 color, Face face = Face::small);
void heading(const char* text);

/// Shows this once the mouse has rested on the last item.
void tip(const std::string& text, const std::string& title = "");
inline constexpr double tip_delay = 0.4;
/// Once a frame, for tip() and popups.
void track_input(bool escape_is_pressed);
bool is_escape_pressed();
/// As ImGui::EndPopup(), for one that Escape closes.
void end_popup();

enum class Look { plain, quiet, selected, primary };

/// A width of 0 fits the label, and one below 0 fills the line.
bool button(const char* id, const std::string& label, Look look = Look::plain, float width = 0);
bool icon_button(const char* icon, const std::string& help, Look look = Look::quiet);
bool toggle(const char* id, bool on, ImU32 color = color::accent);
float toggle_width();

/// A line of a list.
bool list_row(int id, const char* icon, const std::string& text, bool selected, ImU32 ink = color::text);

/// A button that opens the popup `id`. Call end_popup() if it gives true.
bool begin_dropdown(const char* id, const std::string& label, float width, float least_breadth = 0);

/// The new text, once it has been entered.
std::optional<std::string> text_field(const char* id, const std::string& text, float width,
                                      const char* hint = "", ImGuiInputTextFlags flags = 0);

void draw_swatches(const Rect& area, std::span<const halftone::Color> colors);

void focus_next_field();

/// Puts the next item at the right end of this line.
void align_right(float width);

/// 1:05, or 1:02:05.
std::string clock_text(Ticks time);

/// With a capital letter.
std::string sentence(std::string text);

}  // namespace gobo::studio
