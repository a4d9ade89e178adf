#include "steered_chain.hpp"

#include <algorithm>

namespace gobo::cli {

SteeredChain::SteeredChain(const RunCommand& command, std::span<const std::unique_ptr<Sink>> sinks,
                           Host& host)
    : command_(command), host_(host) {
    Preset preset;
    if (command.preset) {
        const BuiltinPreset* builtin = find_builtin_preset(*command.preset);
        if (builtin == nullptr) preset_text_ = read_preset_file(*command.preset);
        preset = parse_preset(builtin != nullptr ? builtin->text : *preset_text_, *command.preset);
    }
    preset.effects.insert(preset.effects.end(), command.effects.begin(), command.effects.end());
    chain_.emplace(
        preset.effects,
        ChainOptions{
            .backend = command.backend,
            .threads = command.source.threads,
            .text_only = !sinks.empty() && std::ranges::all_of(sinks, &Sink::is_text),
            .yuv_out = std::ranges::all_of(sinks, &Sink::prefers_yuv),
            .gpu_ends = {.input = command.spout_interop && command.input.kind == Endpoint::Kind::shared,
                         .output = std::ranges::any_of(
                             sinks, [](const auto& sink) { return sink->needs(false).texture; })}},
        host, preset.origins);
    if (command.save_preset) check_output_path(*command.save_preset, command.overwrite);
}

std::function<bool(Chain&)> SteeredChain::listen(Console& console) {
    const Warn inform = [&console](const std::string& line) { console.say(Verbosity::normal, line); };
    if (preset_text_)
        watcher_.emplace(*command_.preset, *preset_text_, command_.effects.size(), host_, console.warner(),
                         inform);
    shaders_.emplace(host_, console.warner(), inform);
    if (command_.osc) osc_.emplace(command_.osc->host, command_.osc->port, console.warner());
    return [this](Chain& chain) {
        const bool reloaded = watcher_ && watcher_->apply(chain);
        const bool recompiled = shaders_->apply(chain);
        return (osc_ && osc_->apply(chain)) || reloaded || recompiled;
    };
}

std::optional<OscServer::Counts> SteeredChain::osc_counts() {
    return osc_ ? std::optional(osc_->counts()) : std::nullopt;
}

void SteeredChain::save() {
    if (!command_.save_preset) return;
    OutputFile file(*command_.save_preset, command_.overwrite);
    file.write(format_preset(chain_->stages(), *command_.save_preset));
    file.commit();
}

}  // namespace gobo::cli
