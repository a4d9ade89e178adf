// What the studio costs, and what a switch of presets drops. scripts/bench gives it footage and an X server.

#include <fmt/core.h>

#include "load.hpp"
#include "studio.hpp"

namespace gobo::test {
namespace {

using namespace std::chrono_literals;

void measure_window(const std::string& gobo, const std::string& clip) {
    const TempDir state;
    const Process studio({"env", "XDG_STATE_HOME=" + state.path().string(), gobo, "studio", clip});
    output_of({"timeout", "60", "xdotool", "search", "--sync", "--onlyvisible", "--name", "^Gobo Studio$",
               "windowfocus", "--sync"});
    // The thumbnails are drawn first.
    std::this_thread::sleep_for(10s);
    fmt::print("{:<34}{:8.2f} % of a core  target: under 30\n", "playing", load_of(studio, 10s));
    output_of({"xdotool", "key", "space"});
    std::this_thread::sleep_for(2s);
    fmt::print("{:<34}{:8.2f} % of a core  target: under 2\n", "paused", load_of(studio, 10s));
}

void measure_switches(const std::string& clip) {
    const TempDir state;
    studio::Launch launch;
    launch.input = clip;
    launch.state_file = state / "studio.json";
    studio::Studio studio(launch, [] {});
    const auto run_for = [&](std::chrono::milliseconds span) {
        for (const auto end = Clock::now() + span; Clock::now() < end; std::this_thread::sleep_for(10ms))
            studio.update();
    };
    run_for(2s);
    const SessionStatus before = studio.status();
    int switches = 0;
    for (int round = 0; round < 5; ++round) {
        for (std::size_t key = 0; key < studio.keys().size(); ++key) {
            if (studio.keys()[key].label.empty()) continue;
            studio.recall(key);
            run_for(1s);
            if (studio.active_key() != key) fail("the preset on key {} did not come up", key + 1);
            ++switches;
        }
    }
    fmt::print("{} switches of preset dropped {} of {} frames  target: none\n", switches,
               studio.status().dropped - before.dropped, studio.status().serial - before.serial);
}

}  // namespace
}  // namespace gobo::test

int main(int argc, char** argv) try {
    if (argc != 3) gobo::fail("run this through scripts/bench");
    fmt::print("\nThe studio, on 720p30 through ascii\n");
    gobo::test::measure_window(argv[1], argv[2]);
    gobo::test::measure_switches(argv[2]);
    return 0;
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
}
