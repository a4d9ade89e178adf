#include "steered_chain.hpp"

namespace gobo::cli {

SteeredChain::SteeredChain(const RunCommand& command, bool text_only, Host& host) : command_(command) {
    Preset preset;
    if (command.preset) {
        const BuiltinPreset* builtin = find_builtin_preset(*command.preset);
        if (builtin == nullptr) preset_text_ = read_preset_file(*command.preset);
        preset = parse_preset(builtin != nullptr ? builtin->text : *preset_text_, *command.preset);
    }
    preset.effects.insert(preset.effects.end(), command.effects.begin(), command.effects.end());
    chain_.emplace(
        preset.effects,
        ChainOptions{.backend = command.backend, .threads = command.source.threads, .text_only = text_only},
        host, preset.origins);
    if (command.save_preset) check_output_path(*command.save_preset, command.overwrite);
}

std::function<bool(Chain&)> SteeredChain::listen(Console& console) {
    if (preset_text_) {
        watcher_.emplace(*command_.preset, *preset_text_, command_.effects.size(), console.warner(),
                         [&console](const std::string& line) { console.say(Verbosity::normal, line); });
    }
    if (command_.osc) osc_.emplace(command_.osc->host, command_.osc->port, console.warner());
    return [this](Chain& chain) {
        const bool reloaded = watcher_ && watcher_->apply(chain);
        return (osc_ && osc_->apply(chain)) || reloaded;
    };
}

std::optional<OscServer::Counts> SteeredChain::osc_counts() {
    return osc_ ? std::optional(osc_->counts()) : std::nullopt;
}

void SteeredChain::save() {
    if (!command_.save_preset) return;
    OutputFile file(*command_.save_preset, command_.overwrite);
    file.write(format_preset(chain_->requests(), *command_.save_preset));
    file.commit();
}

}  // namespace gobo::cli
