#include <algorithm>

#include "decoder.hpp"
#include "fail.hpp"
#include "media.hpp"
#include "normalizer.hpp"

namespace gobo {
namespace {

using namespace media;

/// TGA has no signature, so this goes by the kinds of palette, picture and pixel that it can have.
bool may_be_targa(const AVPacket& packet) {
    return packet.size > 18 && packet.data[1] <= 1 && (packet.data[2] & ~8) >= 1 &&
           (packet.data[2] & ~8) <= 3 &&
           std::ranges::count(std::array{8, 15, 16, 24, 32}, packet.data[16]) > 0;
}

/// No demuxer is opened, so the bytes can name no other file and no URL.
const AVCodec* decoder_for(const AVPacket& packet) {
    if (may_be_targa(packet)) return avcodec_find_decoder(AV_CODEC_ID_TARGA);
    const AVProbeData probe{.filename = "", .buf = packet.data, .buf_size = packet.size};
    int score = 0;
    const AVInputFormat* format = av_probe_input_format3(&probe, 1, &score);
    std::string name = format != nullptr ? format->name : "";
    if (name.ends_with("_pipe")) {
        name.resize(name.rfind('_'));
    } else if (name != "gif" && name != "apng" && name != "mjpeg") {
        return nullptr;
    }
    if (name == "apng") name = "png";
    return avcodec_find_decoder_by_name(name == "jpeg" ? "mjpeg" : name.c_str());
}

Picture stored_picture(const Bytes& bytes) {
    if (pictures::is_known(bytes)) return Picture(pictures::open(bytes)->next());
    const PictureMetadata metadata = read_metadata(bytes);
    if (auto raster = pictures::decode_cmyk_jpeg(bytes, metadata)) return Picture(*std::move(raster));

    const AvPacket packet = new_packet();
    check(av_new_packet(packet.get(), static_cast<int>(bytes.size())), "hold it");
    std::ranges::copy(bytes, packet->data);
    const AVCodec* codec = decoder_for(*packet);
    if (codec == nullptr)
        fail(
            "it is not a picture that Gobo reads; give a PNG, JPEG, WebP, AVIF, HEIC, TIFF, TGA, BMP or GIF");

    std::atomic<bool> damaged = false;
    const AvCodec decoder(allocated(avcodec_alloc_context3(codec)));
    watch_for_damage(*decoder, damaged);
    decoder->max_pixels = decoder_pixel_limit;
    decoder->get_buffer2 = get_buffer_within_limits;
    check(avcodec_open2(decoder.get(), codec, nullptr), "decode it");
    AvFrame frame = new_frame();
    if (avcodec_send_packet(decoder.get(), packet.get()) < 0 ||
        avcodec_receive_frame(decoder.get(), frame.get()) < 0 || damaged) {
        check_logged_size();
        fail("it is damaged");
    }
    return {std::move(frame), codec->id, metadata};
}

}  // namespace

Frame decode_picture(const Bytes& bytes, PictureUse use) {
    capture_media_log();
    Picture picture = stored_picture(bytes);
    if (use == PictureUse::data) {
        picture.profile.clear();
        picture.frame->color_primaries = AVCOL_PRI_UNSPECIFIED;
        if (picture.codec_id != AV_CODEC_ID_EXR) picture.frame->color_trc = AVCOL_TRC_UNSPECIFIED;
    }
    Normalizer normalizer(picture, {});
    normalizer.push(std::move(picture));
    normalizer.flush();
    const Frame frame = normalizer.pull().value();
    return make_conversion(frame.format, {.size = frame.format.size, .alpha = frame.format.alpha})(frame);
}

}  // namespace gobo
