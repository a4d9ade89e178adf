#include "audio_writer.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace gobo::media {
namespace {

using namespace std::chrono_literals;

bool can_copy(const AVCodecParameters& audio, Wrapper wrapper) {
    if (is_stream(wrapper)) return audio.codec_id == AV_CODEC_ID_AAC && audio.extradata_size > 0;
    switch (audio.codec_id) {
        case AV_CODEC_ID_AAC: return wrapper != Wrapper::webm;
        case AV_CODEC_ID_MP3:
            return wrapper == Wrapper::mkv || (wrapper != Wrapper::webm && audio.sample_rate >= 16'000);
        case AV_CODEC_ID_OPUS: return wrapper != Wrapper::mov && audio.extradata_size > 0;
        case AV_CODEC_ID_VORBIS: return wrapper == Wrapper::mkv || wrapper == Wrapper::webm;
        case AV_CODEC_ID_AC3:
        case AV_CODEC_ID_EAC3:
        case AV_CODEC_ID_ALAC:
        case AV_CODEC_ID_PCM_S16LE:
        case AV_CODEC_ID_PCM_S16BE:
        case AV_CODEC_ID_PCM_S24LE:
        case AV_CODEC_ID_PCM_S24BE:
        case AV_CODEC_ID_PCM_S32LE:
        case AV_CODEC_ID_PCM_F32LE: return wrapper == Wrapper::mkv || wrapper == Wrapper::mov;
        case AV_CODEC_ID_FLAC:
        case AV_CODEC_ID_MP2:
        case AV_CODEC_ID_DTS:
        case AV_CODEC_ID_TRUEHD: return wrapper == Wrapper::mkv;
        default: return false;
    }
}

class Copier final : public AudioWriter {
public:
    Copier(const AudioTrack& track, Wrapper wrapper, Muxer& muxer)
        : muxer_(muxer),
          sample_time_{1, track.parameters->sample_rate},
          stream_(muxer.add_stream(*track.parameters, sample_time_)),
          hides_lead_(wrapper == Wrapper::mp4 || wrapper == Wrapper::mov) {
        label(stream_, track);
    }

    std::string describe() const override {
        return fmt::format("{} copied", avcodec_get_name(stream_.codecpar->codec_id));
    }

    void write(const AudioPacket& audio) override {
        Ticks pts(audio.packet->pts);
        Ticks duration(audio.packet->duration);
        // An edit list hides sound before time 0. Matroska has none, and delays everything instead.
        if (audio.packet->size == 0 || (!hides_lead_ && pts + duration < Ticks{})) return;
        // Times that were rounded to milliseconds become exact again.
        const Ticks exact =
            to_ticks(av_get_audio_frame_duration2(stream_.codecpar, audio.packet->size), sample_time_);
        if (exact > Ticks{} && abs(exact - duration) <= 1ms) duration = exact;
        if (abs(pts - expected_) <= 1ms && duration > 2ms) pts = expected_;
        if (from_ticks(pts, stream_.time_base) <= last_) return;
        last_ = from_ticks(pts, stream_.time_base);
        expected_ = pts + duration;

        const AvPacket packet(allocated(av_packet_clone(audio.packet.get())));
        packet->pts = packet->dts = pts.count();
        packet->duration = std::clamp(audio.cut.value_or(expected_) - pts, Ticks{}, duration).count();
        packet->flags &= ~AV_PKT_FLAG_DISCARD;
        muxer_.write(*packet, stream_, tick_base);
    }

private:
    Muxer& muxer_;
    AVRational sample_time_;
    AVStream& stream_;
    bool hides_lead_;
    Ticks expected_{};
    std::int64_t last_ = INT64_MIN;
};

}  // namespace

void label(AVStream& stream, const AudioTrack& track) {
    if (!track.language.empty()) av_dict_set(&stream.metadata, "language", track.language.c_str(), 0);
    if (!track.title.empty()) av_dict_set(&stream.metadata, "title", track.title.c_str(), 0);
    stream.disposition = track.disposition;
}

std::unique_ptr<AudioWriter> add_audio(const AudioTrack& track, Wrapper wrapper, Muxer& muxer,
                                       const Warn& warn) {
    if (can_copy(*track.parameters, wrapper)) return std::make_unique<Copier>(track, wrapper, muxer);
    return add_transcoded_audio(track, wrapper, muxer, warn);
}

}  // namespace gobo::media
