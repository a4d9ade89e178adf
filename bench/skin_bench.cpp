// bench_skin GOBO [HEAD FOLDER]: the whole process, at 720p. docs/performance.md gives the method.

#include "fail.hpp"
#include "figures.hpp"
#include "shapes.hpp"

namespace gobo::test {
namespace {

struct Case {
    std::string name;
    int frames;
    Command params;
    std::vector<std::array<double, 2>> runs;
};

/// Seconds, and megabytes at the peak.
std::array<double, 2> measure(const std::string& gobo, int frames, const Command& params) {
    Command command{gobo, "run",  "--size", "1280x720", "--frames", std::to_string(frames),
                    "-o", "null", "-e",     "skin"};
    command.insert(command.end(), params.begin(), params.end());
    const auto began = std::chrono::steady_clock::now();
    const double megabytes = peak_memory(command)["MB"];
    return {std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count(), megabytes};
}

void run_benchmarks(const std::string& gobo, const std::string& head) {
    const TempDir folder;
    write_file(folder / "small.obj", as_obj(make_shape(Shape::dice, 38)));
    write_file(folder / "large.obj", as_obj(make_shape(Shape::dice, 121)));
    const auto on_head = [&](Command params) {
        if (!head.empty()) {
            params.insert(params.end(),
                          {"mesh=" + head + "/LeePerrySmith.glb", "albedo=" + head + "/Map-COL.jpg",
                           "flip_v=on", "normal=" + head + "/Infinite-Level_02_Tangent_SmoothUV.jpg",
                           "specular=" + head + "/Map-SPEC.jpg"});
        }
        return params;
    };
    std::vector<Case> cases{
        {"start and first frame", 1, on_head({"profile=gaussian"})},
        {"classic, camera moves (20)", 61, on_head({"profile=gaussian", "orbit=30"})},
        {"classic, lamp moves (5)", 21, on_head({"profile=gaussian", "light_orbit=30"})},
        {"the same with seams=off", 21, on_head({"profile=gaussian", "light_orbit=30", "seams=off"})},
        {"skin, lamp moves", 11, on_head({"light_orbit=30"})},
        {"the same with lightmap=512", 21, on_head({"light_orbit=30", "lightmap=512"})},
        {"start, 17,328 triangles of OBJ", 1, {"profile=gaussian", "mesh=" + folder / "small.obj"}},
        {"start, 175,692 triangles of OBJ", 1, {"profile=gaussian", "mesh=" + folder / "large.obj"}}};
    for (int round = 0; round < 3; ++round) {
        for (Case& each : cases) {
            auto [seconds, megabytes] = measure(gobo, each.frames, each.params);
            if (each.frames > 1) seconds -= measure(gobo, 1, each.params)[0];
            each.runs.push_back({seconds, megabytes});
        }
    }
    fmt::print("\nskin on {}, at 720p; medians of three\n", head.empty() ? "the rabbit" : "the head scan");
    for (Case& each : cases) {
        std::ranges::sort(each.runs);
        const auto [seconds, megabytes] = each.runs[1];
        const double figure = each.frames == 1 ? seconds : (each.frames - 1) / seconds;
        fmt::print("{:<34}{:6.2f} {:<16}{:5.0f} MB\n", each.name, figure,
                   each.frames == 1 ? "s" : "frames a second", megabytes);
    }
}

}  // namespace
}  // namespace gobo::test

int main(int argc, char** argv) try {
    if (argc < 2) gobo::fail("run this through scripts/bench");
    gobo::test::run_benchmarks(argv[1], argc > 2 ? argv[2] : "");
    return 0;
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
}
