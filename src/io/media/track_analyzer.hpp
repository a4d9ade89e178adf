#pragma once

extern "C" {
#include <libswresample/swresample.h>
}

#include <array>
#include <deque>

#include "audio_analyzer.hpp"
#include "demuxer.hpp"

namespace gobo::media {

/// Decodes a sound track, and analyses it by its timestamps. A gap, and what is damaged, is silence.
class TrackAnalyzer {
public:
    explicit TrackAnalyzer(const AudioTrack& track) : decoder_(open_decoder(*track.parameters)) {}

    bool can_decode() const { return decoder_ != nullptr; }
    /// Null is the end.
    void decode(const AVPacket* packet);
    /// Where the decoded sound ends, once there is any.
    std::optional<Ticks> reached() const;

    /// The sound that leads up to `end`, for a frame of this duration. The times must rise.
    std::shared_ptr<const AudioAnalysis> analyze(Ticks end, Ticks duration);

private:
    void append(const AVFrame& frame);
    void advance_to(std::int64_t position);
    std::int64_t position_of(Ticks time) const { return from_ticks(time, {1, analyzer_->rate()}); }

    struct Block {
        std::int64_t position;
        /// Interleaved.
        std::vector<float> samples;
    };

    AvCodec decoder_;
    Owner<SwrContext, swr_free> to_floats_;
    /// The sample format, rate and channel count.
    std::array<int, 3> kind_{};
    std::optional<AudioAnalyzer> analyzer_;
    /// Decoded, and not yet analysed.
    std::deque<Block> blocks_;
    std::int64_t reached_ = 0;
};

/// Stands between a demuxer and its reader, and analyses the first sound track as it goes by.
class AnalyzingDemuxer {
public:
    explicit AnalyzingDemuxer(Demuxer& demuxer) : demuxer_(demuxer), track_(*demuxer.audio().front()) {}

    /// As Demuxer::read().
    AvPacket read();

    /// As TrackAnalyzer's. In a file it reads ahead for that, so the result does not depend on how the tracks
    /// are interleaved. A stream gives its latest.
    std::shared_ptr<const AudioAnalysis> analyze(Ticks end, Ticks duration);

private:
    AvPacket demux();

    Demuxer& demuxer_;
    TrackAnalyzer track_;
    std::deque<AvPacket> ahead_;
    std::int64_t bytes_ahead_ = 0;
    Ticks demuxed_{};
    bool ended_ = false;
};

}  // namespace gobo::media
