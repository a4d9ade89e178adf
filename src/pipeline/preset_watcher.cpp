#include "preset_watcher.hpp"

#include <utility>

#include "saved_file.hpp"

namespace gobo {

PresetWatcher::PresetWatcher(std::string path, std::string text, std::size_t tail, Host& host, Warn warn,
                             Warn inform)
    : path_(std::move(path)),
      tail_(tail),
      host_(host),
      warn_(std::move(warn)),
      inform_(std::move(inform)),
      thread_([this, text = std::move(text)](const std::stop_token& stop) { watch(text, stop); }) {}

void PresetWatcher::watch(std::string text, const std::stop_token& stop) {
    SavedFile<std::string> file(std::move(text), [this] { return read_preset_file(path_); });
    for (std::int64_t look = 0; !stop.stop_requested(); ++look) {
        std::this_thread::sleep_for(look_interval);
        try {
            std::optional<std::string> saved = file.look();
            {
                const std::scoped_lock lock(mutex_);
                if (saved) fault_.clear();
                if (!saved && !fault_.empty() && look % looks_between_tries == 0) saved = file.last();
            }
            if (!saved) continue;
            Preset preset = parse_preset(*saved, path_);
            for (const EffectRequest& effect : preset.effects)
                precompile(*find_effect(builtin_effects(), effect.name));
            const std::scoped_lock lock(mutex_);
            saved_ = std::move(preset);
        } catch (const std::exception& error) {
            complain(error.what());
        }
    }
}

void PresetWatcher::precompile(const EffectType& type) {
    if (!type.precompile) return;
    host_.in_shared_gl([&](gl::Context& context) {
        std::shared_ptr<const void> programs = type.precompile(context);
        const std::scoped_lock lock(mutex_);
        compiled_.push_back(std::move(programs));
    });
}

void PresetWatcher::complain(const std::string& cause) {
    {
        const std::scoped_lock lock(mutex_);
        if (std::exchange(fault_, cause) == cause) return;
    }
    warn_(cause + "; the last good chain goes on");
}

bool PresetWatcher::apply(Chain& chain) {
    std::unique_lock lock(mutex_);
    std::optional<Preset> preset = std::exchange(saved_, std::nullopt);
    if (!preset) return false;
    const auto compiled = std::exchange(compiled_, {});
    lock.unlock();
    const std::vector<EffectRequest> running = chain.requests();
    preset->effects.insert(preset->effects.end(), running.end() - static_cast<std::ptrdiff_t>(tail_),
                           running.end());
    try {
        chain.replace(preset->effects, preset->origins);
    } catch (const std::exception& error) {
        complain(error.what());
        return false;
    }
    lock.lock();
    fault_.clear();
    lock.unlock();
    inform_("applied " + path_);
    return true;
}

}  // namespace gobo
