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

HWY_NOINLINE void add_row(const std::uint8_t* row, std::uint16_t weight, int count,
                          std::uint16_t* HWY_RESTRICT sums) {
    for (int x = 0; x < count; ++x) sums[x] += row[x] * weight;
}

HWY_NOINLINE void weave_sums(const std::uint16_t* sums, int count, float* HWY_RESTRICT columns) {
    for (int x = 0; x < count; ++x) {
        for (int c = 0; c < 4; ++c) columns[4 * x + c] = sums[c * count + x];
    }
}

HWY_NOINLINE void stamp_row(const std::uint8_t* colors, const std::uint8_t* through,
                            const std::uint8_t* stamp, int count, std::uint8_t* HWY_RESTRICT out) {
    for (int x = 0; x < count; ++x) out[x] = multiply_bytes(colors[x], through[x]) + stamp[x];
}

/// One thread's work, a row of tiles at a time.
class TileBand {
public:
    TileBand(const TileLook& look, const Frame& input, const Frame& output)
        : look_(look),
          size_(input.format.size),
          has_alpha_(input.format.alpha),
          reader_(input),
          writer_(output),
          pixels_(size_.width),
          colors_(size_.width + 2 * look.side),
          sums_(std::size_t{4} * size_.width),
          columns_(sums_.size()) {}

    void draw(int row, const std::array<BytePlane, 4>& stamps) {
        const int shift = look_.is_staggered && row % 2 == 1 ? look_.side / 2 : 0;
        const int top = row * look_.side;
        take_means(sum_rows(top), shift);
        if (look_.recolor) look_.recolor(tiles_, row);
        const RgbRow colors = spread_colors();
        for (int y = top; y < std::min(top + look_.side, size_.height); ++y) {
            const RgbRow out = writer_.row(y);
            const auto stamp = [&](int c) HWY_ATTR { return stamps[c].view().row(y - top) + shift; };
            for (int c = 0; c < 3; ++c) stamp_row(colors[c] + shift, stamp(3), stamp(c), size_.width, out[c]);
            if (has_alpha_) {
                std::copy_n(colors[3] + shift, size_.width, out[3]);
                blacken_clear_pixels(out, size_.width);
            }
            writer_.write(y);
        }
    }

private:
    /// Fills `columns_`, and gives the total of the rows' weights.
    int sum_rows(int top) {
        const RgbRow pixels = pixels_.row();
        std::ranges::fill(sums_, 0);
        int total = 0;
        for (int y = top; y < top + look_.side; ++y) {
            const int weight = look_.weights.empty() ? (y < size_.height ? 1 : 0) : look_.weights[y - top];
            if (weight == 0) continue;
            reader_.read(std::min(y, size_.height - 1), pixels);
            if (has_alpha_) premultiply(pixels, size_.width);
            for (int c = 0; c < 4; ++c) add_row(pixels[c], weight, size_.width, &sums_[c * size_.width]);
            total += weight;
        }
        weave_sums(sums_.data(), size_.width, columns_.data());
        return total;
    }

    void take_means(int weight_down, int shift) {
        const auto column = [&](int x) HWY_ATTR {
            Four sums;
            std::memcpy(&sums, &columns_[4 * x], sizeof sums);
            return sums;
        };
        tiles_.resize(ceil_div(size_.width + shift, look_.side));
        int left = -shift;
        for (TileLook::Color& tile : tiles_) {
            Four sum{};
            int weight = weight_down;
            if (look_.weights.empty()) {
                const int first = std::max(left, 0);
                weight = std::min(left + look_.side, size_.width) - first;
                for (int x = first; x < first + weight; ++x) sum += column(x);
            }
            for (int i = 0; i < std::ssize(look_.weights); ++i)
                sum +=
                    column(std::clamp(left + i, 0, size_.width - 1)) * static_cast<float>(look_.weights[i]);
            const float alpha = std::max(sum[3], 1e-6F);
            sum /= Four{alpha, alpha, alpha, static_cast<float>(255 * weight * weight_down)};
            std::memcpy(tile.data(), &sum, sizeof sum);
            left += look_.side;
        }
    }

    /// Stores are of a fixed size and may run long; the next tile's then cover the excess.
    RgbRow spread_colors() {
        const RgbRow colors = colors_.row();
        const int side = look_.side;
        int left = 0;
        for (const TileLook::Color& tile : tiles_) {
            for (int c = 0; c < 4; ++c) {
                const int byte = std::clamp((static_cast<int>(510 * tile[c]) + 1) >> 1, 0, 255);
                const std::uint64_t eight = byte * std::uint64_t{0x0101010101010101};
                for (int x = left; x < left + side; x += 8) std::memcpy(colors[c] + x, &eight, 8);
            }
            left += side;
        }
        return colors;
    }

    const TileLook& look_;
    Size size_;
    bool has_alpha_;
    RgbReader reader_;
    RgbWriter writer_;
    RgbRowBuffer pixels_;
    RgbRowBuffer colors_;
    /// The sums of the columns, a channel at a time; and then a column at a time.
    std::vector<std::uint16_t> sums_;
    std::vector<float> columns_;
    std::vector<TileLook::Color> tiles_;
};

void draw_tile_rows(const TileLook& look, const std::array<BytePlane, 4>& stamps, const Frame& input,
                    const Frame& output, int begin, int end) {
    TileBand band(look, input, output);
    for (int y = begin; y < end; y += look.side) band.draw(y / look.side, stamps);
}

}  // namespace gobo::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gobo {

HWY_EXPORT(draw_tile_rows);

void TileDrawer::make_stamps(const TileLook& look, int width) {
    std::array<PlaneView, 4> planes;
    for (int c = 0; c < 4; ++c) planes.at(c) = stamps_.at(c).resize({width + look.side, look.side});
    for (int y = 0; y < look.side; ++y) {
        for (int x = 0; x < look.side; ++x) {
            const TileLook::Color color = look.stamp(x, y);
            const auto alpha = static_cast<float>(std::lround(255 * color[3]));
            for (int c = 0; c < 4; ++c)
                planes.at(c).row(y)[x] = std::lround(c < 3 ? color.at(c) * alpha : 255 - alpha);
        }
        for (const PlaneView& plane : planes) {
            for (int done = look.side; done < plane.size.width; done *= 2)
                std::copy_n(plane.row(y), std::min(done, plane.size.width - done), plane.row(y) + done);
        }
    }
}

void TileDrawer::operator()(const TileLook& look, const Frame& input, const Frame& output,
                            ThreadPool& threads) {
    make_stamps(look, input.format.size.width);
    for_row_bands(threads, input.format.size, std::lcm(look.side, 2), [&](int begin, int end) {
        HWY_DYNAMIC_DISPATCH(draw_tile_rows)(look, stamps_, input, output, begin, end);
    });
}

}  // namespace gobo
#endif
