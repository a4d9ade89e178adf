#include "picture.hpp"

#include <algorithm>
#include <cstdlib>

#include "compat.hpp"
#include "pixels.hpp"

namespace gobo::media {
namespace {

/// Moves `object` into a buffer that owns it.
template <class T, class Data>
AVBufferRef* buffer_of(T object, Data data_of) {
    auto held = std::make_unique<T>(std::move(object));
    const auto drop = [](void* opaque, std::uint8_t*) { delete static_cast<T*>(opaque); };
    AVBufferRef* buffer = allocated(av_buffer_create(data_of(*held), 0, drop, held.get(), 0));
    std::ignore = held.release();
    return buffer;
}

}  // namespace

// The matrix takes (x, y) to (m0 x + m3 y, m1 x + m4 y). Other angles go to the nearest quarter turn.
Orientation Orientation::of_matrix(const std::int32_t* matrix) {
    if (std::llabs(matrix[1]) > std::llabs(matrix[0])) return {true, matrix[3] < 0, matrix[1] < 0};
    return {false, matrix[0] < 0, matrix[4] < 0};
}

Orientation Orientation::of_exif(int code) {
    return {code >= 5 && code <= 8, code == 2 || code == 3 || code == 6 || code == 7,
            code == 3 || code == 4 || code == 7 || code == 8};
}

Picture::Picture(AvFrame decoded, AVCodecID codec, const PictureMetadata& metadata)
    : frame(std::move(decoded)),
      codec_id(codec),
      orientation(Orientation::of_exif(metadata.orientation)),
      // In PNG, that flag only tells the order in which the pixels were stored.
      interlaced(is_interlaced(*frame) && codec != AV_CODEC_ID_PNG && codec != AV_CODEC_ID_APNG),
      profile(metadata.profile),
      dpi(metadata.dpi) {
    // H.264 and HEVC can say it in the stream, but on one frame only; players go by the container.
    const AVFrameSideData* turn = av_frame_get_side_data(frame.get(), AV_FRAME_DATA_DISPLAYMATRIX);
    if (turn != nullptr && codec != AV_CODEC_ID_H264 && codec != AV_CODEC_ID_HEVC)
        orientation = Orientation::of_matrix(reinterpret_cast<const std::int32_t*>(turn->data));
    const AVFrameSideData* icc = av_frame_get_side_data(frame.get(), AV_FRAME_DATA_ICC_PROFILE);
    if (icc != nullptr && profile.empty()) profile.assign(icc->data, icc->data + icc->size);
    // FFmpeg takes the two densities the wrong way round.
    if (metadata.pixel_aspect) frame->sample_aspect_ratio = av_d2q(*metadata.pixel_aspect, 100);
    // QOI's flag for linear light is only informative, and Pillow sets it on sRGB.
    if (codec == AV_CODEC_ID_QOI) frame->color_trc = AVCOL_TRC_UNSPECIFIED;
    // OpenEXR holds linear light, which older decoders do not say.
    if (codec == AV_CODEC_ID_EXR) frame->color_trc = AVCOL_TRC_LINEAR;
}

Picture::Picture(pictures::Raster raster)
    : frame(new_frame()),
      orientation(Orientation::of_exif(raster.metadata.orientation)),
      opaque(!raster.alpha),
      profile(std::move(raster.metadata.profile)),
      dpi(raster.metadata.dpi) {
    frame->format = raster.is_deep ? AV_PIX_FMT_RGBA64 : AV_PIX_FMT_RGBA;
    frame->width = raster.size.width;
    frame->height = raster.size.height;
    frame->sample_aspect_ratio = av_d2q(raster.metadata.pixel_aspect.value_or(1), 100);
    if (raster.primaries < AVCOL_PRI_NB)
        frame->color_primaries = static_cast<AVColorPrimaries>(raster.primaries);
    if (raster.transfer < AVCOL_TRC_NB)
        frame->color_trc = static_cast<AVColorTransferCharacteristic>(raster.transfer);
    frame->linesize[0] = static_cast<int>(raster.stride());
    frame->buf[0] = buffer_of(std::move(raster.pixels), [](Bytes& pixels) { return pixels.data(); });
    frame->data[0] = frame->buf[0]->data;
}

bool Picture::uses_alpha() const {
    const auto any_clear = [](const std::uint8_t* bytes, int count) {
        const auto* colors = reinterpret_cast<const std::uint32_t*>(bytes);
        return std::any_of(colors, colors + count, [](std::uint32_t argb) { return argb >> 24 != 255; });
    };
    const auto any_row = [&](auto&& test) {
        for (int y = 0; y < frame->height; ++y) {
            if (test(frame->data[0] + std::ptrdiff_t{y} * frame->linesize[0])) return true;
        }
        return false;
    };
    if (frame->format == AV_PIX_FMT_PAL8) {
        // Later frames may use any entry.
        if (codec_id == AV_CODEC_ID_APNG) return any_clear(frame->data[1], AVPALETTE_COUNT);
        // Entries past the end of a short palette may be anything, so only those in use count.
        return any_row([&](const std::uint8_t* row) {
            return std::any_of(row, row + frame->width,
                               [&](int index) { return any_clear(frame->data[1] + 4 * index, 1); });
        });
    }
    if (codec_id == AV_CODEC_ID_GIF && frame->format == AV_PIX_FMT_RGB32)
        return any_row([&](const std::uint8_t* row) { return any_clear(row, frame->width); });
    return !opaque && has_alpha(static_cast<AVPixelFormat>(frame->format));
}

void attach_raster(AVPacket& packet, pictures::Raster raster) {
    packet.opaque_ref = buffer_of(
        std::move(raster), [](pictures::Raster& held) { return reinterpret_cast<std::uint8_t*>(&held); });
}

pictures::Raster* raster_of(const AVPacket& packet) {
    return packet.opaque_ref != nullptr ? reinterpret_cast<pictures::Raster*>(packet.opaque_ref->data)
                                        : nullptr;
}

}  // namespace gobo::media
