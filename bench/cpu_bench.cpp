// Gobo beside its peers. scripts/bench prepares the footage, and docs/performance.md gives the method.

#include <benchmark/benchmark.h>
#include <caca.h>
#include <fmt/core.h>

#include <set>
#include <sstream>

#include "camera_bench.hpp"
#include "dither_bench.hpp"
#include "kernel/simd_target.hpp"
#include "media.hpp"
#include "pty.hpp"

namespace gobo::test {
namespace {

constexpr int clip_frames = 300;
constexpr int look_frames = 150;
constexpr int chafa_frames = 30;
constexpr Size terminal{200, 100};

/// A look at 1080p beside the FFmpeg filter that is most like it, and how many times as fast it should be.
struct Rivals {
    std::string look;
    std::string filter;
    double target;

    std::string ours() const { return look + " whole"; }
    std::string theirs() const {
        return "ffmpeg " + filter.substr(0, filter.starts_with("lutrgb") ? 6 : filter.size());
    }
};

const std::vector<Rivals>& all_rivals() {
    const std::string lutrgb = "lutrgb=r=1.3*val:g=1.3*val:b=1.3*val";
    static const std::vector<Rivals> all{{"adjust contrast=1.3 saturation=1.2", lutrgb, 3},
                                         {"adjust gamma=1.3", lutrgb, 3},
                                         {"lut file=grade.cube", "lut3d=grade.cube", 1},
                                         {"invert", "negate", 1},
                                         {"pixelate", "pixelize", 1},
                                         {"gameboy", "pixelize", 1},
                                         {"gameboy autolight=0", "pixelize", 1},
                                         {"litebrite", "pixelize", 1},
                                         {"litebrite autolight=0", "pixelize", 1},
                                         {"mirror", "frei0r=distort0r", 1},
                                         {"ripple", "frei0r=distort0r", 1},
                                         {"lens", "frei0r=distort0r", 1},
                                         {"toon", "frei0r=cartoon", 2}};
    return all;
}

/// Far more frames than fit in cache, as a video is.
std::vector<Frame> load_frames(const std::string& clip) {
    const StopFlag never = false;
    const auto source = open_media(clip, {.frames = 60}, never, [](const std::string&) {});
    std::vector<Frame> frames;
    while (const auto item = source->read()) frames.push_back(std::get<Frame>(*item));
    return frames;
}

/// libcaca's defaults, choosing glyphs and colours from RGBA that is ready for it, and drawing nothing.
Figures libcaca(const std::vector<Frame>& rgba) {
    const std::unique_ptr<caca_canvas_t, decltype(&caca_free_canvas)> canvas(caca_create_canvas(240, 135),
                                                                             caca_free_canvas);
    const std::unique_ptr<caca_dither_t, decltype(&caca_free_dither)> dither(
        caca_create_dither(32, 1920, 1080, static_cast<int>(rgba[0].planes[0].stride), 0xff, 0xff00, 0xff0000,
                           0),
        caca_free_dither);
    return cpu_time_of(rgba, 1, [&](const Frame& frame) {
        caca_dither_bitmap(canvas.get(), 0, 0, 240, 135, dither.get(), frame.planes[0].data);
    });
}

Figures whole_process(const Command& command, int frames, const Launch& launch = {}) {
    const auto began = std::chrono::steady_clock::now();
    const Outcome outcome = run(command, launch);
    if (outcome.status != 0) fail("{} failed: {}", command[0], outcome.err);
    return {
        {"cpu_ms", 1000 * outcome.cpu_seconds / frames},
        {"fps", frames / std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count()}};
}

Figures into_pty(const Command& command, int frames) {
    const Pty pty(terminal);
    Figures figures;
    const std::size_t bytes =
        pty.capture([&] { figures = whole_process(command, frames, {.out = pty.fd()}); }).size();
    figures["kB"] = static_cast<double>(bytes) / frames / 1000;
    return figures;
}

class Table final : public benchmark::BenchmarkReporter {
public:
    bool ReportContext(const Context& context) override {
        fmt::print("{} cores, {}. Medians of five runs at 1080p; this takes a few minutes.\n\n",
                   context.cpu_info.num_cpus, simd_target());
        return true;
    }

    void ReportRuns(const std::vector<Run>& runs) override {
        for (const Run& run : runs) {
            if (run.aggregate_name != "median") continue;
            for (const auto& [figure, value] : run.counters)
                medians_[run.run_name.function_name][figure] = value;
        }
    }

    void Finalize() override {
        fmt::print("{:<34}{:>8}   {:<34}{:>8}{:>8}{:>8}\n", "CPU ms a frame", "Gobo", "Peer", "ms", "Ratio",
                   "Target");
        versus(medians_, "ascii in process", "libcaca 240x135", 10);
        versus(medians_, "ascii by tone in process", "libcaca 240x135", 14);
        versus(medians_, "ascii whole process", "ffmpeg sobel=planes=1", 2.5);
        versus(medians_, "sobel whole process", "ffmpeg sobel=planes=1", 3);
        versus(medians_, "edges whole process", "ffmpeg edgedetect", 10);
        for (const Rivals& rivals : all_rivals())
            versus(medians_, rivals.ours(), rivals.theirs(), rivals.target);
        for (const char* name :
             {"ascii cell=6 whole", "ascii cell=7 whole", "ascii cell=9 whole", "ascii cell=12 whole"})
            versus(medians_, name, "ascii whole process", 1 / 1.5);
        versus(medians_, "dither palette=pico-8 whole", "dither whole", 1 / 3.0);
        for (const char* name :
             {"sobel in process", "edges in process", "autolight in process", "ascii sextants in process",
              "ascii in process from rgba", "no effect whole process"}) {
            if (medians_.contains(name)) fmt::print("{:<34}{:8.2f}\n", name, medians_[name]["cpu_ms"]);
        }
        print_camera(medians_);
        print_dither(medians_);
        print_looks();
        fmt::print("\n200x100 cells into a drained pty (target: 800 frames a second)\n");
        for (const char* name : {"term", "chafa"}) {
            Figures& row = medians_[name];
            if (!row.empty())
                fmt::print("{:<8}{:6.0f} frames a second{:8.2f} CPU ms a frame{:8.1f} kB a frame\n", name,
                           row["fps"], row["cpu_ms"], row["kB"]);
        }
        fmt::print(
            "\nPeak memory, H.264 through ascii to null (target: under 200 MB, and the same for both)\n");
        for (const char* name : {"memory 300 frames", "memory 3000 frames"}) {
            if (medians_.contains(name)) fmt::print("{:<20}{:6.1f} MB\n", name, medians_[name]["MB"]);
        }
    }

private:
    void print_looks() {
        fmt::print("\nShaders at 720p, whole process (target: 30 frames a second on software OpenGL)\n");
        for (auto& [name, row] : medians_) {
            if (!name.starts_with("look ")) continue;
            fmt::print("{:<34}{:6.0f} frames a second{:8.2f} CPU ms a frame\n", name.substr(5), row["fps"],
                       row["cpu_ms"]);
        }
    }

    Medians medians_;
};

void run_benchmarks(const std::string& gobo, const std::string& folder) {
    const std::string clip = folder + "/clip.y4m";
    const std::vector<Frame> frames = load_frames(clip);
    std::vector<Frame> rgba;
    std::ranges::transform(frames, std::back_inserter(rgba),
                           make_conversion(frames[0].format, {.size = frames[0].format.size}));

    add("libcaca 240x135", [&] { return libcaca(rgba); });
    add("ascii in process from rgba", [&] { return in_process({"ascii"}, rgba); });
    add("ascii by tone in process", [&] {
        return in_process({"ascii", {{"match", "tone"}, {"autolight", "0"}, {"fill", "0"}}}, frames);
    });
    add("ascii sextants in process",
        [&] { return in_process({"ascii", {{"charset", "sextants"}}}, frames); });
    add("autolight in process", [&] { return in_process({"autolight"}, frames); });
    add("no effect whole process",
        [&] { return whole_process({gobo, "run", clip, "-o", "null"}, clip_frames); });
    for (const std::string effect : {"ascii", "sobel", "edges"}) {
        add(effect + " in process", [&, effect] { return in_process({effect}, frames); });
        add(effect + " whole process", [&, effect] {
            return whole_process({gobo, "run", clip, "-e", effect, "-o", "null"}, clip_frames);
        });
    }
    for (const std::string filter : {"sobel=planes=1", "edgedetect"}) {
        add("ffmpeg " + filter, [&, filter] {
            return whole_process({"ffmpeg", "-v", "error", "-i", clip, "-vf", filter, "-f", "null", "-"},
                                 clip_frames);
        });
    }

    const auto add_whole = [&](const std::string& effect) {
        add(effect + " whole", [&, effect] {
            Command command{gobo, "run", clip, "-o", "null", "-e"};
            std::istringstream words(effect);
            for (std::string word; words >> word;) command.push_back(word);
            return whole_process(command, clip_frames, {.folder = folder});
        });
    };
    for (const char* effect :
         {"ascii cell=6", "ascii cell=7", "ascii cell=9", "ascii cell=12", "dither", "dither palette=pico-8"})
        add_whole(effect);
    std::set<std::string> filters;
    for (const Rivals& rivals : all_rivals()) {
        add_whole(rivals.look);
        if (!filters.insert(rivals.filter).second) continue;
        add(rivals.theirs(), [&] {
            return whole_process({"ffmpeg", "-v", "error", "-i", clip, "-vf",
                                  rivals.filter + ",format=yuv420p", "-f", "null", "-"},
                                 clip_frames, {.folder = folder});
        });
    }

    add_camera(folder, frames);
    add_dither(gobo, folder, frames, rgba);

    const std::string small = folder + "/small.y4m";
    for (const EffectType& type : builtin_effects()) {
        if (!type.precompile || type.make_cpu) continue;
        add("look " + type.name,
            [&] { return whole_process({gobo, "run", small, "-e", type.name, "-o", "null"}, look_frames); });
    }

    // Both stretch the picture over the whole terminal; at its own shape it would fill only 56 rows.
    add("term", [&] {
        return into_pty({gobo, "run", clip, "--size", "1600x1600", "-e", "ascii", "-o", "term",
                         "--term-colors", "true", "--unpaced"},
                        clip_frames);
    });
    Command chafa{"chafa",     "--size=200x100", "--stretch",    "--format=symbols", "--symbols=ascii",
                  "--fg-only", "--colors=full",  "--duration=0", "--clear"};
    for (int i = 1; i <= chafa_frames; ++i) chafa.push_back(fmt::format("{}/still{:02}.tiff", folder, i));
    add("chafa", [&] { return into_pty(chafa, chafa_frames); });

    add("memory 300 frames",
        [&] { return peak_memory({gobo, "run", folder + "/short.mp4", "-e", "ascii", "-o", "null"}); });
    add("memory 3000 frames",
        [&] { return peak_memory({gobo, "run", folder + "/long.mp4", "-e", "ascii", "-o", "null"}); });

    Table table;
    benchmark::RunSpecifiedBenchmarks(&table);
}

}  // namespace
}  // namespace gobo::test

int main(int argc, char** argv) try {
    std::string interleave = "--benchmark_enable_random_interleaving";
    std::vector<char*> arguments(argv, argv + argc);
    arguments.push_back(interleave.data());
    int count = argc + 1;
    benchmark::Initialize(&count, arguments.data());
    if (count != 3) gobo::fail("run this through scripts/bench");
    gobo::test::run_benchmarks(arguments[1], arguments[2]);
    return 0;
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
}
