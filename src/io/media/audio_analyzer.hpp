#pragma once

extern "C" {
#include <libavutil/tx.h>
#include <libswresample/swresample.h>
}

#include <array>
#include <deque>

#include "audio_analysis.hpp"
#include "demuxer.hpp"

namespace gobo::media {

/// Stands between a demuxer and its reader, and decodes the first sound track as it goes by.
class AudioAnalyzer {
public:
    explicit AudioAnalyzer(Demuxer& demuxer);

    /// As Demuxer::read().
    AvPacket read();

    /// The sound that leads up to this time of the input; the times must rise. In a file it reads ahead for
    /// that, so the result does not depend on how the tracks are interleaved. A stream gives its latest.
    std::shared_ptr<const AudioAnalysis> analyze(Ticks end);

private:
    AvPacket demux();
    void append(const AVFrame& frame);
    void transform(AudioAnalysis::Channel& channel) const;
    std::int64_t position_of(Ticks time) const { return from_ticks(time, {1, kind_[1]}); }
    std::int64_t reached() const { return first_ + (samples_.empty() ? 0 : std::ssize(samples_[0])); }

    Demuxer& demuxer_;
    AvCodec decoder_;
    Owner<SwrContext, swr_free> to_floats_;
    Owner<AVTXContext, av_tx_uninit> fft_;
    av_tx_fn run_fft_ = nullptr;

    std::deque<AvPacket> ahead_;
    std::int64_t bytes_ahead_ = 0;
    Ticks demuxed_{};
    bool ended_ = false;

    /// The sample format, rate and channel count.
    std::array<int, 3> kind_{0, 1, 0};
    /// For each channel, from sample number `first_` on.
    std::vector<std::deque<float>> samples_;
    std::int64_t first_ = 0;
};

}  // namespace gobo::media
