#pragma once

#include <memory>
#include <string>

#include "audio_track.hpp"
#include "muxer.hpp"
#include "video_codec.hpp"

namespace gobo::media {

/// Puts one sound track into a container.
class AudioWriter {
public:
    virtual ~AudioWriter() = default;

    /// "aac copied", "flac to aac".
    virtual std::string describe() const = 0;
    virtual void write(const AudioPacket& audio) = 0;
    /// In a live run: the video has reached this time, whether or not any sound has come.
    virtual void fill_until(Ticks /*time*/) {}
    virtual void finish() {}
};

/// Adds a stream to the muxer, copied if the wrapper allows and re-encoded if not. Gives null, after a
/// warning, for a track that can be neither.
std::unique_ptr<AudioWriter> add_audio(const AudioTrack& track, Wrapper wrapper, Muxer& muxer,
                                       const Warn& warn);

/// The same, always re-encoded: as Opus for WebM, and otherwise as AAC.
std::unique_ptr<AudioWriter> add_transcoded_audio(const AudioTrack& track, Wrapper wrapper, Muxer& muxer,
                                                  const Warn& warn);

/// Adds a stream of AAC that fill_until() fills with silence.
std::unique_ptr<AudioWriter> add_silent_audio(Muxer& muxer, const Warn& warn);

/// Gives the stream the track's language, title and role.
void label(AVStream& stream, const AudioTrack& track);

}  // namespace gobo::media
