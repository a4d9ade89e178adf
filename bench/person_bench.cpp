// bench_person GOBO CLIP.y4m PYTHON: the person mask and blur at 720p on one core, beside ONNX Runtime and
// FFmpeg. That Python has ONNX Runtime.

#include <fmt/core.h>

#include <algorithm>
#include <chrono>

#include "network.hpp"
#include "process.hpp"

namespace gobo::test {
namespace {

constexpr int frames = 150;

template <class Measure>
double least_of(int runs, Measure measure) {
    double least = measure();
    while (--runs > 0) least = std::min(least, measure());
    return least;
}

double cpu_milliseconds(const Command& command) {
    return least_of(5, [&] {
        const Outcome outcome = run(command);
        if (outcome.status != 0) throw std::runtime_error(outcome.err);
        return 1000 * outcome.cpu_seconds / frames;
    });
}

double model_milliseconds() {
    vision::Network network(vision::builtin_model());
    return least_of(10, [&] {
        const auto began = std::chrono::steady_clock::now();
        for (int i = 0; i < 100; ++i) {
            std::fill_n(network.input(), 3 * 256 * 144, 0.5F);
            network.run();
        }
        return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - began).count() /
               100;
    });
}

void print_row(const std::string& name, double own, const char* peer, double peers, double most) {
    fmt::print("{:<36}{:6.2f}   {:<22}{:6.2f}{:7.2f}{:7.2f}{}\n", name, own, peer, peers, own / peers, most,
               own / peers > most ? "  MISSED" : "");
}

void compare(const std::string& gobo, const std::string& clip, const std::string& python) {
    const auto through = [&](Command words) {
        words.insert(words.begin(), {gobo, "run", clip, "--threads", "1", "-o", "null"});
        return cpu_milliseconds(words);
    };
    const auto filtered = [&](const std::string& filter) {
        return cpu_milliseconds({"ffmpeg", "-nostdin", "-v", "error", "-filter_threads", "1", "-i", clip,
                                 "-vf", filter, "-f", "null", "-"});
    };
    fmt::print("\n{:<36}{:>6}   {:<22}{:>6}{:>7}{:>7}\n", "CPU ms a frame at 720p", "Gobo", "Peer", "ms",
               "Ratio", "Most");
    const double runtime =
        std::stod(output_of({python, "-B", GOBO_ONNX_PEER, GOBO_PERSON_MODEL, "256", "144"}));
    print_row("the model", model_milliseconds(), "ONNX Runtime", runtime, 1.2);
    const double reading = through({});
    const double peers_reading = filtered("null");
    print_row("blur radius=24 mask=background",
              through({"-e", "blur", "radius=24", "mask=background"}) - reading, "ONNX Runtime", runtime, 3);
    for (const int radius : {4, 12, 24, 200}) {
        const std::string setting = fmt::format("radius={}", radius);
        print_row("blur " + setting, through({"-e", "blur", setting}) - reading, "FFmpeg gblur",
                  filtered(fmt::format("gblur=sigma={}", radius / 2)) - peers_reading, 0.5);
    }
}

}  // namespace
}  // namespace gobo::test

int main(int count, char** arguments) try {
    if (count != 4) throw std::runtime_error("usage: bench_person GOBO CLIP.y4m PYTHON");
    gobo::test::compare(arguments[1], arguments[2], arguments[3]);
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
