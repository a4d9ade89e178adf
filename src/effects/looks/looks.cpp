// The CPU forms of the looks. Each function follows the shader of its name, which is its specification and
// has the comments.

#include "looks.hpp"

#include <cmath>
#include <map>
#include <numbers>

#include "cpu_form.hpp"
#include "isf.hpp"
#include "kernel/color_table.hpp"
#include "kernel/tiles.hpp"
#include "kernel/warp.hpp"
#include "toon.hpp"

namespace gobo {
namespace looks {
namespace {

using isf::Uniforms;
using Color = TileLook::Color;

constexpr std::array rec709{0.2126F, 0.7152F, 0.0722F};
constexpr float full_turn = 2 * std::numbers::pi_v<float>;

float luma(const Color& color) {
    return rec709[0] * color[0] + rec709[1] * color[1] + rec709[2] * color[2];
}

struct Shape {
    explicit Shape(Size size)
        : width(static_cast<float>(size.width)),
          height(static_cast<float>(size.height)),
          shorter(std::min(width, height)) {}

    float width;
    float height;
    float shorter;
};

ColorTable adjust(const Uniforms& uniforms, Size /*size*/) {
    const float contrast = uniforms.number("contrast");
    const float gain = std::exp2(uniforms.number("exposure") / 2.2F) * contrast;
    const float saturation = uniforms.number("saturation");
    ColorTable table;
    for (int out = 0; out < 3; ++out) {
        for (int in = 0; in < 3; ++in)
            table.matrix.at(out).at(in) =
                gain * std::lerp(rec709.at(in), in == out ? 1.0F : 0.0F, saturation);
        table.matrix.at(out)[3] = 0.5F * (1 - contrast);
    }
    table.exponent = 1 / uniforms.number("gamma");
    return table;
}

ColorTable invert(const Uniforms& uniforms, Size /*size*/) {
    const float amount = uniforms.number("amount");
    const float gain = 1 - 2 * amount;
    return {.matrix = {{{gain, 0, 0, amount}, {0, gain, 0, amount}, {0, 0, gain, amount}}}};
}

TileLook gameboy(const Uniforms& uniforms, Size /*size*/) {
    const auto side = static_cast<int>(uniforms.number("tile"));
    const std::array shades{uniforms.vector("darkest"), uniforms.vector("dark"), uniforms.vector("light"),
                            uniforms.vector("lightest")};
    const bool dithers = uniforms.number("dither") != 0;
    const float contrast = uniforms.number("contrast");
    const float gain = std::exp2(uniforms.number("exposure") / 2.2F) * contrast;
    const auto recolor = [=](std::span<Color> tiles, int y) {
        std::array<float, 4> offsets{};
        for (int x = 0; x < 4; ++x) {
            const int order = ((x ^ y) & 1) << 3 | (y & 1) << 2 | ((x ^ y) & 2) | (y & 2) >> 1;
            offsets.at(x) =
                1.5F * (1 - contrast) + (dithers ? (static_cast<float>(order) + 0.5F) / 16 : 0.2F);
        }
        for (std::size_t x = 0; x < tiles.size(); ++x) {
            const Color& shade =
                shades[std::clamp(static_cast<int>(3 * gain * luma(tiles[x]) + offsets[x % 4]), 0, 3)];
            tiles[x] = {shade[0], shade[1], shade[2], shade[3] * tiles[x][3]};
        }
    };
    return {.side = side, .recolor = recolor, .stamp = [side, grid = uniforms.vector("grid")](int x, int y) {
                return side > 2 && (x == 0 || y == 0) ? grid : Color{};
            }};
}

TileLook pixelate(const Uniforms& uniforms, Size /*size*/) {
    const auto side = static_cast<int>(uniforms.number("tile"));
    return {.side = side, .stamp = [side, bevel = uniforms.number("bevel")](int x, int y) {
                if (100 * std::max(std::abs(2 * x + 1 - side), std::abs(2 * y + 1 - side)) < 72 * side)
                    return Color{};
                return x + y + 1 < side ? Color{1, 1, 1, 0.35F * bevel} : Color{0, 0, 0, 0.5F * bevel};
            }};
}

TileLook litebrite(const Uniforms& uniforms, Size size) {
    const Shape shape(size);
    const float pitch = std::max(
        4.0F,
        2 * std::floor(std::sqrt(shape.width * shape.height * 9 / 16) / uniforms.number("rows") / 2 + 0.5F));
    TileLook look{.side = static_cast<int>(pitch), .is_staggered = true};
    look.weights.resize(look.side);
    for (const float tap : {0.2F, 0.4F, 0.6F, 0.8F}) {
        const auto place = static_cast<int>(std::lround(60 * (tap * pitch - 0.5F)));
        look.weights.at(place / 60) += 60 - place % 60;
        look.weights.at(place / 60 + 1) += place % 60;
    }
    look.recolor = [boost = uniforms.number("boost")](std::span<Color> pegs, int /*row*/) {
        for (Color& peg : pegs) {
            const float top = std::max({peg[0], peg[1], peg[2], 1e-4F});
            const float purity = 1 - std::min({peg[0], peg[1], peg[2]}) / top;
            const float vivid = std::clamp((purity - 0.35F) / 0.45F, 0.0F, 1.0F);
            const float purer = 1 + 3 * boost * vivid * vivid * (3 - 2 * vivid) * (1 - purity);
            const float light = std::min(top * (1 + boost * (1 - top)) * (1 + 0.35F * boost), 1.0F);
            for (int c = 0; c < 3; ++c) peg[c] = (1 - (1 - peg[c] / top) * purer) * light;
        }
    };
    look.stamp = [pitch, rim = uniforms.number("rim")](int x, int y) {
        const float radius = 0.49F * pitch;
        const float out_by =
            std::hypot(static_cast<float>(x) + 0.5F - pitch / 2, static_cast<float>(y) + 0.5F - pitch / 2) /
            radius;
        const float covered = std::clamp((1 - out_by) * radius + 0.5F, 0.0F, 1.0F);
        return Color{0, 0, 0, 1 - covered * std::max(1 - rim * out_by * out_by, 0.0F)};
    };
    return look;
}

WarpLook mirror(const Uniforms& uniforms, Size size) {
    const Shape shape(size);
    const float strength = uniforms.number("strength");
    const float wavelength = shape.shorter / uniforms.number("waves");
    const float across = full_turn * shape.width / wavelength;
    const float up = full_turn * shape.height / wavelength;
    const std::array time{uniforms.angle(1.1), uniforms.angle(0.83), uniforms.angle(0.67),
                          uniforms.angle(1.27)};
    const auto bend = [=](float x, float y) {
        const float phase_x = (x - 0.5F) * across;
        const float phase_y = (y - 0.5F) * up;
        const float offset_x = std::sin(phase_x + time[0] + 2.6F) + 0.5F * std::sin(0.7F * phase_y - time[2]);
        const float offset_y = std::sin(phase_y + time[1] + 3.4F) + 0.5F * std::sin(0.7F * phase_x - time[3]);
        const auto freedom = [](float at, float side) {
            return 1 - std::exp2(-0.9F * std::min(at, 1 - at) * side);
        };
        return WarpLook::Bend{strength * offset_x * freedom(x, across) / across,
                              strength * offset_y * freedom(y, up) / up};
    };
    // Its bends are far higher than a ripple's, so it takes twice the nodes. Long waves also have a crease
    // along the middle of the frame.
    return {bend, std::min(wavelength, shape.shorter / 2) / 2};
}

WarpLook lens(const Uniforms& uniforms, Size size) {
    const Shape shape(size);
    const gl::Vec4 center = uniforms.vector("center");
    const float zoom = uniforms.number("zoom");
    const float fringe = uniforms.number("fringe");
    const float strength =
        4 * uniforms.number("strength") / (shape.width * shape.width + shape.height * shape.height);
    const auto bend = [=](float x, float y) {
        const float out_x = (x - center[0]) / zoom;
        const float out_y = (y - center[1]) / zoom;
        const float by = strength * (out_x * out_x * shape.width * shape.width +
                                     out_y * out_y * shape.height * shape.height);
        return WarpLook::Bend{center[0] + out_x * (1 + by) - x, center[1] + out_y * (1 + by) - y,
                              out_x * by * fringe, out_y * by * fringe};
    };
    return {.bend = bend, .wavelength = shape.shorter * zoom / 4, .is_lens = true};
}

WarpLook ripple(const Uniforms& uniforms, Size size) {
    const Shape shape(size);
    const gl::Vec4 center = uniforms.vector("center");
    const float strength = uniforms.number("strength");
    const float turn = full_turn * uniforms.number("waves");
    const float decay = uniforms.number("decay");
    const float shine = uniforms.number("shine");
    const float time = uniforms.angle(5);
    const float side_x = shape.width / shape.shorter;
    const float side_y = shape.height / shape.shorter;
    const auto bend = [=](float x, float y) {
        const float out_x = (x - center[0]) * side_x;
        const float out_y = (y - center[1]) * side_y;
        const float distance = std::sqrt(out_x * out_x + out_y * out_y);
        const float height = strength * std::exp(-decay * distance) * std::min(1.0F, 0.4F * turn * distance);
        const float slope = height * std::sin(turn * distance - time) / std::max(distance, 1e-6F);
        const float facing = slope * (0.8F * out_y - 0.6F * out_x);
        const float glint = std::max(facing, 0.0F);
        return WarpLook::Bend{.x = slope * out_x * (1.5F / turn / side_x),
                              .y = slope * out_y * (1.5F / turn / side_y),
                              .gain = 1 + 0.5F * shine * facing,
                              .glint = 1.5F * shine * glint * glint * glint};
    };
    return {.bend = bend, .wavelength = shape.shorter / uniforms.number("waves"), .is_lit = shine > 0};
}

ToonLook toon(const Uniforms& uniforms, Size /*size*/) {
    return {uniforms.number("levels"), static_cast<int>(uniforms.number("passes")),
            uniforms.number("saturation"), uniforms.number("threshold"), uniforms.vector("outline")};
}

struct TableApplier {
    void operator()(const ColorTable& table, const Frame& input, const Frame& output,
                    ThreadPool& threads) const {
        apply_table(table, input, output, threads);
    }
};

template <class Kernel, auto Describe>
isf::CpuForm::Draw drawn_by(ThreadPool& threads) {
    return [kernel = std::make_shared<Kernel>(), &threads](const Uniforms& uniforms, const Frame& input,
                                                           const Frame& output) {
        (*kernel)(Describe(uniforms, input.format.size), input, output, threads);
    };
}

/// A browser has its frames on a GPU already, and the package is the smaller without these.
const isf::CpuForm* cpu_form_of([[maybe_unused]] const std::string& file) {
    if constexpr (!has_compute_shaders) return nullptr;
    static const std::map<std::string, isf::CpuForm> forms{
        {"adjust.fs", {.make = drawn_by<TableApplier, adjust>, .keeps_layout = true, .prefers_gpu = false}},
        {"invert.fs", {.make = drawn_by<TableApplier, invert>, .keeps_layout = true, .prefers_gpu = false}},
        {"gameboy.fs", {.make = drawn_by<TileDrawer, gameboy>}},
        {"pixelate.fs", {.make = drawn_by<TileDrawer, pixelate>}},
        {"litebrite.fs", {.make = drawn_by<TileDrawer, litebrite>}},
        {"mirror.fs", {.make = drawn_by<Warper, mirror>, .keeps_layout = true}},
        {"ripple.fs", {.make = drawn_by<Warper, ripple>, .keeps_layout = true}},
        {"lens.fs", {.make = drawn_by<Warper, lens>}},
        {"toon.fs", {.make = drawn_by<ToonDrawer, toon>}}};
    const auto found = forms.find(file);
    return found != forms.end() ? &found->second : nullptr;
}

}  // namespace
}  // namespace looks

EffectType look_effect(const ShaderText& text) {
    return isf_effect(text, true, looks::cpu_form_of(text.path));
}

}  // namespace gobo
