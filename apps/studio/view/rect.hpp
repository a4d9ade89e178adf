#pragma once

#include <imgui.h>

#include <algorithm>
#include <cmath>

// Dear ImGui keeps its own arithmetic in a header that is not stable.

namespace gobo::studio {

inline ImVec2 operator+(ImVec2 a, ImVec2 b) {
    return {a.x + b.x, a.y + b.y};
}
inline ImVec2 operator-(ImVec2 a, ImVec2 b) {
    return {a.x - b.x, a.y - b.y};
}
inline ImVec2 operator*(ImVec2 a, ImVec2 b) {
    return {a.x * b.x, a.y * b.y};
}
inline ImVec2 operator/(ImVec2 a, ImVec2 b) {
    return {a.x / b.x, a.y / b.y};
}
inline ImVec2 operator*(ImVec2 a, float by) {
    return {a.x * by, a.y * by};
}
inline ImVec2 operator/(ImVec2 a, float by) {
    return {a.x / by, a.y / by};
}

inline ImVec2 floored(ImVec2 a) {
    return {std::floor(a.x), std::floor(a.y)};
}
inline ImVec2 lesser(ImVec2 a, ImVec2 b) {
    return {std::min(a.x, b.x), std::min(a.y, b.y)};
}
inline ImVec2 greater(ImVec2 a, ImVec2 b) {
    return {std::max(a.x, b.x), std::max(a.y, b.y)};
}
inline ImVec2 clamped(ImVec2 a, ImVec2 low, ImVec2 high) {
    return greater(lesser(a, high), low);
}
inline float saturated(float share) {
    return std::clamp(share, 0.0F, 1.0F);
}

/// In pixels of the window, from its top left.
struct Rect {
    Rect(ImVec2 from, ImVec2 to) : min(from), max(to) {}
    Rect(float left, float top, float right, float bottom) : min(left, top), max(right, bottom) {}
    explicit Rect(ImVec4 clip) : Rect(clip.x, clip.y, clip.z, clip.w) {}

    float width() const { return max.x - min.x; }
    float height() const { return max.y - min.y; }
    ImVec2 size() const { return max - min; }
    ImVec2 center() const { return (min + max) / 2; }
    bool is_empty() const { return min.x >= max.x || min.y >= max.y; }
    bool contains(ImVec2 at) const { return at.x >= min.x && at.y >= min.y && at.x < max.x && at.y < max.y; }
    bool overlaps(const Rect& other) const {
        return other.min.x < max.x && other.min.y < max.y && other.max.x > min.x && other.max.y > min.y;
    }

    void expand(ImVec2 by) { *this = {min - by, max + by}; }
    void expand(float by) { expand({by, by}); }
    void include(const Rect& other) { *this = {lesser(min, other.min), greater(max, other.max)}; }
    void clip_to(const Rect& bounds) {
        *this = {clamped(min, bounds.min, bounds.max), clamped(max, bounds.min, bounds.max)};
    }

    ImVec2 min;
    ImVec2 max;
};

}  // namespace gobo::studio
