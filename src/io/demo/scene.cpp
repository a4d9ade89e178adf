#include "scene.hpp"

#include <cmath>
#include <random>

#include "figures.hpp"

namespace gobo::demo {
namespace {

constexpr Ticks loop = demo::length;

/// The same numbers on every platform, which the standard's distributions do not promise.
class Random {
public:
    explicit Random(std::uint64_t seed) : engine_(seed) {}

    float operator()(float low, float high) { return low + (high - low) * (engine_() >> 40) * 0x1p-24F; }

private:
    std::mt19937_64 engine_;
};

/// The frame in scene units: one unit is its height, or less where it is too narrow for the figures.
/// They keep their shapes, and spread out over whatever room there is.
struct SceneLayout {
    explicit SceneLayout(const Frame& frame)
        : unit(std::min(1.F * frame.format.size.height, frame.format.size.width / 1.4F)),
          width(frame.format.size.width / unit),
          height(frame.format.size.height / unit),
          growth(std::min(0.6F + 0.4F * height, 1.5F)),
          horizon(height - 0.32F * growth),
          depth(height - horizon),
          sun{0.47F * width, horizon - 0.12F * growth},
          painter(Painter(frame).at({}, unit)) {}

    /// In pixels.
    float unit;
    float width;
    float height;
    /// An upright frame has height to spare, which the figures grow into.
    float growth;
    float horizon;
    /// From the horizon to the bottom.
    float depth;
    Point sun;
    Painter painter;
};

float fraction(float value) {
    return value - std::floor(value);
}

void paint_sky(const SceneLayout& layout, Random& random) {
    static constexpr std::array sky{rgb(0xff9820), rgb(0xff7830), rgb(0xff4884), rgb(0xc838e0),
                                    rgb(0x6440f8), rgb(0x2038d8), rgb(0x101878)};
    layout.painter.clear([&](Point p) {
        const float across = (p.x - layout.sun.x) / layout.width * 1.15F;
        const float up = 1 - p.y / layout.horizon;
        return gradient(sky, 0.92F * std::sqrt(across * across + up * up) - 0.06F);
    });
    constexpr int stars = 42;
    for (int star = 0; star < stars; ++star) {
        // One to each strip of the sky, so that they never bunch up.
        const Point at{layout.width * (star + random(0, 1)) / stars, random(0.02F, 0.4F * layout.horizon)};
        const float size = star % 6 == 0 ? random(0.013F, 0.02F) : random(0.004F, 0.007F);
        layout.painter.at(at, size).fill({{0, -1, -0.2F}, {1, 0, -0.2F}, {0, 1, -0.2F}, {-1, 0, -0.2F}},
                                         rgb(0xffffff, 1.3F - 2.6F * at.y / layout.horizon));
    }
    layout.painter.at(layout.sun, 0.1F + 0.115F * layout.growth).fill(circle({}, 1), [](Point p) {
        return mix(rgb(0xfffff0), rgb(0xffe040), 0.45F + 0.6F * p.y);
    });
}

void paint_land_and_sea(const SceneLayout& layout) {
    const auto mountain = [&](float across, float size, Color lit, Color shaded) {
        paint_mountain(
            layout.painter.at({across * layout.width, layout.horizon + 0.002F}, size * layout.growth), lit,
            shaded);
    };
    mountain(0.93F, 0.33F, rgb(0x7a38e8), rgb(0x3430b8));
    mountain(0.77F, 0.18F, rgb(0x8824b8), rgb(0x281880));

    static constexpr std::array sea{rgb(0x1428b8), rgb(0x0860f0), rgb(0x0098f8), rgb(0x00d0e0)};
    layout.painter.fill(box(0, layout.horizon, layout.width, layout.height), [&](Point p) {
        const float near = (p.y - layout.horizon) / layout.depth;
        const float off = (p.x - layout.sun.x) / 0.3F;
        return mix(gradient(sea, near), rgb(0xff4890), 0.6F * std::exp(-off * off - 1.5F * near));
    });
}

/// `phase` runs from 0 to 1 over the loop, so all that moves does so a whole number of times in it.
void paint_water(const SceneLayout& layout, Random& random, float phase) {
    const Shape ripple{{-1, 0, 0.05F}, {1, 0, 0.03F}};
    constexpr int waves = 32;
    for (int wave = 0; wave < waves; ++wave) {
        // Each swells, drifts and sinks again; nearer ones are larger.
        const float near = (wave + 1.F) / waves;
        const float age = fraction(2 * phase + random(0, 1));
        const float size = 0.025F + 0.06F * near;
        const Point at{random(0, layout.width) - 3 * size * (age - 0.5F),
                       layout.horizon + layout.depth * near};
        const float swell = std::sin(age * turn / 2);
        layout.painter.at(at, size * (0.4F + 0.6F * swell))
            .fill(ripple, rgb(wave % 2 == 0 ? 0x90ffff : 0x0830a8, swell));
    }
    constexpr int glints = 7;
    for (int glint = 0; glint < glints; ++glint) {
        const float near = (glint + 0.5F) / glints;
        const float sway = turn * (3 * phase + random(0, 1));
        const float half = (0.2F - 0.13F * near) * (1 + 0.2F * std::sin(sway + turn * phase));
        const float bow = (0.0045F + 0.002F * near) * layout.growth / half;
        const Point at{layout.sun.x + 0.045F * near * std::sin(sway),
                       layout.horizon + layout.depth * near * (0.75F + 0.2F * near)};
        layout.painter.at(at).fill({{-half, 0, bow}, {half, 0, bow}},
                                   mix(rgb(0xffd840), rgb(0xffffe0), near));
    }
}

void paint_flock(const SceneLayout& layout, float phase) {
    // The flock jumps back while all of it is out of sight.
    const float lead = fraction(phase + 0.5F) * (layout.width + 0.36F) - 0.06F;
    constexpr std::array<Point, 3> places{{{0, 0}, {-0.13F, -0.07F}, {-0.2F, 0.04F}}};
    for (const Point place : places) {
        const float bob = 0.02F * std::sin(2 * turn * phase + 20 * place.x);
        const Point at{lead + place.x, layout.sun.y - 0.09F + place.y + bob};
        paint_bird(layout.painter.at(at, 0.055F + 0.07F * place.x), 12 * turn * phase + 12 * place.x + 1);
    }
}

}  // namespace

void paint_backdrop(const Frame& frame, std::uint64_t seed) {
    const SceneLayout layout(frame);
    Random random(seed);
    paint_sky(layout, random);
    paint_land_and_sea(layout);
}

void paint_foreground(const Frame& frame, std::uint64_t seed, Ticks time) {
    const SceneLayout layout(frame);

    const auto phase = static_cast<float>(to_seconds(time % loop) / to_seconds(loop));
    const float angle = turn * phase;

    Random random(seed);

    paint_water(layout, random, phase);
    paint_flock(layout, phase);

    const Point boat{layout.width * (0.78F - 0.06F * std::cos(angle)),
                     layout.horizon + 0.78F * layout.depth + 0.008F * std::cos(4 * angle)};
    paint_boat(layout.painter.at(boat, 0.3F * layout.growth, 0.08F * std::sin(4 * angle)), 7 * angle);

    const Point lighthouse{0.15F * layout.width, layout.height - 0.2F * layout.growth};
    paint_lighthouse(layout.painter.at(lighthouse, 0.72F * layout.growth), 2 * angle);

    const Point balloon{layout.width * (0.73F - 0.07F * std::sin(angle)),
                        layout.horizon * (0.3F + 0.025F * std::sin(2 * angle))};
    paint_balloon(layout.painter.at(balloon, 0.155F * layout.growth, 0.05F * std::cos(angle)), angle);
}

}  // namespace gobo::demo
