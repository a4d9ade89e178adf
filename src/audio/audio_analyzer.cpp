#include "audio_analyzer.hpp"

#include <algorithm>
#include <cmath>
#include <kissfft.hh>
#include <numbers>

#include "fail.hpp"

namespace gobo {
namespace {

constexpr int window_size = AudioAnalysis::samples;

float clipped(float sample) {
    return std::isnan(sample) ? 0 : std::clamp(sample, -1.0F, 1.0F);
}

/// Under a Hann window, whose mean is a half, a sine's bin has a quarter of the window's length.
void transform(AudioAnalysis::Channel& channel) {
    static const kissfft<float> fft(AudioAnalysis::bins, false);
    static const auto hann = [] {
        std::array<float, window_size> weights{};
        for (int i = 0; i < window_size; ++i)
            weights.at(i) = static_cast<float>(0.5 - 0.5 * std::cos(2 * std::numbers::pi * i / window_size));
        return weights;
    }();
    std::array<float, window_size> weighted{};
    std::ranges::transform(channel.wave, hann, weighted.begin(), std::multiplies());
    std::array<std::complex<float>, AudioAnalysis::bins> bins;
    fft.transform_real(weighted.data(), bins.data());
    // That holds the bin of half the sample rate.
    bins[0].imag(0);
    std::ranges::transform(bins, channel.spectrum.begin(), [](std::complex<float> bin) {
        return std::min(1.0F, 4 * std::sqrt(bin.real() * bin.real() + bin.imag() * bin.imag()) / window_size);
    });
}

int checked_rate(int rate, int channels) {
    if (rate < 1 || channels < 1 || channels > 512)
        fail<UsageError>("sound cannot have {} channels at {} Hz", channels, rate);
    return rate;
}

}  // namespace

AudioAnalyzer::AudioAnalyzer(int rate, int channels, std::int64_t position)
    : rate_(checked_rate(rate, channels)),
      channels_(channels),
      position_(position),
      meter_(rate, position),
      recent_(static_cast<std::size_t>(window_size) * channels) {}

void AudioAnalyzer::push(std::span<const float> samples) {
    mono_.assign(samples.size() / channels_, 0);
    samples = samples.first(mono_.size() * channels_);
    const float share = 1 / static_cast<float>(channels_);
    for (int channel = 0; channel < channels_; ++channel) {
        for (std::size_t i = 0; i < mono_.size(); ++i)
            mono_[i] += share * clipped(samples[i * channels_ + channel]);
    }
    meter_.push(mono_);
    position_ += std::ssize(mono_);

    const std::span<const float> kept = samples.last(std::min(samples.size(), recent_.size()));
    recent_.erase(recent_.begin(), recent_.begin() + std::ssize(kept));
    recent_.insert(recent_.end(), kept.begin(), kept.end());
}

void AudioAnalyzer::push_silence(std::int64_t frames) {
    if (frames > rate_ * AudioAnalysis::memory.count()) {
        *this = AudioAnalyzer(rate_, channels_, position_ + frames);
        return;
    }
    const std::vector<float> silence(recent_.size());
    for (; frames > 0; frames -= window_size)
        push(std::span(silence).first(std::min<std::int64_t>(frames, window_size) * channels_));
}

std::shared_ptr<const AudioAnalysis> AudioAnalyzer::analyze(Ticks duration) const {
    const auto audio = std::make_shared<AudioAnalysis>();
    audio->channels.resize(channels_);
    for (int i = 0; i < channels_; ++i) {
        AudioAnalysis::Channel& channel = audio->channels[i];
        for (std::size_t at = 0; at < channel.wave.size(); ++at)
            channel.wave[at] = clipped(recent_[at * channels_ + i]);
        if (i > 0 && channel.wave == audio->channels[0].wave) {
            channel.spectrum = audio->channels[0].spectrum;
        } else {
            transform(channel);
        }
    }
    audio->history.assign(meter_.history().begin(), meter_.history().end());
    audio->frame_hops = static_cast<int>(std::clamp<double>(
        std::ceil(to_seconds(duration) * AudioAnalysis::hops_a_second), 1, AudioAnalysis::hops_a_second));
    return audio;
}

void LiveAudioAnalyzer::push(std::span<const float> samples, int channels, int rate) {
    if (!analyzer_ || analyzer_->channels() != channels || analyzer_->rate() != rate) {
        analyzer_ = AudioAnalyzer(rate, channels);
        analyzed_ = 0;
    }
    analyzer_->push(samples);
}

std::shared_ptr<const AudioAnalysis> LiveAudioAnalyzer::analyze(Ticks duration) {
    if (!analyzer_) return nullptr;
    // Sound comes in blocks, so one frame with none is no gap.
    constexpr std::chrono::milliseconds longest_block(100);
    starved_ = analyzer_->position() == analyzed_ ? starved_ + duration : Ticks();
    if (starved_ > longest_block)
        analyzer_->push_silence(std::llround(to_seconds(duration) * analyzer_->rate()));
    const auto heard = static_cast<double>(analyzer_->position() - analyzed_);
    analyzed_ = analyzer_->position();
    return analyzer_->analyze(
        std::min<Ticks>(from_seconds(heard / analyzer_->rate()), 2 * duration + longest_block));
}

}  // namespace gobo
