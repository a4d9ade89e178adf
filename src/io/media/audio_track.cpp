#include "audio_track.hpp"

namespace gobo::media {

std::shared_ptr<AudioTrack> read_track(const AVStream& stream) {
    auto track = std::make_shared<AudioTrack>();
    track->parameters.reset(allocated(avcodec_parameters_alloc()));
    check(avcodec_parameters_copy(track->parameters.get(), stream.codecpar), "read the sound");
    track->language = tag(stream.metadata, "language");
    track->title = tag(stream.metadata, "title");
    track->disposition = stream.disposition;
    return track;
}

std::shared_ptr<AudioTrack> pcm_track(AVCodecID codec, int rate, int channels) {
    auto track = std::make_shared<AudioTrack>();
    track->parameters.reset(allocated(avcodec_parameters_alloc()));
    track->parameters->codec_type = AVMEDIA_TYPE_AUDIO;
    track->parameters->codec_id = codec;
    track->parameters->sample_rate = rate;
    av_channel_layout_default(&track->parameters->ch_layout, channels);
    return track;
}

AvCodec open_decoder(const AVCodecParameters& parameters) {
    const AVCodec* codec = avcodec_find_decoder(parameters.codec_id);
    if (codec == nullptr) return nullptr;
    AvCodec decoder(allocated(avcodec_alloc_context3(codec)));
    decoder->pkt_timebase = tick_base;
    if (avcodec_parameters_to_context(decoder.get(), &parameters) < 0 ||
        avcodec_open2(decoder.get(), codec, nullptr) < 0) {
        return nullptr;
    }
    return decoder;
}

}  // namespace gobo::media
