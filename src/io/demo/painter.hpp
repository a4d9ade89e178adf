#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <numbers>
#include <span>
#include <vector>

#include "frame.hpp"

namespace gobo::demo {

inline constexpr float turn = 2 * std::numbers::pi_v<float>;

/// y points down.
struct Point {
    float x = 0;
    float y = 0;
};

/// Encoded channels from 0 to 255, and straight alpha from 0 to 1.
struct Color {
    float r = 0;
    float g = 0;
    float b = 0;
    float a = 1;
};

constexpr Color rgb(std::uint32_t hex, float alpha = 1) {
    return {static_cast<float>(hex >> 16), static_cast<float>(hex >> 8 & 255), static_cast<float>(hex & 255),
            alpha};
}

constexpr float saturate(float value) {
    return std::min(std::max(value, 0.F), 1.F);
}

/// Stops at `from` below 0 and at `to` above 1.
constexpr Color mix(Color from, Color to, float amount) {
    const float t = saturate(amount);
    return {from.r + (to.r - from.r) * t, from.g + (to.g - from.g) * t, from.b + (to.b - from.b) * t,
            from.a + (to.a - from.a) * t};
}

/// The colour at `amount` of stops that are spaced evenly from 0 to 1.
constexpr Color gradient(std::span<const Color> stops, float amount) {
    const int last = static_cast<int>(stops.size()) - 1;
    const float position = saturate(amount) * last;
    const int index = std::min(static_cast<int>(position), last - 1);
    return mix(stops[index], stops[index + 1], position - index);
}

struct Corner {
    float x = 0;
    float y = 0;
    /// How far the edge to the next corner bows out of a clockwise shape, as a share of its length.
    float bow = 0;
};

/// A closed outline that does not cross itself.
using Shape = std::vector<Corner>;

Shape box(float left, float top, float right, float bottom);
Shape circle(Point centre, float radius);
Shape line(Point from, Point to, float width);

/// Paints antialiased shapes on an opaque RGB frame. A paint is a function from a Point to a Color;
/// it is asked at pixel centres, which along an edge may lie outside the shape.
class Painter {
public:
    /// Its unit is one pixel, from the top left.
    explicit Painter(const Frame& frame) : plane_(frame.planes[0]), size_(frame.format.size) {}

    /// A painter on the same frame with another origin and unit, turned clockwise by `angle` radians.
    Painter at(Point origin, float scale = 1, float angle = 0) const;

    /// The width of a pixel in this painter's units.
    float pixel() const { return std::hypot(inverse_.x, inverse_.y); }

    /// Replaces every pixel.
    template <class Paint>
    void clear(const Paint& paint) const {
        for (int y = 0; y < size_.height; ++y) {
            for (int x = 0; x < size_.width; ++x) store(plane_.row(y) + 4 * x, paint(from_pixel(x, y)));
        }
    }

    void fill(const Shape& shape, Color color) const;

    template <class Paint>
    void fill(const Shape& shape, const Paint& paint) const {
        // `self` is a copy, which the compiler need not read again after each byte that is stored.
        scan(shape, [&](int left, int y, std::span<const float> coverage) {
            const Painter self = *this;
            int x = left;
            for (const float covered : coverage) {
                std::uint8_t* pixel = self.plane_.row(y) + 4 * x;
                const Color color = paint(self.from_pixel(x++, y));
                const float alpha = color.a * covered;
                store(pixel, alpha > opaque ? color : mix(load(pixel), color, alpha));
            }
        });
    }

private:
    /// Takes the share of each pixel that is covered, for a run that begins at (left, y).
    using Run = std::function<void(int left, int y, std::span<const float> coverage)>;

    /// Above this alpha, what lies beneath cannot show in 8 bits.
    static constexpr float opaque = 0.999F;

    void scan(const Shape& shape, const Run& run) const;
    Point to_pixels(Point point) const;

    Point from_pixel(int x, int y) const {
        const float dx = x + 0.5F - origin_.x;
        const float dy = y + 0.5F - origin_.y;
        return {dx * inverse_.x - dy * inverse_.y, dx * inverse_.y + dy * inverse_.x};
    }

    static Color load(const std::uint8_t* pixel) { return {1.F * pixel[0], 1.F * pixel[1], 1.F * pixel[2]}; }

    // NOLINTNEXTLINE(bugprone-incorrect-roundings): no channel is negative, and lround is a slow call.
    static std::uint8_t to_byte(float channel) { return static_cast<std::uint8_t>(channel + 0.5F); }

    static void store(std::uint8_t* pixel, Color color) {
        pixel[0] = to_byte(color.r);
        pixel[1] = to_byte(color.g);
        pixel[2] = to_byte(color.b);
        pixel[3] = 255;
    }

    Plane plane_;
    Size size_;
    Point origin_;
    /// Scale and rotation as a complex number, and its reciprocal.
    Point axis_{1, 0};
    Point inverse_{1, 0};
};

}  // namespace gobo::demo
