#pragma once

#include <array>
#include <mutex>

#include "settings.hpp"

namespace gobo::plugin {

/// The hotkeys that switch a filter's look. OBS gives none to a filter that it has loaded from a scene
/// collection, so they belong to the filter's source, and their keys are kept in the filter's settings.
class Hotkeys {
public:
    explicit Hotkeys(obs_source_t* filter) : filter_(filter) {}
    ~Hotkeys() { detach(); }

    /// Does nothing until the filter is on a source, or once that is done.
    void attach();
    void detach();
    void save(obs_data_t* settings) const;

private:
    struct Slot {
        obs_source_t* filter = nullptr;
        int number = 0;
        obs_hotkey_id id = OBS_INVALID_HOTKEY_ID;
    };

    static void on_key(void* slot, obs_hotkey_id id, obs_hotkey_t* hotkey, bool is_pressed);

    obs_source_t* filter_;
    mutable std::mutex mutex_;
    std::array<Slot, hotkey_count> slots_;
    bool is_attached_ = false;
};

}  // namespace gobo::plugin
