#include "transparency.hpp"

#include <fstream>

#include "fail.hpp"
#include "gif_blocks.hpp"
#include "picture.hpp"
#include "pixels.hpp"

namespace gobo::media {
namespace {

/// Null if this FFmpeg has none.
AvCodec plain_decoder(AVCodecID id) {
    const AVCodec* codec = avcodec_find_decoder(id);
    if (codec == nullptr) return nullptr;
    AvCodec decoder(allocated(avcodec_alloc_context3(codec)));
    decoder->max_pixels = decoder_pixel_limit;
    return avcodec_open2(decoder.get(), codec, nullptr) == 0 ? std::move(decoder) : nullptr;
}

bool decodes_clear(Container& gif) {
    const AvCodec decoder = plain_decoder(AV_CODEC_ID_GIF);
    GifDisposal disposal;
    for (AvPacket packet = new_packet(); decoder && gif.read(*packet) >= 0; av_packet_unref(packet.get())) {
        disposal.prepare(*decoder, *packet);
        AvFrame frame = new_frame();
        if (avcodec_send_packet(decoder.get(), packet.get()) == 0 &&
            avcodec_receive_frame(decoder.get(), frame.get()) == 0 &&
            Picture(std::move(frame), AV_CODEC_ID_GIF, {}).uses_alpha())
            return true;
    }
    return false;
}

/// A decoder settles on its pixel format before it asks for a frame, which it is refused.
bool header_has_alpha(const std::string& path, AVCodecID codec) {
    const AvCodec decoder = plain_decoder(codec);
    if (!decoder) return false;
    decoder->get_buffer2 = [](AVCodecContext*, AVFrame*, int) { return AVERROR_EXIT; };
    const AvPacket packet = new_packet();
    check(av_new_packet(packet.get(), 1 << 14), "hold it");
    std::ifstream file(path, std::ios::binary);
    av_shrink_packet(
        packet.get(),
        static_cast<int>(file.read(reinterpret_cast<char*>(packet->data), packet->size).gcount()));
    avcodec_send_packet(decoder.get(), packet.get());
    return decoder->pix_fmt != AV_PIX_FMT_NONE && decoder->pix_fmt != AV_PIX_FMT_PAL8 &&
           has_alpha(decoder->pix_fmt);
}

}  // namespace

bool gif_turns_clear(Container& gif) {
    const bool disposes = scan_gif(gif.context().pb).disposes;
    gif.reopen();
    if (!disposes) return false;
    const bool is_clear = decodes_clear(gif);
    gif.reopen();
    return is_clear;
}

bool declares_alpha(const std::string& path, AVCodecID codec) try {
    if (codec == AV_CODEC_ID_MJPEG) return false;
    if (const std::optional<bool> declared = pictures::declares_alpha(path)) return *declared;
    if (codec != AV_CODEC_ID_GIF) return header_has_alpha(path, codec);
    const StopFlag never = false;
    Container gif(path, never);
    return decodes_clear(gif);
} catch (const Error&) {
    return false;
}

}  // namespace gobo::media
