// Modulators, onsets and the way from a drum or a knob to the picture. scripts/bench gives it drum samples
// and a PipeWire of its own.

#include <fmt/core.h>

#include <thread>

#include "basic_host.hpp"
#include "controllers.hpp"
#include "fail.hpp"
#include "frames.hpp"
#include "midi_keyboard.hpp"
#include "onset_score.hpp"
#include "renderer.hpp"

namespace gobo::test {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using Milliseconds = std::chrono::duration<double, std::milli>;

void print_row(const std::string& name, double value, const char* unit, const char* bound, double target,
               bool is_met) {
    fmt::print("{:<46}{:8.3f} {:<4} target: {} {:<5g} {}\n", name, value, unit, bound, target,
               is_met ? "met" : "MISSED");
}

Samples decoded(const std::string& path) {
    const std::string bytes =
        output_of({"ffmpeg", "-v", "error", "-i", path, "-ac", "1", "-ar", "48000", "-f", "f32le", "-"});
    Samples samples(bytes.size() / sizeof(float));
    std::memcpy(samples.data(), bytes.data(), samples.size() * sizeof(float));
    return samples;
}

void measure_onsets(const std::string& folder, const std::string& room) {
    const auto kit = [&](const char* kick, const char* snare, const char* hat) {
        const auto drum = [&](const char* name) { return decoded(fmt::format("{}/{}.flac", folder, name)); };
        return DrumKit{drum(kick), drum(snare), drum(hat)};
    };
    const std::map<std::string, DrumKit> kits{
        {"acoustic", kit("drum_bass_hard", "drum_snare_hard", "drum_cymbal_closed")},
        {"soft", kit("drum_bass_soft", "drum_snare_soft", "drum_cymbal_pedal")},
        {"electronic", kit("bd_haus", "sn_dolf", "elec_tick")}};
    for (const auto& [name, drums] : kits) {
        for (const double bpm : {90, 128, 174}) {
            const DrumLoop loop = drum_loop(drums, bpm, 16);
            const OnsetScore score = score_onsets(loop);
            const double found = 100.0 * score.found / static_cast<double>(loop.hits.size());
            print_row(fmt::format("onsets, {} kit at {} BPM ({} false)", name, bpm, score.false_onsets),
                      found, "%", "from", 95, found >= 95);
        }
    }
    if (room.empty()) return fmt::print("Room noise is skipped: GOBO_TEST_DATA is unset\n");
    const int heard = score_onsets({decoded(room)}).false_onsets;
    print_row("onsets in the selfie clip", heard, "", "under", 1, heard == 0);
}

/// What the analysis of stereo and twenty modulators take of a frame at 30 a second; and then that with the
/// work of four `ascii` that take up the new values.
void measure_cost() {
    const Samples mono = drum_loop(synthetic_kit(), 128, 16).samples;
    Samples stereo;
    for (std::size_t i = 1; i < mono.size(); ++i) stereo.insert(stereo.end(), {mono[i], mono[i - 1]});
    const auto chain_of = [](bool moves) {
        const std::array sources{"level",   "bass",        "mid",        "treble", "onset",
                                 "sine:2s", "noise:1beat", "saw:4beats", "cc:1",   "osc:/a"};
        std::vector<EffectRequest> chain;
        for (std::size_t i = 0; i < 20; ++i) {
            if (i % 5 == 0) chain.push_back({"ascii", {{"autolight", "0"}}});
            chain.back().params.emplace_back(
                std::array{"fill", "shading", "boost", "exposure", "contrast"}.at(i % 5),
                moves ? fmt::format("0.2..1:{}", sources.at(i % sources.size())) : "0.6");
        }
        return make_chain(chain);
    };
    const auto time_of = [&](const std::function<void(const ModulatorInputs&)>& work) {
        constexpr std::size_t step = 2 * drum_rate / 30;
        const auto frames = static_cast<std::int64_t>(stereo.size() / step);
        const Controllers controllers;
        double least = HUGE_VAL;
        for (int round = 0; round < 5; ++round) {
            AudioAnalyzer analyzer(drum_rate, 2);
            const Clock::time_point began = Clock::now();
            for (std::int64_t i = 0; i < frames; ++i) {
                analyzer.push(std::span(stereo).subspan(i * step, step));
                work({Rate().time_of(i), 0, analyzer.analyze(Rate().time_of(1)), controllers.values()});
            }
            least = std::min(least, Milliseconds(Clock::now() - began).count() / static_cast<double>(frames));
        }
        return least;
    };
    const ChainSpec moving = chain_of(true);
    const double alone = time_of([&](const ModulatorInputs& inputs) {
        for (const EffectSpec& effect : moving) {
            for (const auto& setting : effect.values) {
                if (const Modulator* modulator = modulator_in(setting)) modulator->value(inputs);
            }
        }
    });
    print_row("twenty modulators and the analysis, a frame", alone, "ms", "under", 0.2, alone < 0.2);

    const auto rendering = [&](const ChainSpec& chain) {
        BasicHost host;
        Renderer renderer(chain, {}, host);
        Frame frame = flat({.size = {16, 16}}, {90, 120, 150});
        return time_of([&](const ModulatorInputs& inputs) {
            frame.audio = inputs.audio;
            renderer.start(frame, {.pts = inputs.time, .controls = inputs.controls})();
        });
    };
    fmt::print("{:<46}{:8.3f} ms\n", "and what four ascii do with the new values",
               rendering(moving) - rendering(chain_of(false)));
}

/// The share of a still picture's pixels that change from frame to frame.
void measure_stillness(const std::string& effect, const std::string& param, const std::string& modulator) {
    BasicHost host;
    const Frame input = painted({.size = {640, 360}}, [](int x, int y) {
        const auto level = static_cast<std::uint8_t>(128 + 100 * std::sin(x / 47.0) * std::cos(y / 31.0));
        return Rgba{level, level, level};
    });
    Renderer renderer(make_chain({{effect, {{param, modulator}, {"color", "mono"}}}}), {}, host);
    Frame last;
    double flipped = 0;
    for (int i = 0; i < 90; ++i) {
        const Frame next =
            renderer.start(input, {.pts = Rate().time_of(i), .dt = Rate().time_of(1), .index = i})();
        for (int at = 0; i >= 30 && at < 640 * 360; ++at)
            flipped +=
                color_distance(color_at(last, at % 640, at / 640), color_at(next, at % 640, at / 640)) > 64
                    ? 1
                    : 0;
        last = next;
    }
    const double share = 100 * flipped / (60.0 * 640 * 360);
    print_row(fmt::format("flips, {} {}={}", effect, param, modulator), share, "%", "under", 1, share < 1);
}

/// Starts Gobo at 30 frames a second, and times how long after each `strike` a white frame leaves it.
void measure_latency(const std::string& name, Command command, const std::string& source,
                     const std::function<void()>& strike) {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) fail("cannot make a pipe");
    command.insert(command.end(), {"--size", "320x180", "--duration", "999", "-e", "overlay",
                                   "source=white.png", "fit=stretch", "mix=0..1:" + source, "-o", "-"});
    Process gobo(command, {.out = ends[1]});
    close(ends[1]);
    std::atomic<Clock::time_point> lit;
    const std::jthread reader([&] {
        const std::unique_ptr<FILE, int (*)(FILE*)> frames(fdopen(ends[0], "r"), std::fclose);
        std::vector<char> frame(6 + 320 * 180 * 3 / 2);
        bool was_lit = false;
        if (std::fgets(frame.data(), 256, frames.get()) == nullptr) return;
        while (std::fread(frame.data(), frame.size(), 1, frames.get()) == 1) {
            const bool is_lit = static_cast<std::uint8_t>(frame[320 * 90 + 160]) > 64;
            if (!std::exchange(was_lit, is_lit) && is_lit) lit = Clock::now();
        }
    });
    std::this_thread::sleep_for(2s);
    std::vector<double> delays;
    for (int i = 0; i < 40; ++i) {
        const Clock::time_point began = Clock::now();
        strike();
        std::this_thread::sleep_until(began + 400ms + i * 1ms);
        delays.push_back(lit.load() > began ? Milliseconds(lit.load() - began).count() : HUGE_VAL);
    }
    gobo.stop();
    std::ranges::sort(delays);
    print_row(fmt::format("{} to frame: median {:.1f}, worst of 40", name, delays[20]), delays.back(), "ms",
              "under", 53.3, delays.back() < 53.3);
}

void measure_latencies(const std::string& gobo, const std::string& keyboard) {
    output_of(
        {"ffmpeg", "-v", "error", "-y", "-f", "lavfi", "-i", "color=white", "-frames:v", "1", "white.png"});
    output_of(
        {"ffmpeg", "-v", "error", "-y", "-f", "lavfi", "-i", "color=black", "-frames:v", "1", "black.png"});
    const MidiKeyboard keys(keyboard, "Keys");
    measure_latency("MIDI note", {"pw-jack", gobo, "run", "black.png", "--midi"}, "note:36", [&] {
        keys.play("90 24 7f");
        keys.play("80 24 00");
    });

    output_of({"pactl", "load-module", "module-null-sink", "sink_name=speakers"});
    output_of({"pactl", "set-default-sink", "speakers"});
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) fail("cannot make a pipe");
    const Process player({"pacat", "--format=float32le", "--rate=48000", "--channels=1", "--latency-msec=5"},
                         {.in = ends[0]});
    const Samples snare = synthetic_kit().snare;
    measure_latency("drum hit", {gobo, "run", "black.png", "--audio", "system"}, "onset:0s:50ms", [&] {
        if (write(ends[1], snare.data(), snare.size() * sizeof(float)) < 0) fail("cannot play the drum");
    });
}

}  // namespace
}  // namespace gobo::test

int main(int argc, char** argv) try {
    using namespace gobo::test;
    if (argc < 4) gobo::fail("run this through scripts/bench");
    fmt::print("\nModulators\n");
    measure_onsets(argv[3], argc > 4 ? argv[4] : "");
    measure_cost();
    measure_stillness("dither", "strength", "1..0.5:ramp:30s");
    measure_stillness("ascii", "exposure", "0..1:ramp:30s");
    measure_latencies(argv[1], argv[2]);
    return 0;
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
}
