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
    const ColorMatrix matrix = yuv_from_rgb(tags);
    const auto channel = [&](int row, int zero) {
        return to_byte(std::lround(zero + matrix[row][0] * color.r + matrix[row][1] * color.g +
                                   matrix[row][2] * color.b));
    };
    return {channel(0, luma_levels(tags.range).black), channel(1, 128), channel(2, 128), color.a};
}

ColorMatrix yuv_from_rgb(const ColorTags& tags) {
    const Weights k = weights_of(tags.matrix);
    const double y = luma_levels(tags.range).span() / 255.0;
    const double cb = chroma_span(tags.range) / 255 / (2 * (1 - k.b));
    const double cr = chroma_span(tags.range) / 255 / (2 * (1 - k.r));
    return {{{y * k.r, y * k.g(), y * k.b},
             {-cb * k.r, -cb * k.g(), cb * (1 - k.b)},
             {cr * (1 - k.r), -cr * k.g(), -cr * k.b}}};
}

ColorMatrix rgb_from_yuv(const ColorTags& tags) {
    const Weights k = weights_of(tags.matrix);
    const double y = 255.0 / luma_levels(tags.range).span();
    const double cb = 2 * (1 - k.b) * 255 / chroma_span(tags.range);
    const double cr = 2 * (1 - k.r) * 255 / chroma_span(tags.range);
    return {{{y, 0, cr}, {y, -cb * k.b / k.g(), -cr * k.r / k.g()}, {y, cb, 0}}};
}

ColorTransform decoding(const ColorTags& tags) {
    const ColorMatrix matrix = rgb_from_yuv(tags);
    ColorTransform rows{};
    for (int i = 0; i < 3; ++i) {
        const auto [y, cb, cr] = matrix[i];
        rows[i] = {y, cb, cr, -y * luma_levels(tags.range).black - 128 * (cb + cr)};
    }
    return rows;
}

ColorTransform encoding(const ColorTags& tags) {
    const ColorMatrix matrix = yuv_from_rgb(tags);
    ColorTransform rows{};
    for (int i = 0; i < 3; ++i) {
        rows[i] = {matrix[i][0], matrix[i][1], matrix[i][2], i == 0 ? luma_levels(tags.range).black : 128.0};
    }
    return rows;
}

YuvDecoder::YuvDecoder(const ColorTags& tags) : black_(luma_levels(tags.range).black) {
    const auto [red, green, blue] = rgb_from_yuv(tags);
    y_gain_ = to_q16(red[0]);
    r_from_cr_ = to_q16(red[2]);
    g_from_cb_ = to_q16(green[1]);
    g_from_cr_ = to_q16(green[2]);
    b_from_cb_ = to_q16(blue[1]);
}

Rgba YuvDecoder::operator()(Channels yuv) const {
    const int y = (yuv[0] - black_) * y_gain_ + 32768;
    const int cb = yuv[1] - 128;
    const int cr = yuv[2] - 128;
    return {to_byte((y + r_from_cr_ * cr) >> 16), to_byte((y + g_from_cb_ * cb + g_from_cr_ * cr) >> 16),
            to_byte((y + b_from_cb_ * cb) >> 16), yuv[3]};
}

}  // namespace gobo
