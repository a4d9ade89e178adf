#pragma once

#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <map>

#include "chains.hpp"
#include "native_host.hpp"
#include "process.hpp"

namespace gobo::test {

using Figures = std::map<std::string, double>;
using Medians = std::map<std::string, Figures>;

/// Runs `measure` five times, in random order among the other benchmarks, so that a slow spell of the
/// machine falls on Gobo and its peers alike.
inline void add(const std::string& name, const std::function<Figures()>& measure) {
    benchmark::RegisterBenchmark(name.c_str(),
                                 [measure](benchmark::State& state) {
                                     while (state.KeepRunning()) {
                                         for (const auto& [figure, value] : measure())
                                             state.counters[figure] = value;
                                     }
                                 })
        ->Iterations(1)
        ->Repetitions(5);
}

template <class Work>
Figures cpu_time_of(const std::vector<Frame>& frames, int passes, Work work) {
    work(frames.back());
    const std::clock_t began = std::clock();
    for (int pass = 0; pass < passes; ++pass) {
        for (const Frame& frame : frames) work(frame);
    }
    return {{"cpu_ms", 1000.0 * static_cast<double>(std::clock() - began) / CLOCKS_PER_SEC / passes /
                           static_cast<double>(frames.size())}};
}

inline Figures in_process(const EffectRequest& effect, const std::vector<Frame>& frames, int passes = 5) {
    NativeHost host;
    Renderer renderer(make_chain({effect}), {}, host);
    return cpu_time_of(frames, passes,
                       [&](const Frame& frame) { benchmark::DoNotOptimize(renderer.start(frame, {})()); });
}

/// By way of GNU time, because a child's own count starts from its parent's size.
inline Figures peak_memory(Command command) {
    command.insert(command.begin(), {"time", "-f", "%M"});
    return {{"MB", std::stod(run(command).err) * 1024 / 1e6}};
}

inline void versus(Medians& medians, const std::string& ours, const std::string& peer, double target) {
    if (!medians.contains(ours)) return;
    const double time = medians[ours]["cpu_ms"];
    fmt::print("{:<34}{:8.2f}", ours, time);
    if (medians.contains(peer)) {
        const double theirs = medians[peer]["cpu_ms"];
        fmt::print("   {:<34}{:8.2f}{:7.1f}x{:7.3g}x  {}", peer, theirs, theirs / time, target,
                   theirs / time >= target ? "met" : "MISSED");
    }
    fmt::print("\n");
}

}  // namespace gobo::test
