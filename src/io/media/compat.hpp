#pragma once

#include <fmt/core.h>

#include "av.hpp"

/// Every difference between FFmpeg 5.1 and later releases that matters here.
namespace gobo::media {

inline bool is_interlaced(const AVFrame& frame) {
#ifdef AV_FRAME_FLAG_INTERLACED
    return (frame.flags & AV_FRAME_FLAG_INTERLACED) != 0;
#else
    return frame.interlaced_frame != 0;
#endif
}

inline Ticks duration_of(const AVFrame& frame) {
#if LIBAVUTIL_VERSION_MAJOR >= 58
    return Ticks(frame.duration);
#else
    return Ticks(frame.pkt_duration);
#endif
}

/// Nine numbers, or null.
inline const std::int32_t* display_matrix(const AVStream& stream) {
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 31, 100)
    const AVPacketSideData* side = av_packet_side_data_get(
        stream.codecpar->coded_side_data, stream.codecpar->nb_coded_side_data, AV_PKT_DATA_DISPLAYMATRIX);
    const std::uint8_t* data = side != nullptr ? side->data : nullptr;
#else
    const std::uint8_t* data = av_stream_get_side_data(&stream, AV_PKT_DATA_DISPLAYMATRIX, nullptr);
#endif
    return reinterpret_cast<const std::int32_t*>(data);
}

/// A list that ends with AV_PIX_FMT_NONE, or null if the encoder does not say.
inline const AVPixelFormat* pixel_formats(const AVCodec& encoder) {
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(61, 19, 100)
    const void* formats = nullptr;
    avcodec_get_supported_config(nullptr, &encoder, AV_CODEC_CONFIG_PIX_FORMAT, 0, &formats, nullptr);
    return static_cast<const AVPixelFormat*>(formats);
#else
    return encoder.pix_fmts;
#endif
}

/// What the `buffer` filter must be told of a frame's colours.
inline std::string buffer_color_options([[maybe_unused]] const AVFrame& frame) {
#if LIBAVFILTER_VERSION_MAJOR >= 10
    return fmt::format(":colorspace={}:range={}", static_cast<int>(frame.colorspace),
                       static_cast<int>(frame.color_range));
#else
    return "";
#endif
}

}  // namespace gobo::media
