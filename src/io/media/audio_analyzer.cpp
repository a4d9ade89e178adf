#include "audio_analyzer.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "audio_track.hpp"

namespace gobo::media {
namespace {

/// A track that has nothing within this much of the input has a gap, or has ended.
constexpr std::chrono::seconds most_time_ahead{5};
constexpr std::int64_t most_bytes_ahead = 128 << 20;
constexpr int most_seconds_kept = 20;

}  // namespace

AudioAnalyzer::AudioAnalyzer(Demuxer& demuxer)
    : demuxer_(demuxer), decoder_(open_decoder(*demuxer.audio().front()->parameters)) {
    AVTXContext* fft = nullptr;
    const float scale = 1;
    check(av_tx_init(&fft, &run_fft_, AV_TX_FLOAT_FFT, 0, AudioAnalysis::samples, &scale, AV_TX_UNALIGNED),
          "analyse the sound");
    fft_.reset(fft);
}

AvPacket AudioAnalyzer::read() {
    if (ahead_.empty()) return ended_ ? nullptr : demux();
    AvPacket packet = std::move(ahead_.front());
    ahead_.pop_front();
    bytes_ahead_ -= packet->size;
    return packet;
}

AvPacket AudioAnalyzer::demux() {
    AvPacket packet = demuxer_.read();
    ended_ = !packet;
    if (packet && packet->dts != AV_NOPTS_VALUE) demuxed_ = Ticks(packet->dts);
    if (decoder_ && (!packet || (packet->stream_index == 0 && packet->size > 0))) {
        // What is damaged is left silent.
        avcodec_send_packet(decoder_.get(), packet.get());
        for (const AvFrame frame = new_frame(); avcodec_receive_frame(decoder_.get(), frame.get()) >= 0;)
            append(*frame);
    }
    return packet;
}

void AudioAnalyzer::append(const AVFrame& frame) {
    const int channels = frame.ch_layout.nb_channels;
    const int rate = frame.sample_rate;
    if (const std::array kind{frame.format, rate, channels}; std::exchange(kind_, kind) != kind) {
        AVChannelLayout layout{.order = AV_CHANNEL_ORDER_UNSPEC, .nb_channels = channels};
        SwrContext* made = nullptr;
        swr_alloc_set_opts2(&made, &layout, AV_SAMPLE_FMT_FLT, rate, &layout,
                            static_cast<AVSampleFormat>(frame.format), rate, 0, nullptr);
        to_floats_.reset(made);
        if (made != nullptr && swr_init(made) < 0) to_floats_.reset();
        samples_.clear();
    }
    if (!to_floats_) return;
    const std::int64_t position = frame.pts != AV_NOPTS_VALUE ? position_of(Ticks(frame.pts)) : reached();
    if (samples_.empty() || position - reached() > std::int64_t{most_seconds_kept} * rate ||
        position < first_) {
        samples_.assign(channels, {});
        first_ = position;
    }
    // Less than this is a container's rounding.
    const std::int64_t kept =
        std::abs(position - reached()) > rate / 50 ? position - first_ : reached() - first_;

    std::vector<float> woven(static_cast<std::size_t>(frame.nb_samples) * channels);
    auto* bytes = reinterpret_cast<std::uint8_t*>(woven.data());
    swr_convert(to_floats_.get(), &bytes, frame.nb_samples,
                const_cast<const std::uint8_t**>(frame.extended_data), frame.nb_samples);
    const std::int64_t excess = std::max<std::int64_t>(0, kept - std::int64_t{most_seconds_kept} * rate);
    for (int channel = 0; channel < channels; ++channel) {
        std::deque<float>& samples = samples_[channel];
        samples.resize(kept);
        samples.erase(samples.begin(), samples.begin() + excess);
        for (std::size_t i = channel; i < woven.size(); i += channels)
            samples.push_back(std::isnan(woven[i]) ? 0 : std::clamp(woven[i], -1.0F, 1.0F));
    }
    first_ += excess;
}

/// Under a Hann window, whose mean is a half, a sine's bin has a quarter of the window's length.
void AudioAnalyzer::transform(AudioAnalysis::Channel& channel) const {
    std::vector<AVComplexFloat> in(AudioAnalysis::samples);
    std::vector<AVComplexFloat> out(AudioAnalysis::samples);
    for (int i = 0; i < AudioAnalysis::samples; ++i)
        in[i].re = channel.wave[i] *
                   (0.5F - 0.5F * std::cos(2 * std::numbers::pi_v<float> * i / AudioAnalysis::samples));
    run_fft_(fft_.get(), out.data(), in.data(), sizeof(AVComplexFloat));
    for (int i = 0; i < AudioAnalysis::bins; ++i)
        channel.spectrum[i] = std::min(
            1.0F, 4 * std::sqrt(out[i].re * out[i].re + out[i].im * out[i].im) / AudioAnalysis::samples);
}

std::shared_ptr<const AudioAnalysis> AudioAnalyzer::analyze(Ticks end) {
    const bool live = demuxer_.container().is_live();
    while (!live && decoder_ && !ended_ && (samples_.empty() || reached() < position_of(end)) &&
           demuxed_ < end + most_time_ahead && bytes_ahead_ < most_bytes_ahead) {
        if (AvPacket packet = demux()) bytes_ahead_ += ahead_.emplace_back(std::move(packet))->size;
    }
    if (samples_.empty()) return nullptr;
    std::int64_t last = position_of(end);
    if (live && last - reached() < kind_[1] / 2) last = std::min(last, reached());

    const auto audio = std::make_shared<AudioAnalysis>();
    const std::int64_t begin = last - AudioAnalysis::samples - first_;
    const std::int64_t past = std::clamp<std::int64_t>(begin, 0, reached() - first_);
    for (std::deque<float>& samples : samples_) {
        AudioAnalysis::Channel& channel = audio->channels.emplace_back();
        for (std::int64_t at = std::max<std::int64_t>(begin, 0);
             at < std::min(begin + AudioAnalysis::samples, std::ssize(samples)); ++at)
            channel.wave[at - begin] = samples[at];
        transform(channel);
        samples.erase(samples.begin(), samples.begin() + past);
    }
    first_ += past;
    return audio;
}

}  // namespace gobo::media
