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

int blend(int from, int to, int weight) {
    return from + mul_q15(weight, blend_factor(from, to));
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
    return mean;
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

/// Each cell's winning direction, given those of the frame before.
Grid elect(const AsciiPlan& plan, const Grid& directions, const Grid& before) {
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
                return lead >= plan.needed ? leader : no_direction;
            }};
}

}  // namespace

Frame scalar_sobel(const SobelPlan& plan, const Frame& input) {
    const Grid pixels = luma(input);
    return from_samples(input.format, [&](int channel, int x, int y) -> int {
        if (channel == 3) return channels_at(input, x, y)[3];
        const Gradient gradient(pixels, x, y);
        const int high = std::max(std::abs(gradient.gx), std::abs(gradient.gy));
        const int low = std::min(std::abs(gradient.gx), std::abs(gradient.gy));
        const int length = std::max(high, high - high / 8 + low / 2);
        const int weight = std::clamp(mul_q15((length - plan.floor) * 16, plan.gain), 0, 255);
        return blend(plan.black[channel], plan.colors[gradient.direction()][channel], weight);
    });
}

Frame scalar_edges(const EdgesPlan& plan, const Frame& input) {
    const Grid pixels = luma(input);
    const Grid scaled(pixels.size, [&](int x, int y) { return pixels(x, y) << blur_bits; });
    const Grid narrow = blur(scaled, plan.blurs.narrow);
    const Grid wide = blur(scaled, plan.blurs.wide);
    return from_samples(input.format, [&](int channel, int x, int y) -> int {
        if (channel == 3) return channels_at(input, x, y)[3];
        if (channel > 0 && !input.format.is_rgb()) return 128;
        const int sum = plan.offset + plan.tone * narrow(x, y) + plan.edge * (wide(x, y) - narrow(x, y));
        const int depth = std::clamp(sum >> plan.shift, 0, 32767);
        int root = 0;
        for (const int term : EdgesPlan::falloff) root = mul_q15(root + term, depth);
        const auto square = [](int value) { return mul_q15(2 * value, 2 * value); };
        return plan.ink + mul_q15(square(square(root + 8192)), 4 * (plan.paper - plan.ink));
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
    const Grid strokes =
        elect(plan, directions, Grid(plan.grid, [&](int x, int y) { return cell_at(x, y).stroke; }));

    for (int row = 0; row < plan.grid.height; ++row) {
        for (int column = 0; column < plan.grid.width; ++column) {
            Cell& cell = cell_at(column, row);
            const Channels mean = cell_mean(plan, input, column, row);
            const int change = std::max({std::abs(mean[0] - cell.held[0]), std::abs(mean[1] - cell.held[1]),
                                         std::abs(mean[2] - cell.held[2])});
            if (!cell.seen || change > plan.deadband) cell.held = mean;
            cell.seen = true;
            cell.stroke = strokes(column, row);
            const bool is_stroke = cell.stroke != no_direction;
            cell.glyph = is_stroke ? plan.first_stroke + cell.stroke
                                   : plan.glyph_for_luma[luma(input.format, cell.held)];
            cell.ink = plan.mono ? plan.foreground : boosted(plan, cell.held, is_stroke);
        }
    }

    return from_samples(output, [&](int channel, int x, int y) -> int {
        using View = AsciiSettings::View;
        const Cell& cell = cell_at(x / plan.cell.width, y / plan.cell.height);
        const int u = x % plan.cell.width;
        const int v = y % plan.cell.height;
        if (channel == 3) {
            const int alpha = plan.view == View::result ? plan.alphas[cell.glyph].at(u, v) : 255;
            return (alpha * channels_at(input, x, y)[3] + 127) / 255;
        }
        if (plan.view == View::lines)
            return plan.view_colors[no_direction + lines(x / plan.step, y / plan.step)][channel];
        if (plan.view == View::directions)
            return plan.view_colors[directions(x / plan.step, y / plan.step)][channel];
        if (plan.view == View::votes) return plan.view_colors[cell.stroke][channel];
        if (plan.view == View::means) return cell.held[channel];

        const Size shared = output.subsampling(channel);
        const Mask& weights = (channel == 0 ? plan.weights : plan.chroma_weights)[cell.glyph];
        return blend(plan.background[channel], cell.ink[channel],
                     weights.at(u / shared.width, v / shared.height));
    });
}

}  // namespace gobo::test
