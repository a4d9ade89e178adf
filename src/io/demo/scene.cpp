#include "scene.hpp"

#include <cmath>
#include <random>

#include "figures.hpp"

namespace gobo::demo {
namespace {

constexpr Ticks loop = std::chrono::seconds(10);

/// The same numbers on every platform, which the standard's distributions do not promise.
class Dice {
public:
    explicit Dice(std::uint64_t seed) : engine_(seed) {}

    float operator()(float low, float high) { return low + (high - low) * (engine_() >> 40) * 0x1p-24F; }

private:
    std::mt19937_64 engine_;
};

/// The frame in scene units: one unit is its height, or less where it is too narrow for the figures.
/// They keep their shapes, and spread out over whatever room there is.
struct Stage {
    explicit Stage(const Frame& frame)
        : unit(std::min(1.F * frame.format.size.height, frame.format.size.width / 1.25F)),
          width(frame.format.size.width / unit),
          height(frame.format.size.height / unit),
          horizon(0.68F * height),
          depth(height - horizon),
          sun{0.46F * width, horizon - 0.13F},
          painter(Painter(frame).at({}, unit)) {}

    /// In pixels.
    float unit;
    float width;
    float height;
    float horizon;
    /// From the horizon to the bottom.
    float depth;
    Point sun;
    Painter painter;
};

float fraction(float value) {
    return value - std::floor(value);
}

void paint_sky(const Stage& stage, Dice& dice) {
    static constexpr std::array sky{rgb(0xffa028), rgb(0xff7a30), rgb(0xf8407c), rgb(0xb030c8),
                                    rgb(0x5030d8), rgb(0x1c24a8), rgb(0x0c1060)};
    stage.painter.clear([&](Point p) {
        const float across = (p.x - stage.sun.x) / stage.width * 1.15F;
        const float up = 1 - p.y / stage.horizon;
        return gradient(sky, 0.92F * std::sqrt(across * across + up * up) - 0.06F);
    });
    for (int star = 0; star < 70; ++star) {
        const Point at{dice(0, stage.width), dice(0, 0.45F * stage.horizon)};
        const float size = star < 8 ? dice(0.012F, 0.018F) : dice(0.003F, 0.006F);
        stage.painter.at(at, size).fill({{0, -1, -0.2F}, {1, 0, -0.2F}, {0, 1, -0.2F}, {-1, 0, -0.2F}},
                                        rgb(0xffffff, 1.3F - 2.6F * at.y / stage.horizon));
    }
    stage.painter.at(stage.sun, 0.22F).fill(circle({}, 1), [](Point p) {
        return mix(rgb(0xfffff0), rgb(0xffe040), 0.45F + 0.6F * p.y);
    });
}

void paint_land_and_sea(const Stage& stage) {
    const auto mountain = [&](float across, float size, Color lit, Color shaded) {
        paint_mountain(stage.painter.at({across * stage.width, stage.horizon + 0.002F}, size), lit, shaded);
    };
    mountain(0.96F, 0.32F, rgb(0x8a40d8), rgb(0x201870));
    mountain(0.74F, 0.22F, rgb(0x7a28a0), rgb(0x201060));
    mountain(0.02F, 0.2F, rgb(0x5030b0), rgb(0x201060));

    static constexpr std::array sea{rgb(0x10208c), rgb(0x0858d8), rgb(0x0090e8), rgb(0x00c8d8)};
    stage.painter.fill(box(0, stage.horizon, stage.width, stage.height), [&](Point p) {
        const float near = (p.y - stage.horizon) / stage.depth;
        const float off = (p.x - stage.sun.x) / 0.3F;
        return mix(gradient(sea, near), rgb(0xff4890), 0.6F * std::exp(-off * off - 1.5F * near));
    });
}

/// `phase` runs from 0 to 1 over the loop, so all that moves does so a whole number of times in it.
void paint_water(const Stage& stage, Dice& dice, float phase) {
    const Shape ripple{{-1, 0, 0.05F}, {1, 0, 0.03F}};
    constexpr int waves = 40;
    for (int wave = 0; wave < waves; ++wave) {
        // Each swells, drifts and sinks again; nearer ones are larger.
        const float near = (wave + 1.F) / waves;
        const float age = fraction(2 * phase + dice(0, 1));
        const float size = 0.025F + 0.06F * near;
        const Point at{dice(0, stage.width) - 3 * size * (age - 0.5F), stage.horizon + stage.depth * near};
        const float swell = std::sin(age * turn / 2);
        stage.painter.at(at, size * (0.4F + 0.6F * swell))
            .fill(ripple, rgb(wave % 2 == 0 ? 0x90ffff : 0x0830a8, swell));
    }
    constexpr int glints = 10;
    for (int glint = 0; glint < glints; ++glint) {
        const float near = (glint + 0.5F) / glints;
        const float sway = turn * (3 * phase + dice(0, 1));
        const float half = (0.2F - 0.13F * near) * (1 + 0.2F * std::sin(sway + turn * phase));
        const float bow = (0.003F + 0.003F * near) / half;
        stage.painter
            .at({stage.sun.x + 0.045F * near * std::sin(sway),
                 stage.horizon + stage.depth * near * (0.6F + 0.35F * near)})
            .fill({{-half, 0, bow}, {half, 0, bow}}, mix(rgb(0xffd840), rgb(0xffffe0), near));
    }
}

void paint_flock(const Stage& stage, float phase) {
    constexpr float margin = 0.3F;
    const float lead = fraction(phase + 0.5F) * (stage.width + margin + 0.06F) - 0.06F;
    constexpr std::array<Point, 3> places{{{0, 0}, {-0.13F, -0.07F}, {-0.2F, 0.04F}}};
    for (const Point place : places) {
        const Point at{lead + place.x,
                       stage.sun.y - 0.08F + place.y + 0.02F * std::sin(2 * turn * phase + 20 * place.x)};
        paint_bird(stage.painter.at(at, 0.055F + 0.07F * place.x), 12 * turn * phase + 12 * place.x + 1);
    }
}

}  // namespace

void paint_backdrop(const Frame& frame, std::uint64_t seed) {
    const Stage stage(frame);
    Dice dice(seed);
    paint_sky(stage, dice);
    paint_land_and_sea(stage);
}

void paint_foreground(const Frame& frame, std::uint64_t seed, Ticks time) {
    const Stage stage(frame);
    const Painter& painter = stage.painter;
    const auto phase = static_cast<float>(to_seconds(time % loop) / to_seconds(loop));
    const float angle = turn * phase;
    // An upright frame has height to spare, which the figures grow into.
    const float growth = std::min(0.7F + 0.3F * stage.height, 1.4F);
    Dice dice(seed);

    paint_water(stage, dice, phase);
    paint_flock(stage, phase);
    paint_boat(painter.at({stage.width * (0.71F + 0.05F * std::sin(angle)),
                           stage.horizon + 0.78F * stage.depth + 0.008F * std::cos(4 * angle)},
                          0.3F * growth, 0.08F * std::sin(4 * angle)),
               7 * angle);
    paint_lighthouse(painter.at({0.15F * stage.width, stage.horizon + 0.4F * stage.depth}, 0.72F * growth),
                     2 * angle);
    paint_balloon(painter.at({stage.width * (0.75F - 0.07F * std::sin(angle)),
                              stage.height * (0.21F + 0.02F * std::sin(2 * angle))},
                             0.165F * growth, 0.05F * std::cos(angle)),
                  angle / 2);
}

}  // namespace gobo::demo
