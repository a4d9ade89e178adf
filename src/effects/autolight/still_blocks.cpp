#include "still_blocks.hpp"

#include <utility>

namespace gobo {

StillLimits NoiseMeter::measure(const FrameSamples& samples) {
    const bool is_first = last_.size() != samples.pixels.size();
    last_.resize(samples.pixels.size());
    const int channel = samples.format.is_rgb() ? 1 : 0;
    const LumaLevels levels = samples.format.levels();
    std::array<int, 511> rises{};
    int count = 0;
    for (std::size_t i = 0; i < last_.size(); ++i) {
        const std::uint8_t now = samples.pixels[i][channel];
        const int before = std::exchange(last_[i], now);
        // What is clipped has no noise.
        if (is_first || now <= levels.black || now >= levels.white) continue;
        ++rises[255 + now - before];
        ++count;
    }

    // What most of the picture has in common is a change of light.
    const auto median_of = [count](const auto& bins) {
        int median = 0;
        for (int below = bins[0]; 2 * below < count;) below += bins.at(++median);
        return median;
    };
    const int common = median_of(rises);
    std::array<int, 511> histogram{};
    for (int i = 0; i < std::ssize(rises); ++i) histogram[std::abs(i - common)] += rises[i];

    // Differences far past the median are movement.
    const int median = median_of(histogram);
    int sum = 0;
    int quiet = 0;
    for (int difference = 0; difference <= std::min(3 * median + 2, 255); ++difference) {
        sum += difference * histogram.at(difference);
        quiet += histogram.at(difference);
    }
    // A repeated frame says nothing of the noise, and nor does one in which everything has moved. The
    // estimate falls slowly, since a codec lets noise through only in some frames.
    constexpr double most_noise = 7;
    if (sum > 0 && sum < most_noise * quiet)
        noise_ = std::max(static_cast<double>(sum) / quiet, 0.95 * noise_);

    // A picture that has stopped, or gone black, is shown exactly, with nothing left of the frames before.
    constexpr int stopped = 10;
    repeats_ = rises[255] == count ? std::min(repeats_ + 1, stopped) : 0;
    if (count == 0 || repeats_ == stopped) return {};

    constexpr int bytes = StillLimits::side * StillLimits::side;
    // A camera's codec leaves less noise than its sensor made, but in patches, and more of it in the shadows.
    const auto limit = [&](double for_sensor, double for_codec) {
        return std::max(for_sensor, for_codec * std::min(noise_ + 0.15, 0.85));
    };
    return {.total = static_cast<int>(bytes * limit(1.4 * noise_ + 0.3, 3.5)),
            .sum = static_cast<int>(bytes * limit(0.6 * noise_ + 0.4, 2.6)),
            .peak = static_cast<int>(limit(6 * noise_ + 3, 16))};
}

}  // namespace gobo
