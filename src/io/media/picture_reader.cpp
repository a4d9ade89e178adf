#include <algorithm>

#include "fail.hpp"
#include "media.hpp"
#include "normalizer.hpp"

namespace gobo {
namespace {

using namespace media;

/// No demuxer is opened, so the bytes can name no other file and no URL.
const AVCodec* decoder_for(const AVPacket& packet) {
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

}  // namespace

Frame decode_picture(const Bytes& bytes) {
    capture_media_log();
    const AvPacket packet = new_packet();
    check(av_new_packet(packet.get(), static_cast<int>(bytes.size())), "hold it");
    std::ranges::copy(bytes, packet->data);
    const AVCodec* codec = decoder_for(*packet);
    if (codec == nullptr)
        fail("it is not a picture that Gobo reads; give a PNG, JPEG, WebP, TIFF, BMP or GIF");

    std::atomic<bool> damaged = false;
    const AvCodec decoder(allocated(avcodec_alloc_context3(codec)));
    watch_for_damage(*decoder, damaged);
    decoder->max_pixels = decoder_pixel_limit;
    decoder->get_buffer2 = get_buffer_within_limits;
    check(avcodec_open2(decoder.get(), codec, nullptr), "decode it");
    Picture picture{new_frame()};
    if (avcodec_send_packet(decoder.get(), packet.get()) < 0 ||
        avcodec_receive_frame(decoder.get(), picture.frame.get()) < 0 || damaged) {
        check_logged_size();
        fail("it is damaged");
    }
    picture.orientation = own_orientation(*picture.frame);
    Normalizer normalizer(picture, codec->id, {});
    normalizer.push(std::move(picture));
    normalizer.flush();
    const Frame frame = normalizer.pull().value();
    return make_conversion(frame.format, {.size = frame.format.size, .alpha = frame.format.alpha})(frame);
}

}  // namespace gobo
