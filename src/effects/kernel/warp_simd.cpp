#include "rgb_rows.hpp"
#include "warp.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernel/warp_simd.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include "kernel/floats-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace gobo::HWY_NAMESPACE {

/// One thread's work.
class WarpBand {
public:
    WarpBand(const WarpLook& look, const WarpMap& map, const SampledPlanes& planes, const Frame& output)
        : look_(look),
          map_(map),
          planes_(planes),
          output_(output),
          reader_(output),
          writer_(output),
          sampler_(output.format.size.width) {
        sampled_.resize(output.format.size.width, 2);
        fields_.resize(map.nodes.width, WarpMap::field_count);
    }

    /// Plane by plane, which is half the work for 4:2:0. Only light needs RGB.
    void draw_yuv(int begin, int end) {
        for (int top = begin; top < end; top += 2) {
            const int bottom = std::min(top + 2, end);
            for (int y = top; y < bottom; ++y) {
                warp_planes(0, 0, y);
                if (const int shared = output_.format.subsampling(1).height; y % shared == 0)
                    warp_planes(1, 2, y / shared);
            }
            for (int y = top; look_.is_lit && y < bottom; ++y) {
                reader_.read(y, writer_.row(y));
                finish_row(y);
            }
        }
    }

    void draw_rgb(int begin, int end) {
        for (int y = begin; y < end; ++y) {
            warp_rgb(y);
            finish_row(y);
        }
    }

private:
    /// Fills some of `fields_` for a row of pixels.
    void seek(float y, int first, int last) {
        const float place = y / static_cast<float>(map_.step);
        const auto node = static_cast<int>(place);
        const float share = place - static_cast<float>(node);
        for (int field = first; field <= last; ++field) {
            scale_row<false>(map_.row(node, field), 1 - share, map_.nodes.width, fields_[field]);
            scale_row<true>(map_.row(node + 1, field), share, map_.nodes.width, fields_[field]);
        }
    }

    /// Aims the sampler for a row of samples that are each shared by so many pixels. `fringe` is −1 for red,
    /// and 1 for blue.
    void aim(const PlaneView& plane, Size shared, int y, float fringe) {
        const auto across = static_cast<float>(shared.width);
        const auto down = static_cast<float>(shared.height);
        seek((static_cast<float>(y) + 0.5F) * down - 0.5F, WarpMap::x,
             fringe != 0 ? WarpMap::fringe_y : WarpMap::y);
        for (int axis = 0; fringe != 0 && axis < 2; ++axis)
            scale_row<true>(fields_[WarpMap::fringe_x + axis], fringe, map_.nodes.width,
                            fields_[WarpMap::x + axis]);
        const auto place = [=, bend_x = fields_[WarpMap::x], bend_y = fields_[WarpMap::y],
                            per_pixel = 1 / static_cast<float>(map_.step)](int x) HWY_ATTR {
            const Floats here = counting_from(x);
            const RowSampler map((here * all(across) + all((across - 1) / 2)) * all(per_pixel));
            return std::array{here + map(bend_x) * all(1 / across),
                              all(static_cast<float>(y)) + map(bend_y) * all(1 / down)};
        };
        if (!look_.is_lens) return sampler_.aim(plane, plane.size.width, place);
        sampler_.aim(
            plane, plane.size.width, [place, size = plane.size, covered = sampled_[0]](int x) HWY_ATTR {
                const auto inside = [](Floats at, int side) HWY_ATTR {
                    return clamp(hn::Min(at + all(1), all(static_cast<float>(side)) - at), 0, 1);
                };
                const std::array<Floats, 2> at = place(x);
                hn::Store(inside(at[0], size.width) * inside(at[1], size.height), floats, covered + x);
                return at;
            });
    }

    void warp_planes(int first, int last, int y) {
        aim(planes_[first], output_.format.subsampling(first), y, 0);
        for (int plane = first; plane <= last; ++plane) {
            sampler_.read(planes_[plane], [out = output_.planes[plane].row(y)](int x, Floats value)
                                              HWY_ATTR { store_bytes(value, out + x); });
        }
    }

    void warp_rgb(int y) {
        const RgbRow out = writer_.row(y);
        const int width = output_.format.size.width;
        const bool has_alpha = output_.format.alpha;
        float* covered = sampled_[0];
        float* alpha = sampled_[1];
        const auto aim_for = [&](int c) HWY_ATTR {
            aim(planes_[0], {1, 1}, y, look_.is_lens ? static_cast<float>(c - 1) : 0);
        };
        if (!look_.is_lens) {
            aim_for(1);
            std::fill_n(covered, width, 1);
        }
        if (has_alpha) std::fill_n(alpha, round_up(width, float_lanes), 1e-3F);
        for (int c = 0; has_alpha && c < (look_.is_lens ? 3 : 1); ++c) {
            if (look_.is_lens) aim_for(c);
            sampler_.read(planes_[3], [=](int x, Floats value) HWY_ATTR {
                const Floats most = hn::Max(load_floats(alpha + x), value * load_floats(covered + x));
                hn::Store(most, floats, alpha + x);
                store_bytes(most, out[3] + x);
            });
        }
        for (int c = 0; c < 3; ++c) {
            if (look_.is_lens) aim_for(c);
            sampler_.read(planes_[c], [=, row = out[c]](int x, Floats value) HWY_ATTR {
                value *= load_floats(covered + x);
                store_bytes(has_alpha ? value * all(255) / load_floats(alpha + x) : value, row + x);
            });
        }
    }

    void finish_row(int y) {
        const RgbRow row = writer_.row(y);
        const int width = output_.format.size.width;
        if (look_.is_lit) {
            seek(static_cast<float>(y), WarpMap::gain, WarpMap::glint);
            const std::array<const float*, 2> light{fields_[WarpMap::gain], fields_[WarpMap::glint]};
            const Floats per_pixel = all(1 / static_cast<float>(map_.step));
            for (int x = 0; x < width; x += float_lanes) {
                const RowSampler map(counting_from(x) * per_pixel);
                const Floats gain = map(light[0]);
                const Floats glint = map(light[1]) * all(255);
                for (int c = 0; c < 3; ++c) store_bytes(load_floats(row[c] + x) * gain + glint, row[c] + x);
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
    Rows<float> fields_;
    /// How much of each pixel is taken from within the frame, and alpha.
    Rows<float> sampled_;
};

void warp_rows(const WarpLook& look, const WarpMap& map, const SampledPlanes& planes, bool in_yuv,
               const Frame& output, int begin, int end) {
    WarpBand band(look, map, planes, output);
    in_yuv ? band.draw_yuv(begin, end) : band.draw_rgb(begin, end);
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
