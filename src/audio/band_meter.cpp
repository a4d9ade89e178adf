#include "band_meter.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace gobo {
namespace {

// Amplitudes are RMS, of full scale.

/// −54 dB, a little above a quiet room. Less than this is silence.
constexpr double gate = 0.002;
/// −38 dB. The gain rises no further, and nothing quieter is an onset.
constexpr double least_peak = 0.0126;
/// The peak falls by 4 dB a second, and so from full scale to the least in 9.5 s.
constexpr double peak_decay = 0.9977;
/// Of the whole sound's peak. A band that is nearly empty is not lifted to the top.
constexpr std::array least_share{1.0, 0.25, 0.12, 0.05};

/// An onset has this much more power than any moment shortly before it.
constexpr double onset_ratio = 2.2;
/// Of its band's peak. A kick drum's beater bounces, at up to a quarter of the hit.
constexpr std::array least_onset_share{1.0, 0.35, 0.12, 0.12};
/// Sixteenth notes at 240 BPM are this many hops apart.
constexpr int least_onset_gap = 12;

struct Corner {
    double hertz = 0;
    bool is_high_pass = false;
};

}  // namespace

BandMeter::BandMeter(int rate, std::int64_t position)
    : hop_(std::max(rate / AudioAnalysis::hops_a_second, 1)),
      filled_(static_cast<int>((position % hop_ + hop_) % hop_)) {
    // Butterworth sections, by the bilinear transform. A corner of 0 Hz passes all.
    constexpr std::array<std::array<Corner, 4>, bands> corners{{{{{25, true}}},
                                                                {{{25, true}, {160}, {160}}},
                                                                {{{250, true}, {250, true}, {2500}, {2500}}},
                                                                {{{4000, true}, {4000, true}}}}};
    for (std::size_t band = 0; band < bands; ++band) {
        for (std::size_t i = 0; i < stages_.size(); ++i) {
            const auto [hertz, is_high_pass] = corners.at(band).at(i);
            Filters& stage = stages_.at(i);
            stage.b0.at(band) = 1;
            if (hertz == 0) continue;
            const double k = std::tan(std::numbers::pi * std::min(hertz / rate, 0.35));
            const double scale = 1 / (1 + std::numbers::sqrt2 * k + k * k);
            stage.b0.at(band) = stage.b2.at(band) = (is_high_pass ? 1 : k * k) * scale;
            stage.b1.at(band) = (is_high_pass ? -2 : 2) * stage.b0.at(band);
            stage.a1.at(band) = 2 * (k * k - 1) * scale;
            stage.a2.at(band) = (1 - std::numbers::sqrt2 * k + k * k) * scale;
        }
    }
    hops_since_onset_ = least_onset_gap;
}

void BandMeter::push(std::span<const float> mono) {
    while (!mono.empty()) {
        const std::size_t count = std::min<std::size_t>(mono.size(), hop_ - filled_);
        filter(mono.first(count));
        mono = mono.subspan(count);
        filled_ += static_cast<int>(count);
        if (filled_ == hop_) end_hop();
    }
}

void BandMeter::filter(std::span<const float> mono) {
    for (const float sample : mono) {
        Bands signal;
        signal.fill(sample);
        for (Filters& stage : stages_) {
            for (std::size_t band = 0; band < bands; ++band) {
                const double in = signal[band];
                const double out = signal[band] = stage.b0[band] * in + stage.z1[band];
                stage.z1[band] = stage.b1[band] * in + stage.z2[band] - stage.a1[band] * out;
                stage.z2[band] = stage.b2[band] * in - stage.a2[band] * out;
            }
        }
        for (std::size_t band = 0; band < bands; ++band) squares_[band] += signal[band] * signal[band];
    }
}

double BandMeter::power(std::size_t band, std::size_t ago, std::size_t count) const {
    double sum = 0;
    for (const Bands& hop : std::span(powers_).subspan(ago, count)) sum += hop[band];
    return sum / static_cast<double>(count);
}

/// The windows before it cover a whole wave of the lowest bass, so the ripple of a held note is no onset.
bool BandMeter::begins_onset(std::size_t band) const {
    double before = 0;
    for (std::size_t ago = 3; ago + 2 <= powers_.size(); ++ago)
        before = std::max(before, power(band, ago, 2));
    const double now = power(band, 0, 2);
    const double least =
        std::max(least_onset_share.at(band) * peaks_[band], least_peak * (band == bands - 1 ? 0.25 : 1));
    return now > onset_ratio * before && now > least * least;
}

void BandMeter::end_hop() {
    std::shift_right(powers_.begin(), powers_.end(), 1);
    AudioAnalysis::Levels levels{};
    bool is_onset = false;
    for (std::size_t band = 0; band < bands; ++band) {
        powers_[0][band] = squares_[band] / hop_;
        const double amplitude = std::sqrt(power(band, 0, 4));
        peaks_[band] =
            std::max({amplitude, peak_decay * peaks_[band], band == 0 ? 0 : least_share[band] * peaks_[0]});
        peaks_[band] = std::clamp(peaks_[band], least_peak, 1.0);
        levels[band] = static_cast<float>(std::clamp((amplitude - gate) / (peaks_[band] - gate), 0.0, 1.0));
        is_onset |= band > 0 && begins_onset(band);
        // In silence the filters would reach denormal numbers, which are slow.
        for (Filters& stage : stages_) {
            if (std::abs(stage.z1[band]) + std::abs(stage.z2[band]) < 1e-30)
                stage.z1[band] = stage.z2[band] = 0;
        }
    }
    hops_since_onset_ = std::min(hops_since_onset_ + 1, least_onset_gap);
    if (is_onset && hops_since_onset_ == least_onset_gap) {
        levels.back() = 1;
        hops_since_onset_ = 0;
    }
    history_.push_back(levels);
    if (std::ssize(history_) > 2 * AudioAnalysis::longest_envelope * AudioAnalysis::hops_a_second)
        history_.pop_front();
    squares_ = {};
    filled_ = 0;
}

}  // namespace gobo
