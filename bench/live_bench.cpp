// Gobo on air, beside GStreamer. scripts/bench gives it footage and a PipeWire of its own.

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <nlohmann/json.hpp>
#include <sstream>
#include <thread>

#include "fail.hpp"
#include "load.hpp"

namespace gobo::test {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr int rounds = 3;

void wait_for_node(const Process& server, bool listed) {
    const Clock::time_point deadline = Clock::now() + 20s;
    while ((run({"pw-cli", "ls", "Node"}).out.find("\"gobo\"") != std::string::npos) != listed) {
        if (Clock::now() > deadline) fail("the node did not come or go: {}", server.errors());
    }
}

Command words(const std::string& text) {
    std::istringstream in(text);
    return {std::istream_iterator<std::string>(in), {}};
}

const char* const reader = "gst-launch-1.0 -q pipewiresrc target-object=gobo ";

double median(std::vector<double> values) {
    std::ranges::sort(values);
    return values[values.size() / 2];
}

class LiveBench {
public:
    LiveBench(std::string gobo, const std::string& folder)
        : gobo_(std::move(gobo)), here_{.folder = folder} {}

    void on_air() {
        Server server = serve("--stats -");
        const Process watching(words(fmt::format("{} ! video/x-raw ! fakesink", reader)));
        std::this_thread::sleep_for(1s);
        ours_.push_back(load_of(server, 20s));
        const auto stats = nlohmann::json::parse(server.stop().out);
        wait_for_node(server, false);
        p50_.push_back(stats.at("latency_ms").at("p50"));
        p99_.push_back(stats.at("latency_ms").at("p99"));
        frames_ += stats.at("frames_out").get<int>();
        dropped_ += stats.at("dropped").get<int>();
    }

    /// Its PipeWire sink stalls when it offers a node, so it is spared the hand-over.
    void peer() {
        const Process route(
            words("gst-launch-1.0 -q filesrc location=clip.yuv blocksize=3110400 ! rawvideoparse "
                  "format=i420 width=1920 height=1080 framerate=30/1 ! videoconvert ! edgetv ! "
                  "videoconvert ! video/x-raw,format=I420 ! fakesink sync=true"),
            here_);
        std::this_thread::sleep_for(1s);
        theirs_.push_back(load_of(route, 8s));
    }

    void on_demand() {
        Server server = serve("--on-demand");
        std::this_thread::sleep_for(1s);
        idle_.push_back(load_of(server, 5s));
        // Black frames go out until the input is open, so the time of those that follow is taken off.
        constexpr int frames = 30;
        const Clock::time_point began = Clock::now();
        const std::string pictures =
            output_of(words(fmt::format("timeout 10 {} num-buffers={} ! video/x-raw ! videoscale "
                                        "method=nearest-neighbour ! video/x-raw,width=64,height=36 ! fdsink",
                                        reader, frames)));
        const std::size_t frame = pictures.size() / frames;
        int first = 0;
        while (first < frames && pictures.find_first_not_of("\x10\x80", first * frame) >= (first + 1) * frame)
            ++first;
        waking_.push_back(std::chrono::duration<double>(Clock::now() - began).count() -
                          (frames - 1 - first) / 30.0);
        server.stop();
        wait_for_node(server, false);
    }

    void print() const {
        const auto row = [](const char* name, double value, const char* unit, double target) {
            fmt::print("{:<34}{:8.2f} {:<12} target: under {:<4g} {}\n", name, value, unit, target,
                       value < target ? "met" : "MISSED");
        };
        fmt::print("\nPaced 1080p30 through ascii to PipeWire, medians of {} runs\n", rounds);
        row("gobo", median(ours_), "% of a core", 7);
        fmt::print("{:<34}{:8.2f} % of a core\n", "gstreamer edgetv", median(theirs_));
        fmt::print("{:<34}{:8.2f} ms\n", "latency p50", median(p50_));
        row("latency p99", median(p99_), "ms", 10);
        row(fmt::format("dropped of all {} frames", frames_).c_str(), dropped_, "", 1);
        row("idle on demand", median(idle_), "% of a core", 1);
        row("a new reader's first picture", median(waking_), "s", 1);
    }

private:
    struct Server : Process {
        Server(const Command& command, const Launch& launch) : Process(command, launch) {
            wait_for_node(*this, true);
        }
    };

    Server serve(const std::string& options) const {
        Command command = words("run clip.y4m --loop -e ascii -o pipewire " + options);
        command.insert(command.begin(), gobo_);
        return {command, here_};
    }

    std::string gobo_;
    Launch here_;
    std::vector<double> ours_, theirs_, p50_, p99_, idle_, waking_;
    int frames_ = 0;
    int dropped_ = 0;
};

}  // namespace
}  // namespace gobo::test

int main(int argc, char** argv) try {
    if (argc != 3) gobo::fail("run this through scripts/bench");
    gobo::test::LiveBench bench(argv[1], argv[2]);
    for (int round = 0; round < gobo::test::rounds; ++round) {
        bench.on_air();
        bench.peer();
        bench.on_demand();
    }
    bench.print();
    return 0;
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
}
