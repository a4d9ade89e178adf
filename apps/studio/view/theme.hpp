#pragma once

#include <imgui.h>

#include <cstdint>

#include "rect.hpp"

namespace gobo::studio {

constexpr ImU32 rgb(std::uint32_t code, int alpha = 255) {
    return IM_COL32(code >> 16, code >> 8 & 255, code & 255, alpha);
}

/// Neutral greys, so that the picture's colours are judged fairly, and the amber of a stage lamp.
namespace color {
inline constexpr ImU32 stage = rgb(0x0c0d10);
inline constexpr ImU32 panel = rgb(0x16181d);
inline constexpr ImU32 card = rgb(0x1f2229);
inline constexpr ImU32 field = rgb(0x2b2f38);
inline constexpr ImU32 hover = rgb(0x383d49);
inline constexpr ImU32 line = rgb(0x272a32);
inline constexpr ImU32 text = rgb(0xe8eaee);
inline constexpr ImU32 dim = rgb(0x979eab);
inline constexpr ImU32 faint = rgb(0x636a78);
inline constexpr ImU32 accent = rgb(0xffb454);
inline constexpr ImU32 accent_wash = rgb(0xffb454, 46);
inline constexpr ImU32 on_accent = rgb(0x221604);
inline constexpr ImU32 good = rgb(0x58d68d);
inline constexpr ImU32 warning = rgb(0xf2cc60);
inline constexpr ImU32 bad = rgb(0xff7b72);
inline constexpr ImU32 scrim = rgb(0x000000, 170);
inline constexpr ImU32 clear = 0;
}  // namespace color

/// Sets ImGui's style for this many pixels to a unit.
void apply_theme(float scale);

/// A length of the interface, in whole pixels.
float px(float units);

}  // namespace gobo::studio
