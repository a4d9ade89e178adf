#include "checks.hpp"
#include "gobo/engine.hpp"
#include "modulator.hpp"
#include "onset_score.hpp"

namespace gobo::test {
namespace {

/// What a modulator from 0 to 1 stands at in each frame, at 30 a second. `first` is the first sample heard.
std::vector<double> followed(const Samples& samples, const std::string& source, std::size_t first = 0) {
    const Modulator modulator = Modulator::parse({.max = 1}, "0..1:" + source);
    AudioAnalyzer analyzer(drum_rate, 1, static_cast<std::int64_t>(first));
    std::vector<double> values;
    for (std::size_t end = drum_rate / 30; end <= samples.size(); end += drum_rate / 30) {
        const auto from = static_cast<std::size_t>(analyzer.position());
        if (end > from) analyzer.push(std::span(samples).subspan(from, end - from));
        values.push_back(std::get<double>(modulator.value({.audio = analyzer.analyze(Rate().time_of(1))})));
    }
    return values;
}

TEST(Sound, EachBandFollowsItsOwnToneAtAnyLoudness) {
    const std::map<std::string, double> tones{{"bass", 55}, {"mid", 800}, {"treble", 9000}};
    for (const double amplitude : {0.9, 0.03}) {
        for (const auto& [name, hertz] : tones) {
            const Samples samples = tone(hertz, amplitude, 1.5);
            EXPECT_GT(followed(samples, "level").back(), 0.9) << hertz;
            EXPECT_LT(followed(samples, "onset").back(), 0.01) << hertz;
            for (const auto& [band, its] : tones)
                EXPECT_NEAR(followed(samples, band).back(), band == name ? 1 : 0, 0.12)
                    << band << " " << hertz << " " << amplitude;
        }
    }
}

TEST(Sound, SilenceAndAQuietHumStayAtFrom) {
    for (const char* source : {"level", "bass", "mid", "treble", "onset"}) {
        for (const Samples& samples : {Samples(drum_rate), tone(50, 0.002, 1), Samples(drum_rate, NAN)})
            EXPECT_EQ(std::ranges::max(followed(samples, source)), 0) << source;
    }
}

TEST(Sound, AttackAndReleaseTakeTheirTimes) {
    Samples samples = tone(1000, 0.5, 2);
    samples.resize(4 * drum_rate);
    const std::vector<double> values = followed(samples, "level:600ms:1s");
    EXPECT_NEAR(values[5], 0.63, 0.04);
    EXPECT_NEAR(values[17], 0.95, 0.02);
    EXPECT_NEAR(values[60 + 30], 0.05, 0.02);
}

TEST(Sound, QuietAndLoudDrumsBothUseTheRange) {
    for (const float gain : {0.04F, 0.6F}) {
        const std::vector<double> values = followed(drum_loop(synthetic_kit(), 90, 2, gain).samples, "bass");
        const auto [low, high] = std::minmax_element(values.begin() + 90, values.end() - 20);
        EXPECT_LT(*low, 0.05) << gain;
        EXPECT_GT(*high, 0.9) << gain;
    }
}

TEST(Sound, OnsetFindsTheHitsOfDrumLoops) {
    for (const double bpm : {90, 128, 174}) {
        const DrumLoop loop = drum_loop(synthetic_kit(), bpm, 3);
        const OnsetScore score = score_onsets(loop);
        EXPECT_GE(score.found, 0.95 * static_cast<double>(loop.hits.size())) << bpm;
        EXPECT_EQ(score.false_onsets, 0) << bpm;
    }
}

TEST(Sound, NothingIsRememberedForLongerThanIsStated) {
    Samples samples = drum_loop(synthetic_kit(), 128, 9, 0.03F).samples;
    // As loud as can be, and then so quiet that the gain takes its longest to recover.
    for (int i = 0; i < drum_rate; ++i) samples[i] = i / 300 % 2 == 0 ? 1 : -1;
    const std::ptrdiff_t settled = 31 + 30 * AudioAnalysis::memory.count();
    for (const char* source : {"bass:2s:2s", "onset"}) {
        const std::vector<double> whole = followed(samples, source);
        const std::vector<double> part = followed(samples, source, drum_rate + 77);
        EXPECT_THAT(std::span(part).subspan(settled),
                    testing::Pointwise(testing::DoubleNear(1e-6), std::span(whole).subspan(settled)));
        EXPECT_NE(part[60], whole[60]);
    }
}

TEST(Sound, TheEngineFollowsTheSoundAndTempoThatItIsGiven) {
    Engine engine;
    engine.set_chain({{"erase", {{"mix", "0..1:level"}}}});
    const std::vector<std::uint8_t> white(4 * 16 * 16, 255);
    double time = 0;
    const auto alpha = [&] { return engine.process({white.data(), 16, 16, 64}, time += 0.05).pixels[3]; };
    EXPECT_EQ(alpha(), 255);
    const Samples loud = tone(440, 0.5, 0.05);
    engine.add_audio(loud.data(), loud.size(), 1, drum_rate);
    EXPECT_LT(alpha(), 5);
    while (time < 1.9) alpha();
    EXPECT_EQ(alpha(), 255);
    EXPECT_REFUSED(engine.add_audio(loud.data(), 10, 0, drum_rate), UsageError, "0 channels");

    engine.set(0, "mix", "0..1:ramp:4beats");
    engine.set_tempo(60);
    time = 0.95;
    EXPECT_NEAR(alpha(), 191, 1);
}

}  // namespace
}  // namespace gobo::test
