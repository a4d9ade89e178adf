#include "track_analyzer.hpp"

#include <algorithm>

#include "audio_track.hpp"

namespace gobo::media {

void TrackAnalyzer::decode(const AVPacket* packet) {
    if (!decoder_ || (packet != nullptr && packet->size == 0)) return;
    avcodec_send_packet(decoder_.get(), packet);
    for (const AvFrame frame = new_frame(); avcodec_receive_frame(decoder_.get(), frame.get()) >= 0;)
        append(*frame);
}

std::optional<Ticks> TrackAnalyzer::reached() const {
    return analyzer_ ? std::optional(to_ticks(reached_, {1, analyzer_->rate()})) : std::nullopt;
}

void TrackAnalyzer::append(const AVFrame& frame) {
    const int channels = frame.ch_layout.nb_channels;
    const int rate = frame.sample_rate;
    const Ticks time = frame.pts != AV_NOPTS_VALUE ? Ticks(frame.pts) : reached().value_or(Ticks());
    if (const std::array kind{frame.format, rate, channels}; std::exchange(kind_, kind) != kind) {
        AVChannelLayout layout{.order = AV_CHANNEL_ORDER_UNSPEC, .nb_channels = channels};
        SwrContext* made = nullptr;
        swr_alloc_set_opts2(&made, &layout, AV_SAMPLE_FMT_FLT, rate, &layout,
                            static_cast<AVSampleFormat>(frame.format), rate, 0, nullptr);
        to_floats_.reset(made);
        if (made != nullptr && swr_init(made) < 0) to_floats_.reset();
        blocks_.clear();
        analyzer_.reset();
    }
    if (!to_floats_) return;
    const std::int64_t position = from_ticks(time, {1, rate});
    if (!analyzer_) analyzer_.emplace(rate, channels, reached_ = position);
    // Less than this is a container's rounding.
    if (std::abs(position - reached_) > rate / 50) reached_ = position;

    Block& block = blocks_.emplace_back(
        Block{reached_, std::vector<float>(static_cast<std::size_t>(frame.nb_samples) * channels)});
    auto* bytes = reinterpret_cast<std::uint8_t*>(block.samples.data());
    swr_convert(to_floats_.get(), &bytes, frame.nb_samples,
                const_cast<const std::uint8_t**>(frame.extended_data), frame.nb_samples);
    reached_ += frame.nb_samples;

    // Sound may go on long after the last frame.
    constexpr std::int64_t most_seconds_kept = 20;
    while (blocks_.size() > 1 && std::abs(reached_ - blocks_.front().position) > most_seconds_kept * rate) {
        const Block& oldest = blocks_.front();
        if (oldest.position > reached_) {
            blocks_.pop_front();
        } else {
            advance_to(oldest.position + std::ssize(oldest.samples) / channels);
        }
    }
}

void TrackAnalyzer::advance_to(std::int64_t position) {
    AudioAnalyzer& analyzer = *analyzer_;
    const int channels = analyzer.channels();
    for (; !blocks_.empty() && blocks_.front().position <= position; blocks_.pop_front()) {
        const auto& [first, samples] = blocks_.front();
        analyzer.push_silence(first - analyzer.position());
        const std::int64_t past = first + std::ssize(samples) / channels;
        if (const std::int64_t count = std::min(past, position) - analyzer.position(); count > 0)
            analyzer.push(
                std::span(samples).subspan((analyzer.position() - first) * channels, count * channels));
        if (past > position) return;
    }
    analyzer.push_silence(position - analyzer.position());
}

std::shared_ptr<const AudioAnalysis> TrackAnalyzer::analyze(Ticks end, Ticks duration) {
    if (!analyzer_) return nullptr;
    advance_to(position_of(end));
    return analyzer_->analyze(duration);
}

AvPacket AnalyzingDemuxer::read() {
    if (ahead_.empty()) return ended_ ? nullptr : demux();
    AvPacket packet = std::move(ahead_.front());
    ahead_.pop_front();
    bytes_ahead_ -= packet->size;
    return packet;
}

AvPacket AnalyzingDemuxer::demux() {
    AvPacket packet = demuxer_.read();
    ended_ = !packet;
    if (packet && packet->dts != AV_NOPTS_VALUE) demuxed_ = Ticks(packet->dts);
    if (!packet || packet->stream_index == 0) track_.decode(packet.get());
    return packet;
}

std::shared_ptr<const AudioAnalysis> AnalyzingDemuxer::analyze(Ticks end, Ticks duration) {
    // A track that has nothing within this much of the input has a gap, or has ended.
    constexpr std::chrono::seconds most_time_ahead{5};
    constexpr std::int64_t most_bytes_ahead = 128 << 20;
    const bool live = demuxer_.container().is_live();
    while (!live && track_.can_decode() && !ended_ && track_.reached() < end &&
           demuxed_ < end + most_time_ahead && bytes_ahead_ < most_bytes_ahead) {
        if (AvPacket packet = demux()) bytes_ahead_ += ahead_.emplace_back(std::move(packet))->size;
    }
    if (const auto reached = track_.reached();
        live && reached && end - *reached < std::chrono::milliseconds(500))
        end = std::min(end, *reached);
    return track_.analyze(end, duration);
}

}  // namespace gobo::media
