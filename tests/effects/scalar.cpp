#include "scalar.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "frames.hpp"
#include "kernel/fixed_point.hpp"

namespace gobo::test {
namespace {

/// A picture of integers. Past its border, it repeats the border.
class Grid {
public:
    Grid(Size extent, const std::function<int(int, int)>& value) : size(extent) {
        for (int y = 0; y < size.height; ++y) {
            for (int x = 0; x < size.width; ++x) values_.push_back(value(x, y));
        }
    }

    int operator()(int x, int y) const {
        return values_[std::clamp(y, 0, size.height - 1) * size.width + std::clamp(x, 0, size.width - 1)];
    }

    Size size;

private:
    std::vector<int> values_;
};

int luma(const FrameFormat& format, const Channels& color) {
    return format.is_rgb() ? luma_of(color[0], color[1], color[2]) : color[0];
}

Grid luma(const Frame& frame) {
    return {frame.format.size, [&](int x, int y) { return luma(frame.format, channels_at(frame, x, y)); }};
}

Grid blur(const Grid& source, const Gaussian& gaussian) {
    const auto pass = [&](const Grid& in, int dx, int dy) {
        return Grid(in.size, [&](int x, int y) {
            int sum = in(x, y);
            for (int i = 1; i <= gaussian.radius; ++i) {
                sum += mul_q15(in(x - i * dx, y - i * dy) + in(x + i * dx, y + i * dy) - 2 * in(x, y),
                               gaussian.weights[i]);
            }
            return sum;
        });
    };
    return pass(pass(source, 0, 1), 1, 0);
}

struct Gradient {
    Gradient(const Grid& g, int x, int y)
        : gx(g(x + 1, y - 1) + 2 * g(x + 1, y) + g(x + 1, y + 1) - g(x - 1, y - 1) - 2 * g(x - 1, y) -
             g(x - 1, y + 1)),
          gy(g(x - 1, y + 1) + 2 * g(x, y + 1) + g(x + 1, y + 1) - g(x - 1, y - 1) - 2 * g(x, y - 1) -
             g(x + 1, y - 1)) {}

    Direction direction() const {
        if (29 * std::abs(gy) < 12 * std::abs(gx)) return vertical;
        if (29 * std::abs(gx) < 12 * std::abs(gy)) return horizontal;
        return gx * gy > 0 ? rising : falling;
    }

    int gx;
    int gy;
};

/// A frame from the value of each channel at the top left pixel of each sample.
Frame from_samples(const FrameFormat& format, const std::function<int(int channel, int x, int y)>& value) {
    Frame frame = FramePool().make(format);
    for (int plane = 0; plane < format.plane_count(); ++plane) {
        const Size shared = format.subsampling(plane);
        for (int y = 0; y < format.plane_size(plane).height; ++y) {
            for (int x = 0; x < format.plane_size(plane).width; ++x) {
                frame.planes[plane].row(y)[x] = format.is_rgb()
                                                    ? value(x % 4, x / 4, y)
                                                    : value(plane, x * shared.width, y * shared.height);
            }
        }
    }
    return frame;
}

/// `color` is at (x, y) of a picture of this size.
Channels lit(const Lighting& lighting, const FrameFormat& format, Channels color, int x, int y, Size size) {
    const int band = Lighting::band(size.height);
    const auto across = Lighting::place(x, size.width, lighting.nodes.width);
    const auto down = Lighting::place(y / band * band, size.height, lighting.nodes.height);
    const auto between = [](int from, int to, int fraction) { return from + mul_q15(to - from, fraction); };
    const int before = luma(format, color);
    int sum = 4;
    for (int knot = 0; knot < Lighting::knot_count; ++knot) {
        const auto in_row = [&](int row) {
            return between(lighting.bend(across.node, row, knot), lighting.bend(across.node + 1, row, knot),
                           across.fraction);
        };
        sum += mul_q15(std::max(128 * before - lighting.knots[knot], 0),
                       between(in_row(down.node), in_row(down.node + 1), down.fraction));
    }
    const int after = std::clamp(lighting.levels.black + (sum >> 3), 0, 255);
    const bool rgb = format.is_rgb();
    for (int c = 0; c < 3; ++c) {
        const int difference = lighting.lit_difference(c, color[c] - (rgb ? before : 128), before,
                                                       lighting.ratio(before, after));
        color[c] = !rgb && c == 0 ? after : std::clamp((rgb ? after : 128) + difference, 0, 255);
    }
    return color;
}

/// `input`, but with the blocks of its first plane that have not changed as they are in `before`.
Frame held(const StillLimits& limits, const Frame& input, const Frame& before) {
    constexpr int side = StillLimits::side;
    const Size bytes = input.format.plane_size(0);
    const Grid changed({ceil_div(bytes.width, side), ceil_div(bytes.height, side)}, [&](int column, int row) {
        int total = 0;
        int sum = 0;
        int peak = 0;
        for (int y = row * side; y < std::min((row + 1) * side, bytes.height); ++y) {
            for (int x = column * side; x < std::min((column + 1) * side, bytes.width); ++x) {
                const int difference = input.planes[0].row(y)[x] - before.planes[0].row(y)[x];
                total += std::abs(difference);
                sum += difference;
                peak = std::max(peak, std::abs(difference));
            }
        }
        return total > limits.total || std::abs(sum) > limits.sum || peak > limits.peak;
    });
    const bool rgb = input.format.is_rgb();
    return from_samples(input.format, [&](int channel, int x, int y) {
        const bool is_held = (rgb || channel == 0) && changed((rgb ? 4 * x : x) / side, y / side) == 0;
        return channels_at(is_held ? before : input, x, y)[channel];
    });
}

int times_alpha(int alpha, const Frame& input, int x, int y) {
    return (alpha * channels_at(input, x, y)[3] + 127) / 255;
}

Grid line_map(const AsciiPlan& plan, const Frame& input) {
    const Grid pixels = luma(input);
    const int step = plan.step;
    const Grid samples(plan.samples, [&](int x, int y) {
        int sum = 0;
        for (int i = 0; i < step * step; ++i) sum += pixels(x * step + i % step, y * step + i / step);
        return (sum << blur_bits) / (step * step);
    });
    const Grid narrow = blur(samples, plan.blurs.narrow);
    const Grid wide = blur(samples, plan.blurs.wide);
    return {plan.samples, [&](int x, int y) { return wide(x, y) - narrow(x, y) > plan.line_threshold; }};
}

Channels cell_mean(const AsciiPlan& plan, const Frame& input, int column, int row) {
    std::array<int, 4> sums{};
    int count = 0;
    for (int y = row * plan.cell.height; y < std::min((row + 1) * plan.cell.height, input.format.size.height);
         ++y) {
        for (int x = column * plan.cell.width;
             x < std::min((column + 1) * plan.cell.width, input.format.size.width); ++x) {
            for (int c = 0; c < 4; ++c) sums[c] += channels_at(input, x, y)[c];
            ++count;
        }
    }
    Channels mean{};
    for (int c = 0; c < 4; ++c) mean[c] = (sums[c] + count / 2) / count;
    return plan.lighting ? lit(*plan.lighting, input.format, mean, column, row, plan.grid) : mean;
}

std::array<int, 3> cell_tilts(const AsciiPlan& plan, const Frame& input, int column, int row) {
    const Size cell = plan.cell;
    if (!plan.by_shape || (column + 1) * cell.width > input.format.size.width ||
        (row + 1) * cell.height > input.format.size.height)
        return {};
    const Size quarter{cell.width / 2, cell.height / 2};
    const auto total = [&](int right, int below) {
        std::array<int, 3> sums{};
        for (int i = 0; i < quarter.width * quarter.height; ++i) {
            const Channels color = channels_at(
                input, column * cell.width + right * (cell.width - quarter.width) + i % quarter.width,
                row * cell.height + below * (cell.height - quarter.height) + i / quarter.width);
            for (int c = 0; c < 3; ++c) sums[c] += color[c];
        }
        return input.format.is_rgb() ? luma_of(sums[0], sums[1], sums[2]) : sums[0];
    };
    const int a = total(0, 0);
    const int b = total(1, 0);
    const int c = total(0, 1);
    const int d = total(1, 1);
    std::array tilts{b + d - a - c, c + d - a - b, a + d - b - c};
    for (int& tilt : tilts)
        tilt = std::clamp(mul_q15(128 * (tilt / (2 * quarter.width * quarter.height)), plan.light_gain), -255,
                          255);
    return tilts;
}

Channels boosted(const AsciiPlan& plan, const Channels& held, bool is_stroke) {
    const auto color = [&](int c) { return (held[c] - plan.black[c]) * 128; };
    int peak = 0;
    for (const auto& row : plan.to_rgb) {
        peak =
            std::max(peak, mul_q15(color(0), row[0]) + mul_q15(color(1), row[1]) + mul_q15(color(2), row[2]));
    }
    const int gain = plan.gain[std::min(peak, 255) + (is_stroke ? 256 : 0)];
    Channels ink{};
    for (int c = 0; c < 3; ++c) ink[c] = std::clamp(plan.black[c] + mul_q15(color(c), gain), 0, 255);
    return ink;
}

void choose(const AsciiPlan& plan, ScalarAscii::Cell& cell) {
    const bool is_stroke = cell.stroke != no_direction;
    const int level = luma(plan.format, cell.held);
    int glyph = plan.glyph_for_luma[level];
    for (int i = 0; plan.by_shape && i < 3; ++i) {
        glyph += ShapeTable::stride[i] * std::clamp(mul_q15(64 * cell.tilts[i], plan.tilt_factors[i]),
                                                    -ShapeTable::reach[i], ShapeTable::reach[i]);
    }
    cell.glyph = is_stroke ? plan.first_stroke + cell.stroke : plan.by_shape ? plan.shapes[glyph] : glyph;

    const int tone = plan.tone_for_luma[level];
    cell.ink = boosted(plan, cell.held, is_stroke);
    for (int c = 0; c < 3; ++c) {
        const auto toward_foreground = [&](int weight) {
            return blend(plan.background[c], plan.foreground[c], weight);
        };
        if (plan.mono) cell.ink[c] = toward_foreground(255 - (is_stroke ? 0 : blend(plan.shading, 0, tone)));
        cell.ground[c] = plan.mono ? toward_foreground(blend(0, plan.fill, tone))
                                   : blend(plan.background[c], cell.held[c], plan.fill);
    }
}

bool parts_two_areas(const AsciiPlan& plan, const Grid& means, int column, int row, int stroke,
                     bool was_drawn) {
    const auto [along, across] = AsciiPlan::outlines.at(stroke);
    const int least = was_drawn ? plan.outline_step * 3 / 4 : plan.outline_step;
    int signs = 0;
    for (int steps = -1; steps <= 1; ++steps) {
        const int x = column + steps * along.width;
        const int y = row + steps * along.height;
        const int rise =
            means(x + across.width, y + across.height) - means(x - across.width, y - across.height);
        signs += rise > least ? 1 : rise < -least ? -1 : 0;
    }
    return std::abs(signs) == 3;
}

/// Each cell's winning direction, given those of the frame before and the luma of the cells' means.
Grid elect(const AsciiPlan& plan, const Grid& directions, const Grid& before, const Grid& means) {
    const auto votes = [&](int column, int row, int direction) {
        if (!plan.edges || column < 0 || row < 0 || column >= plan.grid.width || row >= plan.grid.height)
            return 0;
        const auto [across, down] = plan.samples_a_cell;
        int count = before(column, row) == direction ? plan.bonus : 0;
        for (int y = row * down; y < std::min((row + 1) * down, plan.samples.height); ++y) {
            for (int x = column * across; x < std::min((column + 1) * across, plan.samples.width); ++x) {
                if (directions(x, y) == direction) ++count;
            }
        }
        return count;
    };
    const auto lead_of = [&](int column, int row, int direction) {
        return votes(column, row, direction) - votes(column, row, crossing(direction));
    };
    const Grid leaders(plan.grid, [&](int column, int row) {
        return std::ranges::max({vertical, horizontal, rising, falling}, {},
                                [&](int i) { return votes(column, row, i); });
    });
    return {plan.grid, [&](int column, int row) -> int {
                const int leader = leaders(column, row);
                const int lead = lead_of(column, row, leader);
                const bool odd = (leader == horizontal ? row : column) % 2 != 0;
                for (const int side : {-1, 1}) {
                    const int x = column + (leader == horizontal ? 0 : side);
                    const int y = row + (leader == horizontal ? side : 0);
                    const int rival = leaders(x, y) == leader ? lead_of(x, y, leader) : 0;
                    if (rival > lead || (odd && rival == lead)) return no_direction;
                }
                if (lead < plan.needed) return no_direction;
                const Size along = AsciiPlan::outlines.at(leader).along;
                const bool runs_straight = std::ranges::all_of(std::array{-2, -1, 1, 2}, [&](int steps) {
                    const int x = column + steps * along.width;
                    const int y = row + steps * along.height;
                    return leaders(x, y) == leader && lead_of(x, y, leader) >= plan.needed;
                });
                const bool is_long = runs_straight || parts_two_areas(plan, means, column, row, leader,
                                                                      before(column, row) == leader);
                return is_long || !plan.by_shape ? leader : no_direction;
            }};
}

}  // namespace

const Lighting& ScalarPrefilter::measure(const Frame& input, const LightSettings& settings) {
    samples_.take(input);
    return light_meter_.measure(samples_, settings, 0);
}

Frame ScalarPrefilter::operator()(const Frame& input, const Prefilter::Settings& settings) {
    const Lighting& lighting = measure(input, settings.light);
    held_ = settings.holds ? held(noise_meter_.measure(samples_), input, held_.value_or(input)) : input;
    if (settings.light.amount == 0) return *held_;
    return from_samples(input.format, [&](int channel, int x, int y) {
        return lit(lighting, input.format, channels_at(*held_, x, y), x, y, input.format.size)[channel];
    });
}

Frame scalar_sobel(const SobelPlan& plan, const Frame& input, const FrameFormat& output) {
    const Grid pixels = luma(input);
    return from_samples(output, [&](int channel, int x, int y) -> int {
        const Gradient gradient(pixels, x, y);
        const int high = std::max(std::abs(gradient.gx), std::abs(gradient.gy));
        const int low = std::min(std::abs(gradient.gx), std::abs(gradient.gy));
        const int length = std::max(high, high - high / 8 + low / 2);
        const int weight = std::clamp(mul_q15((length - plan.floor) * 16, plan.gain), 0, 255);
        const int value = blend(plan.paper[channel], plan.colors[gradient.direction()][channel], weight);
        return channel == 3 ? times_alpha(value, input, x, y) : value;
    });
}

Frame scalar_edges(const EdgesPlan& plan, const Frame& input, const FrameFormat& output) {
    const Grid pixels = luma(input);
    const Grid scaled(pixels.size, [&](int x, int y) { return pixels(x, y) << blur_bits; });
    const Grid narrow = blur(scaled, plan.blurs.narrow);
    const Grid wide = blur(scaled, plan.blurs.wide);
    return from_samples(output, [&](int channel, int x, int y) -> int {
        const int sum = plan.offset + plan.tone * narrow(x, y) + plan.edge * (wide(x, y) - narrow(x, y));
        const int depth = std::clamp(sum >> plan.shift, 0, 32767);
        int root = 0;
        for (const int term : EdgesPlan::falloff) root = mul_q15(root + term, depth);
        const auto square = [](int value) { return mul_q15(2 * value, 2 * value); };
        const int value = plan.ink[channel] +
                          mul_q15(square(square(root + 8192)), 4 * (plan.paper[channel] - plan.ink[channel]));
        return channel == 3 ? times_alpha(value, input, x, y) : value;
    });
}

Frame ScalarAscii::render(const AsciiPlan& plan, const Frame& input, const FrameFormat& output) {
    cells.resize(plan.grid.width * static_cast<std::size_t>(plan.grid.height));
    const auto cell_at = [&](int column, int row) -> Cell& { return cells[row * plan.grid.width + column]; };

    const Grid lines = line_map(plan, input);
    const Grid directions(plan.samples, [&](int x, int y) {
        const Gradient gradient(lines, x, y);
        return std::abs(gradient.gx) < 2 && std::abs(gradient.gy) < 2 ? no_direction : gradient.direction();
    });
    const Grid strokes = elect(
        plan, directions, Grid(plan.grid, [&](int x, int y) { return cell_at(x, y).stroke; }),
        Grid(plan.grid, [&](int x, int y) { return luma(input.format, cell_mean(plan, input, x, y)); }));

    for (int row = 0; row < plan.grid.height; ++row) {
        for (int column = 0; column < plan.grid.width; ++column) {
            Cell& cell = cell_at(column, row);
            const Channels mean = cell_mean(plan, input, column, row);
            const std::array tilts = cell_tilts(plan, input, column, row);
            int change = 0;
            for (int c = 0; c < 3; ++c)
                change = std::max(
                    {change, std::abs(mean[c] - cell.held[c]), std::abs(tilts[c] - cell.tilts[c]) / 2});
            if (!cell.seen || change > plan.deadband) cell = {.seen = true, .held = mean, .tilts = tilts};
            cell.stroke = strokes(column, row);
            choose(plan, cell);
        }
    }

    return from_samples(output, [&](int channel, int x, int y) -> int {
        using View = AsciiSettings::View;
        const Cell& cell = cell_at(x / plan.cell.width, y / plan.cell.height);
        const int u = x % plan.cell.width;
        const int v = y % plan.cell.height;
        if (channel == 3) {
            return times_alpha(plan.view == View::result ? plan.alphas[cell.glyph].at(u, v) : 255, input, x,
                               y);
        }
        if (plan.view == View::lines)
            return plan.view_colors[no_direction + lines(x / plan.step, y / plan.step)][channel];
        if (plan.view == View::directions)
            return plan.view_colors[directions(x / plan.step, y / plan.step)][channel];
        if (plan.view == View::votes) return plan.view_colors[cell.stroke][channel];
        if (plan.view == View::means) return cell.held[channel];

        const Size shared = output.subsampling(channel);
        const Mask& weights = (channel == 0 ? plan.weights : plan.chroma_weights)[cell.glyph];
        return blend(cell.ground[channel], cell.ink[channel],
                     weights.at(u / shared.width, v / shared.height));
    });
}

}  // namespace gobo::test
