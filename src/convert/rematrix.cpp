#include <algorithm>
#include <cmath>
#include <vector>

#include "convert.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "rematrix.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.
#include <hwy/highway.h>

// The loops are plain, and the compiler vectorises them for each target.
HWY_BEFORE_NAMESPACE();
namespace gobo::HWY_NAMESPACE {
namespace {

// All is in 16-bit lanes: a weight has 14 fraction bits, and a sum has 6.
using Lane = std::int16_t;

constexpr Lane times(std::uint8_t sample, Lane weight) {
    return static_cast<Lane>((static_cast<Lane>((sample - 128) * 256) * weight) >> 16);
}

constexpr std::uint8_t to_byte(Lane sum) {
    return static_cast<std::uint8_t>(std::clamp<Lane>(static_cast<Lane>(sum >> 6), 0, 255));
}

/// One output channel. `middle` is its value where all three inputs are 128, and holds the rounding.
struct Weights {
    Lane luma;
    Lane cb;
    Lane cr;
    Lane middle;

    Lane of_chroma(std::uint8_t blue, std::uint8_t red) const {
        return static_cast<Lane>(middle + times(blue, cb) + times(red, cr));
    }
};

void chroma_row(const std::uint8_t* cb, const std::uint8_t* cr, Weights weights, std::uint8_t* out,
                int count) {
    for (int x = 0; x < count; ++x) out[x] = to_byte(weights.of_chroma(cb[x], cr[x]));
}

/// What chroma adds to each luma sample of its row.
template <int Step>
void shares_row(const std::uint8_t* cb, const std::uint8_t* cr, Weights weights, Lane* out, int count) {
    for (int x = 0; x < count; ++x) {
        for (int i = 0; i < Step; ++i) out[Step * x + i] = weights.of_chroma(cb[x], cr[x]);
    }
}

void luma_row(const std::uint8_t* luma, const Lane* shares, Lane weight, std::uint8_t* out, int count) {
    for (int x = 0; x < count; ++x) out[x] = to_byte(static_cast<Lane>(shares[x] + times(luma[x], weight)));
}

class Rematrix {
public:
    Rematrix(const FrameFormat& from, const ColorTags& to) : to_(from), shares_(from.size.width + 1) {
        to_.tags = to;
        const ColorMatrix decode = rgb_from_yuv(from.tags);
        const ColorMatrix encode = yuv_from_rgb(to);
        const auto fixed = [](double value, int bits) {
            return static_cast<Lane>(std::lround(std::ldexp(value, bits)));
        };
        for (int plane = 0; plane < 3; ++plane) {
            std::array<double, 3> row{};
            for (int column = 0; column < 3; ++column) {
                for (int i = 0; i < 3; ++i) row[column] += encode[plane][i] * decode[i][column];
            }
            const double middle =
                plane == 0 ? to_.levels().black + (128 - from.levels().black) * row[0] : 128;
            weights_[plane] = {fixed(row[0], 14), fixed(row[1], 14), fixed(row[2], 14),
                               fixed(middle + 0.5, 6)};
        }
    }

    Frame operator()(const Frame& frame) {
        Frame result = pool_->make(to_);
        if (to_.alpha) copy_plane(frame, result, 3);
        const Size step = to_.subsampling(1);
        const int count = to_.plane_size(1).width;
        const auto share = step.width == 2 ? shares_row<2> : shares_row<1>;
        for (int y = 0; y < to_.size.height; ++y) {
            if (y % step.height == 0) {
                const int row = y / step.height;
                const std::uint8_t* cb = frame.planes[1].row(row);
                const std::uint8_t* cr = frame.planes[2].row(row);
                for (const int plane : {1, 2})
                    chroma_row(cb, cr, weights_[plane], result.planes[plane].row(row), count);
                // A change of range alone adds the same to every sample.
                if (y == 0 || weights_[0].cb != 0 || weights_[0].cr != 0)
                    share(cb, cr, weights_[0], shares_.data(), count);
            }
            luma_row(frame.planes[0].row(y), shares_.data(), weights_[0].luma, result.planes[0].row(y),
                     to_.size.width);
        }
        return result;
    }

private:
    FrameFormat to_;
    std::array<Weights, 3> weights_{};
    std::vector<Lane> shares_;
    std::shared_ptr<FramePool> pool_ = std::make_shared<FramePool>();
};

}  // namespace

Conversion make_rematrix(const FrameFormat& from, const ColorTags& to) {
    return Rematrix(from, to);
}

}  // namespace gobo::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gobo {

HWY_EXPORT(make_rematrix);

Conversion rematrix(const FrameFormat& from, const ColorTags& to) {
    return HWY_DYNAMIC_DISPATCH(make_rematrix)(from, to);
}

}  // namespace gobo
#endif
