#include "packer.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "media.hpp"
#include "pixels.hpp"

namespace gobo::media {

Packer::Packer(const FrameFormat& from, AVPixelFormat pixels, bool alpha, std::optional<Matrix> matrix)
    : from_(from), to_(from) {
    to_.layout = nearest_layout(pixels);
    to_.alpha = alpha;
    if (without_range(pixels) != pixels) {
        to_.tags.matrix = Matrix::bt601;
        to_.tags.range = Range::full;
    } else {
        to_.tags.matrix = matrix.value_or(from.is_rgb() ? Matrix::bt709 : from.tags.matrix);
        to_.tags.range = to_.is_rgb() ? Range::full : Range::limited;
    }
    convert_ = make_conversion(from, to_);
    const Size step = to_.subsampling(1);
    to_.size = {round_up(from.size.width, step.width), round_up(from.size.height, step.height)};

    model_ = wrap(Frame{.format = to_});
    if (without_range(pixels) != pixel_format(to_)) {
        repack_.emplace(*model_,
                        fmt::format("scale=flags=accurate_rnd,format={}", av_get_pix_fmt_name(pixels)), 1);
    }
    model_->format = pixels;
}

std::string Packer::describe() const {
    return gobo::describe(to_) + (to_ == from_ ? "" : ", converted from " + gobo::describe(from_));
}

Frame Packer::padded(const Frame& frame) {
    Frame result = pool_.make(to_);
    for (int plane = 0; plane < to_.plane_count(); ++plane) {
        const Size have = frame.format.plane_size(plane);
        const Size want = to_.plane_size(plane);
        for (int y = 0; y < want.height; ++y) {
            const std::uint8_t* in = frame.planes[plane].row(std::min(y, have.height - 1));
            std::uint8_t* edge = std::copy_n(in, have.width, result.planes[plane].row(y));
            std::fill_n(edge, want.width - have.width, in[have.width - 1]);
        }
    }
    return result;
}

AvFrame Packer::operator()(const Frame& frame) {
    const Frame converted = convert_(frame);
    AvFrame picture = wrap(converted.format.size == to_.size ? converted : padded(converted));
    if (repack_) {
        repack_->push(std::move(picture));
        picture.reset(allocated(repack_->pull().release()));
    }
    picture->format = model_->format;
    return picture;
}

}  // namespace gobo::media
