#include "figures.hpp"

#include <cmath>

namespace gobo::demo {
namespace {

constexpr Color white = rgb(0xffffff);
constexpr Color red = rgb(0xff4040);
constexpr Color yellow = rgb(0xffe030);
/// Outlines are light, since an effect that draws an edge on black gives it the colour that it had.
constexpr Color rim = rgb(0xfff4d8);

/// `color` in the given light, from 0 to 1. Shadows lean to the blue of the sky.
Color shade(Color color, float light) {
    return mix({color.r * 0.16F, color.g * 0.14F, color.b * 0.3F + 24}, color, light);
}

void paint_beam(const Painter& lamp, float bearing) {
    // Seen from the side, a beam grows shorter and blunter as it swings towards the viewer or away.
    const float reach = 1.6F * std::cos(bearing);
    const float end = 0.08F * std::sin(bearing) - 0.03F;
    const float fade = 1 / std::max(reach * reach, 1e-4F);
    lamp.fill({{0, -0.03F}, {reach, end - 0.16F}, {reach, end + 0.16F}, {0, 0.03F}}, [=](Point p) {
        const float near = saturate(1 - p.x * p.x * fade);
        const float strength = near * near;
        return Color{255, 190 + 55 * strength, 70 + 60 * strength, strength};
    });
}

/// Its foot is cut off straight, 0.3 units down.
void paint_rock(const Painter& painter) {
    painter.fill({{-0.6F, 0.3F},
                  {-0.42F, 0.1F},
                  {-0.33F, 0.12F},
                  {-0.21F, 0},
                  {0.2F, 0},
                  {0.28F, 0.1F},
                  {0.33F, 0.09F},
                  {0.52F, 0.3F}},
                 ink);
    const auto lit = [](Point p) { return mix(rgb(0xffa040), rgb(0x701870), p.y * 3.6F); };
    const auto dim = [](Point p) { return mix(rgb(0x7050f0), ink, p.y * 3); };
    painter.fill({{0.05F, 0.025F}, {0.2F, 0.02F}, {0.27F, 0.11F}, {0.22F, 0.3F}, {0.15F, 0.13F}}, lit);
    painter.fill({{0.29F, 0.115F}, {0.325F, 0.108F}, {0.5F, 0.3F}, {0.35F, 0.3F}}, lit);
    painter.fill({{-0.2F, 0.025F}, {-0.04F, 0.1F}, {0.04F, 0.3F}, {-0.12F, 0.18F}, {-0.31F, 0.13F}}, dim);
}

}  // namespace

void paint_mountain(const Painter& painter, Color lit, Color shaded) {
    painter.fill({{-1.1F, 0}, {0, -1}, {1.1F, 0}}, [=](Point p) { return mix(ink, shaded, 0.25F - p.y); });
    painter.fill({{-1.1F, 0}, {0, -1}, {-0.08F, -0.7F}, {0.05F, -0.52F}, {-0.22F, -0.26F}, {-0.14F, 0}},
                 [=](Point p) { return mix(ink, lit, 0.3F - p.y); });
    painter.fill({{0, -1}, {0.33F, -0.7F}, {0.18F, -0.74F}, {0.1F, -0.62F}, {-0.08F, -0.7F}}, rgb(0x9c9cff));
    painter.fill({{0, -1}, {-0.08F, -0.7F}, {-0.2F, -0.6F}, {-0.22F, -0.7F}, {-0.385F, -0.65F}},
                 rgb(0xfff0e0));
}

void paint_lighthouse(const Painter& painter, float bearing) {
    const Painter lamp = painter.at({0, -0.81F});
    paint_beam(lamp, bearing);
    paint_rock(painter);

    painter.fill({{-0.1F, -0.72F}, {0.1F, -0.72F}, {0.155F, 0}, {-0.155F, 0}}, rim);
    constexpr int bands = 5;
    constexpr float band = 0.71F / bands;
    const auto radius = [](float y) { return 0.143F + 0.076F * y; };
    for (int i = 0; i < bands; ++i) {
        const float low = -band * i;
        const float high = low - band;
        painter.fill({{-radius(high), high}, {radius(high), high}, {radius(low), low}, {-radius(low), low}},
                     [=](Point p) {
                         const float side = p.x / radius(p.y) - 0.4F;
                         return shade(i % 2 == 0 ? white : red, 1.02F - 0.24F * side * side);
                     });
    }
    for (const float sill : {0.F, -0.32F, -0.6F}) {
        const float half = sill == 0 ? 0.03F : 0.018F;
        painter.fill({{-half, sill - 3 * half, 0.4F}, {half, sill - 3 * half}, {half, sill}, {-half, sill}},
                     ink);
    }

    lamp.fill(box(-0.085F, -0.075F, 0.085F, 0.08F), ink);
    lamp.fill(box(-0.072F, -0.06F, 0.072F, 0.07F),
              [](Point p) { return mix(white, yellow, (p.x * p.x + p.y * p.y) * 220); });
    lamp.fill({{0, -0.19F}, {0.13F, -0.06F}, {-0.13F, -0.06F}}, rim);
    lamp.fill({{0, -0.174F}, {0.102F, -0.072F}, {-0.102F, -0.072F}},
              [](Point p) { return shade(red, 0.85F + 5 * p.x); });
    lamp.fill({{-0.145F, 0.07F}, {0.145F, 0.07F}, {0.11F, 0.11F}, {-0.11F, 0.11F}}, ink);
    lamp.fill(box(-0.14F, 0.022F, 0.14F, 0.029F), ink);
    for (int post = -3; post <= 3; ++post) {
        lamp.fill(line({post * 0.0455F, 0.025F}, {post * 0.0455F, 0.075F}, 0.006F), ink);
    }
    const float facing = std::sin(bearing);
    if (facing <= 0) return;
    const float glare = std::pow(facing, 6.F);
    lamp.fill(circle({}, 0.24F), [=](Point p) {
        const float near = saturate(1 - (p.x * p.x + p.y * p.y) / (0.24F * 0.24F));
        return rgb(0xfffcd0, glare * saturate(1.5F * near * near * near));
    });
}

void paint_balloon(const Painter& painter, float spin) {
    // A sphere, and below it the cone that touches it at `waist`.
    constexpr float waist = 0.64F;
    constexpr float mouth = 1.27F;
    const auto radius = [](float y) {
        return y < waist ? std::sqrt(std::max(1 - y * y, 1e-4F))
                         : (1 - y * waist) / std::sqrt(1 - waist * waist);
    };
    Shape envelope{{-radius(mouth), mouth}};
    constexpr int arcs = 8;
    const float sweep = turn / 2 + 2 * std::asin(waist);
    for (int arc = 0; arc <= arcs; ++arc) {
        const float angle = sweep * (1.F * arc / arcs - 0.5F);
        envelope.push_back(
            {std::sin(angle), -std::cos(angle), arc < arcs ? std::tan(sweep / arcs / 4) / 2 : 0});
    }
    envelope.push_back({radius(mouth), mouth});

    for (const float side : {-1.F, -0.35F, 0.35F, 1.F}) {
        painter.fill(line({0.22F * side, mouth}, {0.16F * side, 1.56F}, 0.022F), ink);
    }
    painter.fill({{-0.22F, 1.52F}, {0.22F, 1.52F}, {0.18F, 1.84F}, {-0.18F, 1.84F}}, rgb(0x702818));
    painter.fill({{-0.18F, 1.58F}, {0.18F, 1.58F}, {0.15F, 1.81F}, {-0.15F, 1.81F}},
                 [](Point p) { return shade(rgb(0xffc860), 0.8F - 1.6F * p.x); });
    const float flame = 0.17F + 0.04F * std::sin(48 * spin);
    painter.fill({{0, 1.5F, 0.25F}, {0, 1.48F - flame, 0.25F}}, rgb(0xfff8b0));

    painter.at({}, 1.045F).fill(envelope, rim);
    // Light and dark take turns, so that every seam is an edge in luma too.
    static constexpr std::array gores{yellow, red, white, rgb(0x0090ff)};
    const float sharpness = 1 / painter.pixel();
    painter.fill(envelope, [=](Point p) {
        constexpr float gores_a_radian = 12 / turn;
        const float r = radius(p.y);
        const float across = std::clamp(p.x / std::max(r, 0.01F), -1.F, 1.F);
        const float depth = std::sqrt(1 - across * across);
        // Close to asin(across), at a fraction of the cost.
        const float longitude = 3 * across / (2 + depth) * (1 + 0.047F * (1 - depth) * (1 - depth));
        const float position = (longitude + spin + turn) * gores_a_radian;
        const int gore = static_cast<int>(position);
        const float from_seam = (position - gore) / gores_a_radian * r * (depth + 0.1F) * sharpness;
        const Color cloth = mix(gores[(gore + 3) % 4], gores[gore % 4], from_seam);
        return shade(cloth, 0.64F - 0.26F * across + 0.4F * depth * (0.4F + 0.6F * r) - 0.08F * p.y);
    });
}

void paint_boat(const Painter& painter, float flutter) {
    const float belly = 0.07F + 0.015F * std::sin(flutter);
    const Shape mainsail{{-0.02F, -0.98F}, {-0.02F, -0.19F}, {-0.55F, -0.19F, belly}};
    const Shape jib{{0.04F, -0.88F, belly}, {0.55F, -0.19F}, {0.06F, -0.19F, -belly / 2}};
    painter.fill(box(-0.02F, -1.1F, 0.012F, -0.1F), ink);
    painter.fill(mainsail, [](Point p) { return shade(white, 1.15F + 0.7F * p.x); });
    painter.fill(jib, [](Point p) { return mix(yellow, rgb(0xff9020), 1 + 1.6F * p.y); });
    painter.fill({{-0.02F, -1.1F}, {-0.02F, -1}, {-0.22F, -1.05F + 0.03F * std::sin(2 * flutter)}}, red);
    painter.fill({{-0.56F, -0.14F}, {0.64F, -0.15F, 0.08F}, {0.42F, 0.06F}, {-0.46F, 0.06F}}, ink);
    painter.fill({{-0.53F, -0.12F}, {0.6F, -0.13F}, {0.53F, -0.04F}, {-0.49F, -0.03F}}, red);
}

void paint_bird(const Painter& painter, float beat) {
    const float tip = -0.2F - 0.5F * std::sin(beat);
    painter.fill({{-1, tip, 0.22F}, {0, -0.05F, 0.22F}, {1, tip, -0.1F}, {0, 0.25F, -0.1F}}, ink);
}

}  // namespace gobo::demo
