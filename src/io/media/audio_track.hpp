#pragma once

#include <optional>
#include <string>

#include "av.hpp"
#include "stream.hpp"

namespace gobo {

struct AudioTrack {
    media::Owner<AVCodecParameters, avcodec_parameters_free> parameters;
    std::string language;
    std::string title;
    int disposition = 0;
};

/// A track may begin a little before time 0: a decoder needs those packets to get the next ones right.
struct AudioPacket {
    /// Its place in StreamInfo::sound.
    int track = 0;
    /// Its times are Ticks.
    media::AvPacket packet;
    /// Set where --duration or --frames ends the sound, which may be within this packet.
    std::optional<Ticks> cut;
    /// After a source has been opened again, this is not the track that a sink was opened with.
    std::shared_ptr<const AudioTrack> origin;
};

namespace media {

std::shared_ptr<AudioTrack> read_track(const AVStream& stream);
std::shared_ptr<AudioTrack> pcm_track(AVCodecID codec, int rate, int channels);

/// For packets whose times are Ticks. Null if this FFmpeg cannot decode the track.
AvCodec open_decoder(const AVCodecParameters& parameters);

}  // namespace media
}  // namespace gobo
