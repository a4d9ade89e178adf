#include <gtest/gtest.h>

#include <random>

#include "audio_track.hpp"
#include "media.hpp"

namespace gobo::test {
namespace {

using namespace std::chrono_literals;

/// A device whose clock is off by this share gives a click each second, in blocks that come up to 8 ms late,
/// and now and then 60. Says how far from its true time the worst click after the fifth is stamped, in ms.
double worst_offset(double drift, int seconds, int away_at = -1) {
    const Clock::time_point origin = Clock::now();
    const std::unique_ptr<CapturedAudio> audio = make_captured_audio(origin);
    constexpr int block = 480;
    std::minstd_rand dice(1);
    Clock::time_point arrived = origin;
    double worst = 0;
    int clicks = 0;
    Ticks expected{};
    for (int i = 0; i < seconds * 100; ++i) {
        const bool is_away = i / 100 == away_at;
        std::vector<float> samples(block * capture_channels);
        samples[0] = i % 100 == 0 ? 1 : 0;
        const Clock::duration delay = dice() % 300 == 0 ? 60ms : std::chrono::microseconds(dice() % 8000);
        arrived = std::max(arrived, origin + to_clock(from_seconds((i + 1) * 0.01 * (1 + drift))) + delay);
        if (!is_away) audio->write(samples, arrived);
        if (i % 20 != 19) continue;
        audio->analyze({}, 200ms);
        for (const AudioChunk& chunk : audio->take({})) {
            const AVPacket& packet = *chunk.packet->packet;
            if (i > 500 && away_at < 0) {
                EXPECT_EQ(packet.pts, expected.count()) << "the sound has a gap";
            }
            expected = Ticks(packet.pts + packet.duration);
            const std::span heard(reinterpret_cast<const float*>(packet.data), packet.size / sizeof(float));
            const auto peak = std::ranges::max_element(heard);
            if (*peak < 0.5 || ++clicks <= 5) continue;
            const double time = to_seconds(Ticks(packet.pts)) +
                                0.5 * static_cast<double>(peak - heard.begin()) / capture_rate;
            worst = std::max(worst, 1000 * std::abs(time - std::round(time / (1 + drift)) * (1 + drift)));
        }
    }
    EXPECT_GE(clicks, seconds - 1);
    return worst;
}

// A sound card is off by 100 parts in a million at worst. These drift as far as that does in an hour.
TEST(CapturedAudio, KeepsToTheSteadyClockWithNoGapWhileItsOwnDrifts) {
    EXPECT_LT(worst_offset(0.002, 180), 5);
    EXPECT_LT(worst_offset(-0.002, 180), 5);
}

TEST(CapturedAudio, IsInStepAgainAfterTheDeviceHasBeenAway) {
    EXPECT_LT(worst_offset(0.0001, 20, 10), 10);
}

}  // namespace
}  // namespace gobo::test
