#include "run_report.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "text.hpp"

namespace gobo::cli {

std::string stats_json(const RunStats& stats, const std::optional<OscServer::Counts>& osc) {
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
    if (osc) json["osc"] = {{"received", osc->received}, {"dropped", osc->dropped}};
    return json.dump(2) + "\n";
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
