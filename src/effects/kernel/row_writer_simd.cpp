#include "row_writer.hpp"

#include <algorithm>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernel/row_writer_simd.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gobo::HWY_NAMESPACE {

void interleave(const std::uint8_t* red, const std::uint8_t* green, const std::uint8_t* blue,
                const std::uint8_t* alpha_of, int width, std::uint8_t* HWY_RESTRICT rgba) {
    for (int x = 0; x < width; ++x) {
        rgba[4 * x] = red[x];
        rgba[4 * x + 1] = green[x];
        rgba[4 * x + 2] = blue[x];
        rgba[4 * x + 3] = alpha_of[4 * x + 3];
    }
}

}  // namespace gobo::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gobo {

HWY_EXPORT(interleave);

RowWriter::RowWriter(const Frame& input, const Frame& output, Kind kind, Rows<std::uint8_t>& scratch)
    : input_(input), output_(output), kind_(kind), scratch_(scratch) {
    scratch_.resize(output.format.size.width, 4);
}

void RowWriter::finish(int y) const {
    const FrameFormat& format = output_.format;
    const int width = format.size.width;
    const auto scaled = [](int alpha, int by) { return static_cast<std::uint8_t>((alpha * by + 127) / 255); };
    if (format.is_rgb()) {
        const int step = kind_ == grey ? 0 : 1;
        const auto weave = HWY_DYNAMIC_DISPATCH(interleave);
        std::uint8_t* pixels = output_.planes[0].row(y);
        weave(row(y), row(y, step), row(y, 2 * step), input_.planes[0].row(y), width, pixels);
        const std::uint8_t* alpha = row(y, 3);
        for (int x = 0; kind_ == translucent && x < width; ++x)
            pixels[4 * x + 3] = scaled(pixels[4 * x + 3], alpha[x]);
        return;
    }
    if (input_.format.alpha) {
        const std::uint8_t* from = input_.planes[3].row(y);
        std::uint8_t* alpha = row(y, 3);
        kind_ == translucent ? std::transform(from, from + width, alpha, alpha, scaled)
                             : std::copy_n(from, width, alpha);
    }
    const int shared = format.subsampling(1).height;
    if (kind_ != grey || y % shared != 0) return;
    for (const int plane : {1, 2}) std::memset(row(y / shared, plane), 128, format.plane_size(plane).width);
}

}  // namespace gobo
#endif
