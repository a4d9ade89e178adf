#include "preset_watcher.hpp"

#include <utility>

namespace gobo {
namespace {

/// What a look at the file gave: its text, or why it could not be read.
struct Sight {
    std::string text;
    std::string error;

    bool operator==(const Sight&) const = default;
};

Sight look_at(const std::string& path) {
    try {
        return {.text = read_preset_file(path)};
    } catch (const Error& error) {
        return {.error = error.what()};
    }
}

}  // namespace

PresetWatcher::PresetWatcher(std::string path, std::string text, std::size_t tail, Warn warn, Warn inform)
    : path_(std::move(path)),
      tail_(tail),
      warn_(std::move(warn)),
      inform_(std::move(inform)),
      thread_([this, text = std::move(text)](const std::stop_token& stop) { watch(text, stop); }) {}

// Comparing the bytes sees a save by any means, on any file system. A change counts once it has been seen
// twice, since editors empty or remove a file on the way to saving it.
void PresetWatcher::watch(std::string text, const std::stop_token& stop) {
    Sight handled{std::move(text)};
    Sight previous = handled;
    while (!stop.stop_requested()) {
        std::this_thread::sleep_for(std::chrono::milliseconds(100));
        const Sight sight = look_at(path_);
        if (std::exchange(previous, sight) != sight || std::exchange(handled, sight) == sight) continue;
        try {
            if (!sight.error.empty()) throw Error(sight.error);
            Preset preset = parse_preset(sight.text, path_);
            const std::scoped_lock lock(mutex_);
            saved_ = std::move(preset);
        } catch (const std::exception& error) {
            complain(error.what());
        }
    }
}

void PresetWatcher::complain(const std::string& cause) const {
    warn_(cause + "; the last good chain goes on");
}

bool PresetWatcher::apply(Chain& chain) {
    std::unique_lock lock(mutex_);
    std::optional<Preset> preset = std::exchange(saved_, std::nullopt);
    lock.unlock();
    if (!preset) return false;
    const std::vector<EffectRequest> running = chain.requests();
    preset->effects.insert(preset->effects.end(), running.end() - static_cast<std::ptrdiff_t>(tail_),
                           running.end());
    try {
        chain.replace(preset->effects, preset->origins);
    } catch (const std::exception& error) {
        complain(error.what());
        return false;
    }
    inform_("applied " + path_);
    return true;
}

}  // namespace gobo
