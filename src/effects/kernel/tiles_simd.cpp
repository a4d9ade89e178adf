#include <cstring>
#include <numeric>

#include "rgb_rows.hpp"
#include "rows.hpp"
#include "tiles.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernel/tiles_simd.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gobo::HWY_NAMESPACE {

using Four = float __attribute__((vector_size(16)));
using FourInts = int __attribute__((vector_size(16)));

HWY_INLINE Four load_four(const float* from) {
    Four four;
    std::memcpy(&four, from, sizeof four);
    return four;
}

/// A ColorTransform for one colour at a time, whose result is clamped from 0 to `most`. Alpha is only scaled.
class FourTransform {
public:
    FourTransform(const ColorTransform& rows, float input_scale, float output_scale, float most)
        : most_(Four{} + most), columns_{} {
        for (int out = 0; out < 3; ++out) {
            for (int in = 0; in < 3; ++in)
                columns_.at(in)[out] = static_cast<float>(rows.at(out).at(in)) * input_scale * output_scale;
            constant_[out] = static_cast<float>(rows.at(out)[3]) * output_scale;
        }
        columns_[3][3] = input_scale * output_scale;
    }

    HWY_INLINE Four operator()(Four color) const {
        const Four sum = (columns_[0] * color[0] + columns_[1] * color[1]) +
                         (columns_[2] * color[2] + (columns_[3] * color + constant_));
        return clamped(sum, most_);
    }

    static HWY_INLINE Four clamped(Four value, Four most) {
        const Four floored = value > 0 ? value : 0;
        return floored < most ? floored : most;
    }

private:
    Four most_;
    std::array<Four, 4> columns_;
    Four constant_{};
};

HWY_NOINLINE void add_row(const std::uint8_t* row, std::uint8_t low, std::uint8_t high, std::uint16_t weight,
                          int count, std::uint16_t* HWY_RESTRICT sums) {
    for (int x = 0; x < count; ++x) sums[x] += std::min(std::max(row[x], low), high) * weight;
}

/// `Shared` pixels share a sum of the second and third channels.
template <int Shared>
HWY_NOINLINE void weave_sums(const std::uint16_t* sums, int stride, std::uint16_t* HWY_RESTRICT columns) {
    for (int x = 0; x < stride / Shared; ++x) {
        for (int i = 0; i < Shared; ++i) {
            for (int c = 0; c < 4; ++c)
                columns[4 * (Shared * x + i) + c] =
                    sums[c * stride + (c == 1 || c == 2 ? x : Shared * x + i)];
        }
    }
}

HWY_NOINLINE void to_floats(const std::uint16_t* sums, int count, float* HWY_RESTRICT floats) {
    for (int x = 0; x < count; ++x) floats[x] = sums[x];
}

HWY_NOINLINE void stamp_row(const std::uint8_t* colors, const std::uint8_t* through,
                            const std::uint8_t* stamp, int count, std::uint8_t* HWY_RESTRICT out) {
    for (int x = 0; x < count; ++x) out[x] = multiply_bytes(colors[x], through[x]) + stamp[x];
}

/// Takes the means of a row of tiles. Opaque YUV is added up as it is, and only the means become RGB. A tile
/// of one pixel is rounded to RGB first, as in the shaders.
class TileMeans {
public:
    TileMeans(const TileLook& look, const Frame& input)
        : look_(look),
          input_(input),
          size_(input.format.size),
          in_yuv_(!input.format.is_rgb() && !input.format.alpha && look.side > 1),
          to_rgb_(in_yuv_ ? decoding(input.format.tags) : unchanged_colors, 1, 1.0F / 255, 1),
          reader_(input),
          pixels_(size_.width),
          stride_(round_up(size_.width, 64)),
          sums_(std::size_t{4} * stride_),
          woven_(sums_.size()),
          columns_(sums_.size()) {}

    void take(int top, int shift, std::span<TileLook::Color> tiles) {
        const int weight_down = sum_rows(top);
        const int side = look_.side;
        const int last = size_.width - 1;
        const auto column = [columns = columns_.data()](int x)
                                HWY_ATTR { return load_four(columns + 4 * x); };
        const bool has_alpha = input_.format.alpha;
        const FourTransform to_rgb = to_rgb_;
        const std::span<const int> weights = look_.weights;
        const float per_whole_tile = 1 / static_cast<float>(weight_down * weight_down);
        int left = -shift;
        for (TileLook::Color& tile : tiles) {
            Four sum{};
            int weight = weight_down;
            if (weights.empty()) {
                const int first = std::max(left, 0);
                weight = std::min(left + side, last + 1) - first;
                for (int x = first; x < first + weight; ++x) sum += column(x);
            }
            for (int i = 0; i < std::ssize(weights); ++i)
                sum += column(std::clamp(left + i, 0, last)) * static_cast<float>(weights[i]);
            sum *= weight == weight_down ? per_whole_tile : 1 / static_cast<float>(weight * weight_down);
            if (has_alpha) {
                const float alpha = std::max(sum[3] / 255, 1e-6F);
                sum /= Four{alpha, alpha, alpha, 1};
            }
            sum = to_rgb(sum);
            std::memcpy(tile.data(), &sum, sizeof sum);
            left += side;
        }
    }

private:
    /// Fills `columns_`, and gives the total of the rows' weights.
    int sum_rows(int top) {
        std::ranges::fill(sums_, 0);
        int total = 0;
        for (int y = top; y < top + look_.side; ++y) {
            const int weight = look_.weights.empty() ? (y < size_.height ? 1 : 0) : look_.weights[y - top];
            if (weight > 0) add(std::min(y, size_.height - 1), weight);
            total += weight;
        }
        if (!input_.format.alpha) std::fill_n(&sums_[3 * stride_], stride_, 255 * total);
        const auto weave = in_yuv_ && input_.format.subsampling(1).width == 2 ? weave_sums<2> : weave_sums<1>;
        weave(sums_.data(), stride_, woven_.data());
        to_floats(woven_.data(), 4 * stride_, columns_.data());
        return total;
    }

    void add(int y, int weight) {
        const FrameFormat& format = input_.format;
        if (in_yuv_) {
            // What is past white or black must count for no more than it shows.
            const LumaLevels levels = format.levels();
            add_row(input_.planes[0].row(y), levels.black, levels.white, weight, size_.width, sums_.data());
            for (const int c : {1, 2})
                add_row(input_.planes[c].row(y / format.subsampling(c).height), 0, 255, weight,
                        format.plane_size(c).width, &sums_[c * stride_]);
            return;
        }
        const RgbRow pixels = pixels_.row();
        reader_.read(y, pixels);
        if (format.alpha) premultiply(pixels, size_.width);
        for (int c = 0; c < (format.alpha ? 4 : 3); ++c)
            add_row(pixels[c], 0, 255, weight, size_.width, &sums_[c * stride_]);
    }

    const TileLook& look_;
    const Frame& input_;
    Size size_;
    bool in_yuv_;
    FourTransform to_rgb_;
    RgbReader reader_;
    RgbRowBuffer pixels_;
    int stride_;
    /// The sums of the columns, a channel at a time; and then a column at a time.
    std::vector<std::uint16_t> sums_;
    std::vector<std::uint16_t> woven_;
    std::vector<float> columns_;
};

/// Draws a row of tiles in the channels of `drawn`, which is RGB or the output's own format.
class TilePainter {
public:
    TilePainter(int side, const TileStamps& stamps, const FrameFormat& drawn, const Frame& output)
        : side_(side),
          stamps_(stamps),
          drawn_(drawn),
          output_(output),
          encode_(drawn.is_rgb() ? unchanged_colors : encoding(drawn.tags), 255, 1, 255),
          writer_(output),
          colors_(drawn.size.width + 2 * side) {}

    void paint(int top, int shift, std::span<const TileLook::Color> tiles) {
        const RgbRow colors = spread_colors(tiles);
        const auto stamp = [&](int c, int y, std::uint8_t* out) HWY_ATTR {
            const Size shared = drawn_.subsampling(c);
            const int row = (y - top) / shared.height;
            const int left = shift / shared.width;
            stamp_row(colors[c] + left, stamps_.at(c).through.view().row(row) + left,
                      stamps_.at(c).color.view().row(row) + left, ceil_div(drawn_.size.width, shared.width),
                      out);
        };
        for (int y = top; y < std::min(top + side_, drawn_.size.height); ++y) {
            if (!drawn_.is_rgb()) {
                for (int c = 0; c < 3; ++c) {
                    if (const int shared = drawn_.subsampling(c).height; y % shared == 0)
                        stamp(c, y, output_.planes[c].row(y / shared));
                }
                continue;
            }
            const RgbRow out = writer_.row(y);
            for (int c = 0; c < 3; ++c) stamp(c, y, out[c]);
            if (drawn_.alpha) {
                std::copy_n(colors[3] + shift, drawn_.size.width, out[3]);
                blacken_clear_pixels(out, drawn_.size.width);
            }
            writer_.write(y);
        }
    }

private:
    /// Stores are of a fixed size and may run long; the next tile's then cover the excess.
    RgbRow spread_colors(std::span<const TileLook::Color> tiles) {
        bytes_.resize(tiles.size());
        const FourTransform encode = encode_;
        for (std::size_t i = 0; i < tiles.size(); ++i) {
            const Four color = FourTransform::clamped(load_four(tiles[i].data()), Four{} + 1);
            bytes_[i] = __builtin_convertvector(encode(color) + 0.5F, FourInts);
        }
        const RgbRow colors = colors_.row();
        for (int c = 0; c < (drawn_.alpha ? 4 : 3); ++c) {
            const int side = side_ / drawn_.subsampling(c).width;
            std::uint8_t* to = colors[c];
            for (const FourInts& bytes : bytes_) {
                side <= 16 ? std::memset(to, bytes[c], 16) : std::memset(to, bytes[c], side);
                to += side;
            }
        }
        return colors;
    }

    int side_;
    const TileStamps& stamps_;
    FrameFormat drawn_;
    const Frame& output_;
    FourTransform encode_;
    RgbWriter writer_;
    std::vector<FourInts> bytes_;
    RgbRowBuffer colors_;
};

void draw_tile_rows(const TileLook& look, const TileStamps& stamps, const FrameFormat& drawn,
                    const Frame& input, const Frame& output, int begin, int end) {
    TileMeans means(look, input);
    TilePainter painter(look.side, stamps, drawn, output);
    std::vector<TileLook::Color> tiles;
    for (int top = begin; top < end; top += look.side) {
        const int row = top / look.side;
        const int shift = look.is_staggered && row % 2 == 1 ? look.side / 2 : 0;
        tiles.resize(ceil_div(drawn.size.width + shift, look.side));
        means.take(top, shift, tiles);
        if (look.recolor) look.recolor(tiles, row);
        painter.paint(top, shift, tiles);
    }
}

}  // namespace gobo::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gobo {

HWY_EXPORT(draw_tile_rows);

void TileDrawer::make_stamps(const TileLook& look, const FrameFormat& drawn) {
    const ColorTransform encode = drawn.is_rgb() ? unchanged_colors : encoding(drawn.tags);
    for (int c = 0; c < 3; ++c) {
        const Size shared = drawn.subsampling(c);
        const Size tile{look.side / shared.width, look.side / shared.height};
        const Size size{ceil_div(drawn.size.width, shared.width) + tile.width, tile.height};
        const std::array planes{stamps_.at(c).color.resize(size), stamps_.at(c).through.resize(size)};
        const auto [red, green, blue, zero] = encode.at(c);
        const int count = shared.width * shared.height;
        for (int y = 0; y < tile.height; ++y) {
            for (int x = 0; x < tile.width; ++x) {
                double color = 0;
                double alpha = 0;
                for (int i = 0; i < count; ++i) {
                    const auto [r, g, b, a] =
                        look.stamp(x * shared.width + i % shared.width, y * shared.height + i / shared.width);
                    color += a * (255 * (red * r + green * g + blue * b) + zero) / count;
                    alpha += 255.0 * a / count;
                }
                // Both roundings must leave room for the brightest tile.
                const long opacity = std::lround(alpha);
                planes[0].row(y)[x] = alpha > 0 ? std::min(std::lround(color * opacity / alpha), opacity) : 0;
                planes[1].row(y)[x] = 255 - opacity;
            }
            for (const PlaneView& plane : planes) {
                for (int done = tile.width; done < size.width; done *= 2)
                    std::copy_n(plane.row(y), std::min(done, size.width - done), plane.row(y) + done);
            }
        }
    }
}

void TileDrawer::operator()(const TileLook& look, const Frame& input, const Frame& output,
                            ThreadPool& threads) {
    // YUV is drawn as it is, unless a sample of chroma could lie on two tiles.
    FrameFormat drawn = output.format;
    if (drawn.alpha || look.side % (look.is_staggered ? 4 : 2) != 0) drawn.layout = Layout::rgb;
    make_stamps(look, drawn);
    for_row_bands(threads, drawn.size, std::lcm(look.side, 2), [&](int begin, int end) {
        HWY_DYNAMIC_DISPATCH(draw_tile_rows)(look, stamps_, drawn, input, output, begin, end);
    });
}

}  // namespace gobo
#endif
