#include "color_table.hpp"
#include "rgb_rows.hpp"
#include "rows.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernel/color_table_simd.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include "kernel/floats-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace gobo::HWY_NAMESPACE {

using Colors = std::array<Floats, 3>;

// A float's bits would be its logarithm, if that were straight between powers of 2. These two add the bend,
// as polynomials that are within 0.0002.

HWY_INLINE Floats log_2(Floats value) {
    const Ints bits = hn::BitCast(ints, value) - hn::Set(ints, 127 << 23);
    const Floats straight = hn::ConvertTo(floats, bits) * all(1.0F / (1 << 23));
    const Floats part = straight - hn::Floor(straight);
    const Floats square = part * part;
    return straight + (part - square) * ((all(0.43807F) - part * all(0.23669F)) + square * all(0.08031F));
}

/// For a power up to 0.
HWY_INLINE Floats exp_2(Floats power) {
    const Floats held = hn::Max(power, all(-60));
    const Floats part = held - hn::Floor(held);
    const Floats bend = (part - part * part) * (all(0.30407F) + part * all(0.07913F));
    // Adding 256 leaves 15 bits of fraction, under 8 of the exponent.
    const Ints bits = hn::ShiftLeft<8>(hn::BitCast(ints, (held + all(256 + 127)) - bend));
    return hn::Abs(hn::BitCast(floats, bits));
}

/// Takes a row through the steps, a run of pixels at a time, so that each table is read by gather_words().
class ColorRun {
public:
    static constexpr int most = 256;

    void map(const ColorTable& table, const RgbRow row, int pixels) {
        count_ = round_up(pixels, float_lanes);
        mix_channels(table, row);
        if (table.exponent != 1) raise(table.exponent);
        for (int c = 0; c < 3 && !table.curves[c].empty(); ++c)
            read_curve(table.curves[c], values_[c].data());
        if (table.cube_side > 0) read_cube(table);
        const int count = count_;
        for (int c = 0; c < 3; ++c) {
            for (int x = 0; x < count; x += float_lanes)
                store_bytes(load_floats(&values_[c][x]) * all(255), row[c] + x);
        }
    }

private:
    void mix_channels(const ColorTable& table, const RgbRow row) {
        auto matrix = table.matrix;
        for (auto& weights : matrix) {
            for (int c = 0; c < 3; ++c) weights[c] *= 1.0F / 255;
        }
        for (int x = 0; x < count_; x += float_lanes) {
            const Colors in{load_floats(row[0] + x), load_floats(row[1] + x), load_floats(row[2] + x)};
            for (int c = 0; c < 3; ++c) {
                hn::Store((in[0] * all(matrix[c][0]) + in[1] * all(matrix[c][1])) +
                              (in[2] * all(matrix[c][2]) + all(matrix[c][3])),
                          floats, &values_[c][x]);
            }
        }
    }

    /// In two loops, since the CPU overlaps short chains of work far better than one long one.
    void raise(float exponent) {
        const int count = count_;
        for (auto& values : values_) {
            for (int x = 0; x < count; x += float_lanes)
                hn::Store(log_2(clamp(load_floats(&values[x]), 0, 1)), floats, &values[x]);
        }
        for (auto& values : values_) {
            for (int x = 0; x < count; x += float_lanes)
                hn::Store(exp_2(load_floats(&values[x]) * all(exponent)), floats, &values[x]);
        }
    }

    void read_curve(const std::vector<float>& curve, float* values) {
        for (int x = 0; x < count_; x += float_lanes) {
            const Ints entry =
                nearest(clamp(load_floats(values + x), 0, 1) * all(ColorTable::curve_size - 1));
            hn::Store(hn::ShiftLeft<2>(entry), ints, &corners_[0][x]);
        }
        gather_words(curve.data(), corners_[0].data(), count_, values);
    }

    /// A tetrahedron goes from its cell's first corner to the last, along the axes in the order of the
    /// place's shares of them.
    void find_corners(int side) {
        const auto last = static_cast<float>(side - 1);
        const Colors strides{all(1), all(last + 1), all((last + 1) * (last + 1))};
        for (int x = 0; x < count_; x += float_lanes) {
            Colors shares;
            Floats first = all(0);
            for (int c = 0; c < 3; ++c) {
                const Floats place = clamp(load_floats(&values_[c][x]), 0, 1) * all(last);
                const Floats whole = hn::Min(hn::Floor(place), all(last - 1));
                shares[c] = place - whole;
                first += whole * strides[c];
            }
            const Floats high = hn::Max(hn::Max(shares[0], shares[1]), shares[2]);
            const Floats low = hn::Min(hn::Min(shares[0], shares[1]), shares[2]);
            const Floats middle = shares[0] + shares[1] + shares[2] - high - low;
            const auto stride_of = [&](Floats share) HWY_ATTR {
                return hn::IfThenElse(shares[0] == share, strides[0],
                                      hn::IfThenElse(shares[1] == share, strides[1], strides[2]));
            };
            const Floats opposite = first + strides[0] + strides[1] + strides[2];
            const std::array corners{first, first + stride_of(high), opposite - stride_of(low), opposite};
            const std::array weights{all(1) - high, high - middle, middle - low, low};
            for (int i = 0; i < 4; ++i) {
                hn::Store(hn::ShiftLeft<2>(nearest(corners[i])), ints, &corners_[i][x]);
                hn::Store(weights[i], floats, &weights_[i][x]);
            }
        }
    }

    void read_cube(const ColorTable& table) {
        find_corners(table.cube_side);
        for (auto& channel : values_) std::fill_n(channel.begin(), count_, 0);
        for (const ColorTable::Cube& cube : table.cubes) add_cube(cube);
    }

    void add_cube(const ColorTable::Cube& cube) {
        for (int i = 0; i < 4; ++i)
            gather_words(cube.entries.data(), corners_[i].data(), count_, entries_[i].data());
        const Floats low = all(cube.low);
        const Floats step = all(cube.step);
        for (int x = 0; x < count_; x += float_lanes) {
            Colors sum{all(0), all(0), all(0)};
            for (int i = 0; i < 4; ++i) {
                const Ints entry = hn::Load(ints, &entries_[i][x]);
                const Floats weight = load_floats(&weights_[i][x]);
                sum[0] += weight * field_of<0, 10>(entry);
                sum[1] += weight * field_of<10, 10>(entry);
                sum[2] += weight * field_of<20, 10>(entry);
            }
            for (int c = 0; c < 3; ++c)
                hn::Store(load_floats(&values_[c][x]) + low + sum[c] * step, floats, &values_[c][x]);
        }
    }

    alignas(64) std::array<std::array<float, most>, 3> values_{};
    alignas(64) std::array<std::array<float, most>, 4> weights_{};
    /// Offsets in a table, and what is there.
    alignas(64) std::array<std::array<std::int32_t, most>, 4> corners_{};
    alignas(64) std::array<std::array<std::int32_t, most>, 4> entries_{};
    int count_ = 0;
};

void map_colors(const ColorTable& table, const Frame& input, const Frame& output, int begin, int end) {
    const int width = input.format.size.width;
    RgbReader reader(input);
    RgbWriter writer(output);
    const auto run = std::make_unique<ColorRun>();
    for (int y = begin; y < end; ++y) {
        const RgbRow row = writer.row(y);
        reader.read(y, row);
        for (int x = 0; x < width; x += ColorRun::most)
            run->map(table, {row[0] + x, row[1] + x, row[2] + x}, std::min(width - x, ColorRun::most));
        if (input.format.alpha) blacken_clear_pixels(row, width);
        writer.write(y);
    }
}

void scale_bytes(const std::uint8_t* in, float gain, float offset, float low, float high, int count,
                 std::uint8_t* out) {
    int x = 0;
    for (; x + float_lanes <= count; x += float_lanes)
        store_bytes(clamp(load_floats(in + x), low, high) * all(gain) + all(offset), out + x);
    for (; x < count; ++x)
        out[x] = std::min(std::lrint(std::clamp<float>(in[x], low, high) * gain + offset), 255L);
}

}  // namespace gobo::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gobo {

HWY_EXPORT(map_colors);
HWY_EXPORT(scale_bytes);

namespace {

/// Whether it gives every channel one gain and one offset, and never clips. That can be done in YUV.
bool only_scales(const ColorTable& table) {
    const float gain = table.matrix[0][0];
    const float offset = table.matrix[0][3];
    const decltype(table.matrix) plain{{{gain, 0, 0, offset}, {0, gain, 0, offset}, {0, 0, gain, offset}}};
    return table.matrix == plain && table.exponent == 1 && table.curves[0].empty() && table.cubes.empty() &&
           std::min(offset, offset + gain) >= 0 && std::max(offset, offset + gain) <= 1;
}

void scale_planes(float gain, float offset, const Frame& input, const Frame& output) {
    const LumaLevels levels = input.format.levels();
    const float for_luma =
        (1 - gain) * static_cast<float>(levels.black) + offset * static_cast<float>(levels.span());
    for (int plane = 0; plane < 3; ++plane) {
        const auto [width, height] = input.format.plane_size(plane);
        const float added = plane == 0 ? for_luma : (1 - gain) * 128;
        // Luma past white would be inverted to luma below black.
        const auto low = static_cast<float>(plane == 0 ? levels.black : 0);
        const auto high = static_cast<float>(plane == 0 ? levels.white : 255);
        const auto scale = HWY_DYNAMIC_DISPATCH(scale_bytes);
        for (int y = 0; y < height; ++y)
            scale(input.planes.at(plane).row(y), gain, added, low, high, width,
                  output.planes.at(plane).row(y));
    }
}

}  // namespace

void apply_table(const ColorTable& table, const Frame& input, const Frame& output, ThreadPool& threads) {
    const FrameFormat& format = input.format;
    if (format == output.format && !format.is_rgb() && !format.alpha && only_scales(table))
        return scale_planes(table.matrix[0][0], table.matrix[0][3], input, output);
    for_row_bands(threads, format.size, 2, [&](int begin, int end) {
        HWY_DYNAMIC_DISPATCH(map_colors)(table, input, output, begin, end);
    });
}

}  // namespace gobo
#endif
