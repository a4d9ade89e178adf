#include "rgb_rows.hpp"
#include "warp.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernel/warp_simd.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include "kernel/floats-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace gobo::HWY_NAMESPACE {

/// Some of the columns of a plane.
struct Columns {
    int first;
    int count;

    bool operator==(const Columns&) const = default;
};

/// Two fields of the map along a row of samples. The rows of nodes above and below are enlarged once, and
/// serve all the rows between them.
class MapRows {
public:
    /// `field` is x or gain. Each sample is `shared` by so many pixels. `fringe` is −1 for red, and 1 for
    /// blue. Bends become places, in samples. The result gives both fields for the samples from its argument
    /// on, which counts from the first column.
    HWY_INLINE auto at(const WarpMap& map, int field, Columns columns, Size shared, float fringe, int y) {
        const auto down = static_cast<float>(shared.height);
        const float place = ((static_cast<float>(y) + 0.5F) * down - 0.5F) / static_cast<float>(map.step);
        const auto node = static_cast<int>(place);
        if (std::exchange(columns_, columns) != columns) {
            rows_.resize(columns.count, 4);
            node_ = -2;
        }
        if (node != node_) {
            for (int row = node == node_ + 1 ? node + 1 : node; row <= node + 1; ++row)
                enlarge(map, field, shared, fringe, row);
            node_ = node;
        }
        const int upper = node % 2 * 2;
        return [share = place - static_cast<float>(node),
                rows = std::array{rows_[upper], rows_[upper + 1], rows_[2 - upper], rows_[3 - upper]}](int x)
                   HWY_ATTR {
                       return std::array{mix(load_floats(rows[0] + x), load_floats(rows[2] + x), all(share)),
                                         mix(load_floats(rows[1] + x), load_floats(rows[3] + x), all(share))};
                   };
    }

private:
    void enlarge(const WarpMap& map, int field, Size shared, float fringe, int node) {
        const auto across = static_cast<float>(shared.width);
        const auto down = static_cast<float>(shared.height);
        const float per_pixel = 1 / static_cast<float>(map.step);
        const bool is_place = field == WarpMap::x;
        for (const int axis : {0, 1}) {
            const float* nodes = map.row(node, field + axis);
            const float* fringes = map.row(node, WarpMap::fringe_x + axis);
            const float scale = 1 / (axis == 0 ? across : down);
            const float own_step = is_place && axis == 0 ? 1 : 0;
            const float own_row =
                is_place && axis == 1 ? (static_cast<float>(node * map.step) + 0.5F) / down - 0.5F : 0;
            float* row = rows_[node % 2 * 2 + axis];
            for (int x = 0; x < rows_.width(); x += float_lanes) {
                const Floats here = counting_from(columns_.first + x);
                const RowSampler sample((here * all(across) + all((across - 1) / 2)) * all(per_pixel));
                const Floats value =
                    fringe != 0 ? sample(nodes) + sample(fringes) * all(fringe) : sample(nodes);
                hn::Store(value * all(scale) + (here * all(own_step) + all(own_row)), floats, row + x);
            }
        }
    }

    Columns columns_{};
    /// Both fields for an even row of nodes, and then for an odd one.
    Rows<float> rows_;
    int node_ = -2;
};

/// One thread's work.
class WarpBand {
public:
    WarpBand(const WarpLook& look, const WarpMap& map, const SampledPlanes& planes, const Frame& output)
        : look_(look),
          map_(map),
          planes_(planes),
          output_(output),
          reader_(output),
          writer_(output, block.height),
          sampler_(block.width, look.is_lens ? PlaneSampler::Outside::zero : PlaneSampler::Outside::edge) {
        alpha_.resize(block.width, 1);
    }

    /// `in_yuv` goes plane by plane, which is half the work for 4:2:0. Then only light needs RGB.
    void draw(bool in_yuv, int begin, int end) {
        const int width = output_.format.size.width;
        for (int top = begin; top < end; top += block.height) {
            const int bottom = std::min(top + block.height, end);
            for (int left = 0; left < width; left += block.width) {
                const Columns columns{left, std::min(block.width, width - left)};
                for (int y = top; y < bottom; ++y) in_yuv ? warp_yuv(columns, y) : warp_rgb(columns, y);
            }
            if (in_yuv && !look_.is_lit) continue;
            // Writing a row changes the chroma that it shares with the next.
            for (int y = top; in_yuv && y < bottom; ++y) reader_.read(y, writer_.row(y));
            for (int y = top; y < bottom; ++y) finish_row(y);
        }
    }

private:
    /// A bent row crosses many of the input's. In blocks of this size, those are still in the cache for the
    /// next.
    static constexpr Size block{384, 32};

    /// `which` is the plane of YUV, or the channel of RGB. A lens takes each channel from its own place.
    void aim(int which, Columns columns, Size shared, int y) {
        const float fringe = look_.is_lens ? static_cast<float>(which - 1) : 0;
        sampler_.aim(planes_[which], columns.count,
                     places_.at(which).at(map_, WarpMap::x, columns, shared, fringe, y));
    }

    void warp_yuv(Columns pixels, int y) {
        for (int plane = 0; plane < 3; ++plane) {
            const Size shared = output_.format.subsampling(plane);
            if (y % shared.height != 0) return;
            const Columns columns{pixels.first / shared.width, ceil_div(pixels.count, shared.width)};
            if (plane < 2) aim(plane, columns, shared, y / shared.height);
            sampler_.read(planes_[plane],
                          [out = output_.planes[plane].row(y / shared.height) + columns.first](
                              int x, Floats value) HWY_ATTR { store_bytes(value, out + x); });
        }
    }

    void warp_rgb(Columns columns, int y) {
        const RgbRow out = writer_.row(y);
        const bool has_alpha = output_.format.alpha;
        float* alpha = alpha_[0];
        if (!look_.is_lens) aim(0, columns, {1, 1}, y);
        if (has_alpha) std::fill_n(alpha, block.width, 1e-3F);
        for (int c = 0; has_alpha && c < (look_.is_lens ? 3 : 1); ++c) {
            if (look_.is_lens) aim(c, columns, {1, 1}, y);
            sampler_.read(planes_[3], [=, row = out[3] + columns.first](int x, Floats value) HWY_ATTR {
                const Floats most = hn::Max(load_floats(alpha + x), value);
                hn::Store(most, floats, alpha + x);
                store_bytes(most, row + x);
            });
        }
        for (int c = 0; c < 3; ++c) {
            if (look_.is_lens) aim(c, columns, {1, 1}, y);
            sampler_.read(planes_[c], [=, row = out[c] + columns.first](int x, Floats value) HWY_ATTR {
                store_bytes(has_alpha ? value * all(255) / load_floats(alpha + x) : value, row + x);
            });
        }
    }

    void finish_row(int y) {
        const RgbRow row = writer_.row(y);
        const int width = output_.format.size.width;
        if (look_.is_lit) {
            const auto light = lights_.at(map_, WarpMap::gain, {0, width}, {1, 1}, 0, y);
            for (int x = 0; x < width; x += float_lanes) {
                const std::array<Floats, 2> here = light(x);
                const Floats glint = here[1] * all(255);
                for (int c = 0; c < 3; ++c)
                    store_bytes(load_floats(row[c] + x) * here[0] + glint, row[c] + x);
            }
        }
        if (output_.format.alpha) blacken_clear_pixels(row, width);
        writer_.write(y);
    }

    const WarpLook& look_;
    const WarpMap& map_;
    const SampledPlanes& planes_;
    const Frame& output_;
    RgbReader reader_;
    RgbWriter writer_;
    PlaneSampler sampler_;
    std::array<MapRows, 3> places_;
    MapRows lights_;
    Rows<float> alpha_;
};

void warp_rows(const WarpLook& look, const WarpMap& map, const SampledPlanes& planes, bool in_yuv,
               const Frame& output, int begin, int end) {
    WarpBand(look, map, planes, output).draw(in_yuv, begin, end);
}

}  // namespace gobo::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gobo {

HWY_EXPORT(warp_rows);

void Warper::make_map(const WarpLook& look, Size size, ThreadPool& threads) {
    // With 18 nodes to a wave, a straight line between two is off by 1.5% of the wave's height.
    map_.step = std::clamp(static_cast<int>(look.wavelength / 18), 1, 16);
    map_.nodes = {size.width / map_.step + 2, size.height / map_.step + 2};
    map_.values.resize(map_.nodes.width, map_.nodes.height * WarpMap::field_count);
    const auto width = static_cast<float>(size.width);
    const auto height = static_cast<float>(size.height);
    threads.for_bands(map_.nodes.height, least_band(16 * map_.nodes.width), [&](int begin, int end, int) {
        for (int row = begin; row < end; ++row) {
            const float y = 1 - (static_cast<float>(row * map_.step) + 0.5F) / height;
            for (int column = 0; column < map_.nodes.width; ++column) {
                const WarpLook::Bend bend =
                    look.bend((static_cast<float>(column * map_.step) + 0.5F) / width, y);
                const std::array values{bend.x * width,          -bend.y * height, bend.fringe_x * width,
                                        -bend.fringe_y * height, bend.gain,        bend.glint};
                for (int field = 0; field < WarpMap::field_count; ++field)
                    map_.row(row, field)[column] = values[field];
            }
        }
    });
}

void Warper::operator()(const WarpLook& look, const Frame& input, const Frame& output, ThreadPool& threads) {
    const FrameFormat& format = input.format;
    make_map(look, format.size, threads);
    // RowSampler cannot follow shared chroma through a map that has a node for every pixel.
    const bool in_yuv =
        format == output.format && !format.is_rgb() && !format.alpha && !look.is_lens && map_.step > 1;
    in_yuv ? planes_.copy_yuv(input, threads) : planes_.copy_rgb(input, threads);
    for_row_bands(threads, format.size, 2, [&](int begin, int end) {
        HWY_DYNAMIC_DISPATCH(warp_rows)(look, map_, planes_, in_yuv, output, begin, end);
    });
}

}  // namespace gobo
#endif
