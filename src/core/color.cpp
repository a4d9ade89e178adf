#include "color.hpp"

#include <algorithm>
#include <cmath>

namespace gobo {
namespace {

struct Weights {
    double r;
    double b;

    double g() const { return 1 - r - b; }
};

Weights weights_of(Matrix matrix) {
    switch (matrix) {
        case Matrix::bt601: return {0.299, 0.114};
        case Matrix::bt2020: return {0.2627, 0.0593};
        case Matrix::bt709: break;
    }
    return {0.2126, 0.0722};
}

double chroma_span(Range range) {
    return range == Range::full ? 255 : 224;
}

std::uint8_t to_byte(long value) {
    return static_cast<std::uint8_t>(std::clamp(value, 0L, 255L));
}

int to_q16(double value) {
    return static_cast<int>(std::lround(value * 65536));
}

}  // namespace

Channels to_yuv(Rgba color, const ColorTags& tags) {
    const Weights k = weights_of(tags.matrix);
    const LumaLevels levels = luma_levels(tags.range);
    const double y = (k.r * color.r + k.g() * color.g + k.b * color.b) / 255;
    const double cb = (color.b / 255.0 - y) / (2 * (1 - k.b));
    const double cr = (color.r / 255.0 - y) / (2 * (1 - k.r));
    return {to_byte(std::lround(levels.black + levels.span() * y)),
            to_byte(std::lround(128 + chroma_span(tags.range) * cb)),
            to_byte(std::lround(128 + chroma_span(tags.range) * cr)), color.a};
}

YuvDecoder::YuvDecoder(const ColorTags& tags) {
    const Weights k = weights_of(tags.matrix);
    const double chroma_gain = 2 * 255 / chroma_span(tags.range);
    black_ = luma_levels(tags.range).black;
    y_gain_ = to_q16(255.0 / luma_levels(tags.range).span());
    r_from_cr_ = to_q16(chroma_gain * (1 - k.r));
    g_from_cb_ = to_q16(chroma_gain * (1 - k.b) * k.b / k.g());
    g_from_cr_ = to_q16(chroma_gain * (1 - k.r) * k.r / k.g());
    b_from_cb_ = to_q16(chroma_gain * (1 - k.b));
}

Rgba YuvDecoder::operator()(Channels yuv) const {
    const int y = (yuv[0] - black_) * y_gain_ + 32768;
    const int cb = yuv[1] - 128;
    const int cr = yuv[2] - 128;
    return {to_byte((y + r_from_cr_ * cr) >> 16), to_byte((y - g_from_cb_ * cb - g_from_cr_ * cr) >> 16),
            to_byte((y + b_from_cb_ * cb) >> 16), yuv[3]};
}

}  // namespace gobo
