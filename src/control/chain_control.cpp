#include "chain_control.hpp"

#include "output_file.hpp"
#include "pinned.hpp"
#include "preset.hpp"
#include "preset_merge.hpp"

namespace gobo {
namespace {

bool is_all_off(const ChainSpec& chain) {
    return !chain.empty() && std::ranges::none_of(chain, &EffectSpec::enabled);
}

}  // namespace

ChainControl::ChainControl(const std::optional<std::string>& preset, const ChainSpec& effects) {
    if (preset && find_builtin_preset(*preset) == nullptr) {
        preset_path_ = *preset;
        preset_text_ = read_preset_file(preset_path_);
        chain_ = preset_chain_ = parse_preset(preset_text_, preset_path_);
        preset_.emplace(std::vector<std::filesystem::path>{preset_path_}, preset_text_,
                        [this] { return read_preset_file(preset_path_); });
    } else if (preset) {
        chain_ = load_preset(*preset);
    }
    chain_.insert(chain_.end(), effects.begin(), effects.end());
    check_chain_length(chain_.size());
    shaders_.follow(chain_);
}

void ChainControl::listen(const std::string& host, int port, const Warn& warn) {
    osc_.emplace(host, port, *controllers, warn, [this] { wakeup.notify(); });
}

void ChainControl::receive_midi(std::span<const std::uint8_t> bytes) {
    const std::optional<MidiMessage> message = MidiMessage::parse(bytes);
    if (!message) return;
    controllers->receive(*message);
    if (message->kind != MidiMessage::Kind::program) return;
    wanted_look_ = message->number + 1;
    wakeup.notify();
}

void ChainControl::press(char key, Clock::time_point time) {
    if (key == 'T') return controllers->tap(to_seconds(from_clock(Clock::now() - time)));
    wanted_look_ = key - '0';
    wakeup.notify();
}

void ChainControl::keep(ChainSpec chain) {
    const std::scoped_lock lock(mutex_);
    clear_events(chain);
    chain_ = std::move(chain);
}

void ChainControl::switch_look(const std::string& name, const Load& load) {
    const bool is_own = name == "0";
    if (is_own && !own_chain_) return;
    const ChainSpec next = is_own ? *own_chain_ : with_pinned(chain_, load_builtin_preset(name));
    if (!has_same_settings(next, chain_)) load(next, fade);
    own_chain_ = is_own ? std::nullopt : std::optional(own_chain_.value_or(chain_));
    keep(next);
}

void ChainControl::poll(const Load& load, const Warn& warn, const Warn& inform) {
    const auto apply = [&](std::span<const ChainEdit> edits) {
        const ChainSpec next = edited(chain_, edits);
        load(next, 0);
        keep(next);
    };
    keep(chain_);
    if (const int look = wanted_look_.exchange(-1); look >= 0) {
        if (const std::exception_ptr error = error_from([&] { switch_look(std::to_string(look), load); }))
            warn(message_of(error));
    }
    if (osc_)
        osc_->apply(std::bind_front(&ChainControl::chain, this), apply,
                    [&](const std::string& name) { switch_look(name, load); });
    if (Clock::now() < next_watch_) return;
    next_watch_ = Clock::now() + watch_interval;

    const auto use_preset = [&](const std::string& text) {
        // Whoever saves a good file wants to see it.
        if (own_chain_) parse_preset(text, preset_path_);
        switch_look("0", load);
        apply_preset(text, apply);
        inform("applied " + preset_path_);
    };
    const auto use_shader = [&](const edit::Reload& reload) {
        apply(std::array<ChainEdit, 1>{reload});
        inform("applied " + reload.shader->source->path);
        if (preset_) preset_->retry();
    };
    if (preset_)
        preset_->poll(use_preset,
                      [&](const std::string& cause) { warn(cause + "; the last good chain goes on"); });
    shaders_.follow(chain_);
    shaders_.poll(use_shader,
                  [&](const std::string& cause) { warn(cause + "; the last good shader goes on"); });
}

void ChainControl::apply_preset(const std::string& text, const ApplyEdits& apply) {
    ChainSpec saved = parse_preset(text, preset_path_);
    ChainSpec next = merge_preset(preset_chain_, chain_, saved);
    next.insert(next.end(), chain_.begin() + std::ssize(preset_chain_), chain_.end());
    if (is_all_off(saved) || (is_all_off(next) && !is_all_off(chain_)))
        fail("{}: every effect would be off; to show the bare picture, write effect = []", preset_path_);
    if (!has_same_settings(next, chain_)) apply(std::array<ChainEdit, 1>{edit::Replace{std::move(next)}});
    preset_chain_ = std::move(saved);
    const std::scoped_lock lock(mutex_);
    preset_text_ = text;
}

bool ChainControl::has_urgent_change() {
    return (preset_ && preset_->has_save()) || shaders_.has_save() || wanted_look_ >= 0 ||
           (osc_ && osc_->has_switch());
}

void ChainControl::save(const std::string& path, bool overwrite) const {
    const std::scoped_lock lock(mutex_);
    std::error_code missing;
    const bool is_own = std::filesystem::equivalent(path, preset_path_, missing);
    const auto updated = is_own ? update_preset(preset_text_, chain_, path) : std::nullopt;
    // A name that has been taken since it was checked is for commit() to deal with.
    OutputFile file(path, overwrite, OutputFile::Check::at_commit);
    file.write(updated.value_or(format_preset(chain_, path)));
    std::string on_disk;
    error_from([&] { on_disk = read_preset_file(preset_path_); });
    if (is_own && on_disk != preset_text_) file.commit_beside("has edits that were not applied");
    if (is_own && !updated) file.commit_beside("cannot be changed without losing its layout and comments");
    file.commit();
}

}  // namespace gobo
