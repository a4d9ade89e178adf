#include "chain_control.hpp"

#include "preset.hpp"

namespace gobo {

ChainControl::ChainControl(const std::optional<std::string>& preset, const ChainSpec& effects)
    : tail_(std::ssize(effects)), preset_path_(preset.value_or("")) {
    if (preset && find_builtin_preset(*preset) == nullptr) {
        const std::string text = read_preset_file(*preset);
        chain_ = parse_preset(text, *preset);
        preset_.emplace(text, [this] { return read_preset_file(preset_path_); });
    } else if (preset) {
        chain_ = load_preset(*preset);
    }
    chain_.insert(chain_.end(), effects.begin(), effects.end());
    check_chain_length(chain_.size());
}

void ChainControl::listen(const std::string& host, int port, const Warn& warn) {
    osc_.emplace(host, port, warn, [this] { wakeup.notify(); });
}

void ChainControl::poll(const Load& load, const Warn& warn, const Warn& inform) {
    clear_events(chain_);
    const auto apply = [&](std::span<const ChainEdit> edits) {
        ChainSpec next = edited(chain_, edits);
        load(next);
        clear_events(next);
        chain_ = std::move(next);
    };
    const auto apply_saved = [&](const ChainEdit& change, const std::string& path) {
        apply({&change, 1});
        inform("applied " + path);
    };
    const auto apply_preset = [&](const std::string& text) {
        ChainSpec saved = parse_preset(text, preset_path_);
        saved.insert(saved.end(), chain_.end() - tail_, chain_.end());
        apply_saved(edit::Replace{std::move(saved)}, preset_path_);
    };

    if (osc_) osc_->apply(chain_, apply);
    if (Clock::now() < next_watch_) return;
    next_watch_ = Clock::now() + watch_interval;
    if (preset_)
        preset_->poll(apply_preset,
                      [&](const std::string& cause) { warn(cause + "; the last good chain goes on"); });
    shaders_.poll(
        chain_, [&](const edit::Reload& reload) { apply_saved(reload, reload.shader->source->path); },
        [&](const std::string& cause) { warn(cause + "; the last good shader goes on"); });
}

}  // namespace gobo
