#include "run_report.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "text.hpp"

namespace gobo::cli {

std::string stats_json(const RunStats& stats, const ChainReport& chain) {
    nlohmann::ordered_json json{
        {"frames_in", stats.frames_in},
        {"frames_out", stats.frames_out},
        {"dropped", stats.dropped},
        {"repeated", stats.repeated},
        {"reconnects", stats.reconnects},
        {"start", to_seconds(stats.start)},
        {"seconds", stats.seconds},
        {"fps", stats.fps()},
        {"latency_ms", {{"p50", stats.latency.percentile(0.5)}, {"p99", stats.latency.percentile(0.99)}}},
        {"effects", nlohmann::ordered_json::array()}};
    for (const EffectTime& effect : stats.effects) {
        json["effects"].push_back({{"name", printable(effect.name)},
                                   {"backend", backend_name(effect.device)},
                                   {"ms", effect.milliseconds}});
    }
    constexpr std::array memory_names{"none", "fades", "lasts", "unknown"};
    for (std::size_t i = 0; i < chain.memories.size(); ++i)
        json["effects"][i]["memory"] = memory_names.at(static_cast<int>(chain.memories[i]));
    if (chain.hash) json["chain_hash"] = *chain.hash;
    if (!stats.damage.empty()) json["damaged"] = true;
    if (chain.osc) json["osc"] = {{"received", chain.osc->received}, {"dropped", chain.osc->dropped}};
    return json.dump(2) + "\n";
}

void tell_losses(const RunStats& stats, std::span<const Endpoint> outputs, Console& console) {
    for (std::size_t i = 0; i < stats.partial_files.size(); ++i) {
        const std::string& kept = stats.partial_files[i];
        if (!kept.empty() && kept != outputs[i].name) {
            console.say(Verbosity::quiet,
                        fmt::format("'{}' is left as it was; the unfinished render is in '{}'",
                                    outputs[i].name, kept));
        }
    }
    for (std::size_t i = 0; i < stats.dropped_by_sink.size(); ++i) {
        const std::int64_t count = stats.dropped_by_sink[i];
        if (count > 0 && outputs[i].kind == Endpoint::Kind::file) {
            console.say(Verbosity::quiet,
                        fmt::format("{} dropped from '{}', to keep up with the clock",
                                    count == 1 ? "1 frame was" : fmt::format("{} frames were", count),
                                    outputs[i].name));
        }
    }
}

void tell_times(const RunStats& stats, Console& console) {
    console.say(Verbosity::verbose, fmt::format("{} frames in {:.2f} s, {:.0f} fps", stats.frames_out,
                                                stats.seconds, stats.fps()));
    for (const EffectTime& effect : stats.effects) {
        console.say(Verbosity::verbose, fmt::format("{} on {}: {:.3f} ms a frame", effect.name,
                                                    backend_name(effect.device), effect.milliseconds));
    }
}

}  // namespace gobo::cli
