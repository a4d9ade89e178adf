// Times each effect's OpenGL form at 1080p: by timer queries with the frame already on the GPU, and from
// memory to memory beside its CPU form.

#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include "gl_context.hpp"
#include "gl_host.hpp"
#include "gl_transfer.hpp"
#include "random_frames.hpp"
#include "registry.hpp"
#include "renderer.hpp"

namespace gobo::test {
namespace {

constexpr Size frame_size{1920, 1080};

struct DesktopHost : GlHost {
    bool may_have_gpu() override { return true; }
};

void time_effect(benchmark::State& state, const EffectType& type, Host& host, const Frame& frame) {
    ThreadPool threads(1);
    const std::unique_ptr<Effect> effect = type.make_gl({host, threads});
    Values values;
    // A lamp that moves makes skin do all its work in every frame.
    for (const ParamSpec& spec : type.params)
        values.push_back(spec.parse(spec.name == "light_orbit" ? "30" : spec.initial));
    FrameContext frame_context;
    effect->configure(values);
    effect->render(frame, {}, {});

    // A batch keeps the GPU fed, as a video does. A software renderer's timer queries miss its work.
    const bool hardware = host.gl().is_hardware();
    const int batch = hardware ? 100 : 1;
    while (state.KeepRunningBatch(batch)) {
        gl::Timer timer;
        const auto began = std::chrono::steady_clock::now();
        for (int i = 0; i < batch; ++i) {
            const gl::Timer::Span span(timer);
            frame_context.pts += std::chrono::milliseconds(33);
            effect->render(frame, frame_context, {});
        }
        glFinish();
        const auto time = hardware ? timer.total() : std::chrono::steady_clock::now() - began;
        state.SetIterationTime(std::chrono::duration<double>(time).count());
    }
    gl::check_errors("timing");
}

/// As a live run does it: each frame is waited for before the next begins.
void time_whole_frames(benchmark::State& state, const EffectType& type, Backend backend, Host& host,
                       std::span<const Frame> frames) {
    EffectRequest request{type.name};
    if (type.name == "skin") request.params = {{"light_orbit", "30"}};
    Renderer renderer(make_chain({request}), {.backend = backend, .yuv_out = true}, host);
    FrameContext frame_context;
    frame_context.dt = std::chrono::milliseconds(33);
    std::size_t next = 0;
    const auto render = [&] {
        frame_context.pts += frame_context.dt;
        renderer.start(frames[next++ % frames.size()], frame_context)();
    };
    // The first two frames compile shaders.
    render();
    render();
    while (state.KeepRunning()) render();
}

int run_benchmarks(bool allow_software) {
    DesktopHost host;
    const bool hardware = host.gl().is_hardware();
    fmt::print("{}: {}\n", host.gl().renderer(),
               hardware ? "by timer queries" : "software, by the clock; not measured on a GPU");
    if (!hardware && !allow_software) return 1;

    Dice dice(1);
    // More than a cache holds.
    std::vector<Frame> frames(20);
    for (int shift = 0; Frame & frame : frames)
        frame = random_scene(dice, {.size = frame_size, .layout = Layout::yuv420}, shift++);
    gl::Uploader upload(host.gl());
    const Frame yuv = upload(frames.front());
    const Frame rgb = upload(random_scene(dice, {.size = frame_size}));
    for (const EffectType& type : builtin_effects()) {
        if (!type.make_gl) continue;
        benchmark::RegisterBenchmark((type.name + "/on_gpu").c_str(),
                                     [&](benchmark::State& state) {
                                         time_effect(state, type, host,
                                                     type.make_cpu && !type.precompile ? yuv : rgb);
                                     })
            ->UseManualTime()
            ->Unit(benchmark::kMicrosecond);
        for (const auto& [name, chosen] : {std::pair("/whole_auto", Backend::automatic),
                                           {"/whole_gl", Backend::gl},
                                           {"/whole_cpu", Backend::cpu}}) {
            if (chosen != Backend::automatic && !type.make_cpu) continue;
            benchmark::RegisterBenchmark((type.name + name).c_str(),
                                         [&, backend = chosen](benchmark::State& state) {
                                             time_whole_frames(state, type, backend, host, frames);
                                         })
                ->UseRealTime()
                ->MeasureProcessCPUTime()
                ->Unit(benchmark::kMicrosecond);
        }
    }
    benchmark::RunSpecifiedBenchmarks();
    return 0;
}

}  // namespace
}  // namespace gobo::test

int main(int argc, char** argv) try {
    benchmark::Initialize(&argc, argv);
    return gobo::test::run_benchmarks(argc > 1 && std::string_view(argv[1]) == "--software");
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
}
