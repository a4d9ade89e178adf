#include "pixels.hpp"

#include <utility>

namespace gobo::media {

AVPixelFormat pixel_format(const FrameFormat& format) {
    switch (format.layout) {
        case Layout::yuv420: return format.alpha ? AV_PIX_FMT_YUVA420P : AV_PIX_FMT_YUV420P;
        case Layout::yuv422: return format.alpha ? AV_PIX_FMT_YUVA422P : AV_PIX_FMT_YUV422P;
        case Layout::yuv444: return format.alpha ? AV_PIX_FMT_YUVA444P : AV_PIX_FMT_YUV444P;
        case Layout::rgb: break;
    }
    return AV_PIX_FMT_RGBA;
}

AVColorSpace color_space(Matrix matrix) {
    if (matrix == Matrix::bt601) return AVCOL_SPC_SMPTE170M;
    return matrix == Matrix::bt709 ? AVCOL_SPC_BT709 : AVCOL_SPC_BT2020_NCL;
}

AVColorRange color_range(Range range) {
    return range == Range::full ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
}

AVPixelFormat without_range(AVPixelFormat format) {
    switch (format) {
        case AV_PIX_FMT_YUVJ411P: return AV_PIX_FMT_YUV411P;
        case AV_PIX_FMT_YUVJ420P: return AV_PIX_FMT_YUV420P;
        case AV_PIX_FMT_YUVJ422P: return AV_PIX_FMT_YUV422P;
        case AV_PIX_FMT_YUVJ440P: return AV_PIX_FMT_YUV440P;
        case AV_PIX_FMT_YUVJ444P: return AV_PIX_FMT_YUV444P;
        default: return format;
    }
}

Layout nearest_layout(AVPixelFormat format) {
    const AVPixFmtDescriptor& about = *av_pix_fmt_desc_get(format);
    if (about.nb_components < 3 || (about.flags & (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL)) != 0 ||
        std::string_view(about.name).starts_with("xyz")) {
        return Layout::rgb;
    }
    if (about.log2_chroma_w == 0) return Layout::yuv444;
    return about.log2_chroma_h == 0 ? Layout::yuv422 : Layout::yuv420;
}

bool has_alpha(AVPixelFormat format) {
    return (av_pix_fmt_desc_get(format)->flags & AV_PIX_FMT_FLAG_ALPHA) != 0;
}

Frame wrap(AvFrame picture, const FrameFormat& format) {
    Frame frame{.format = format};
    for (int plane = 0; plane < format.plane_count(); ++plane) {
        frame.planes[plane] = {picture->data[plane], picture->linesize[plane]};
    }
    frame.storage = std::move(picture);
    return frame;
}

AvFrame wrap(const Frame& frame) {
    using Storage = std::shared_ptr<const void>;
    const FrameFormat& format = frame.format;
    AvFrame picture = new_frame();
    picture->format = pixel_format(format);
    picture->width = format.size.width;
    picture->height = format.size.height;
    picture->sample_aspect_ratio = {1, 1};
    picture->colorspace = format.is_rgb() ? AVCOL_SPC_RGB : color_space(format.tags.matrix);
    picture->color_range = color_range(format.is_rgb() ? Range::full : format.tags.range);
    picture->color_primaries = static_cast<AVColorPrimaries>(format.tags.primaries);
    picture->color_trc = static_cast<AVColorTransferCharacteristic>(format.tags.transfer);
    for (int plane = 0; plane < format.plane_count(); ++plane) {
        picture->data[plane] = frame.planes[plane].data;
        picture->linesize[plane] = static_cast<int>(frame.planes[plane].stride);
    }
    auto storage = std::make_unique<Storage>(frame.storage);
    const auto drop = [](void* held, std::uint8_t*) { delete static_cast<Storage*>(held); };
    picture->buf[0] =
        allocated(av_buffer_create(picture->data[0], 0, drop, storage.get(), AV_BUFFER_FLAG_READONLY));
    std::ignore = storage.release();
    return picture;
}

}  // namespace gobo::media
