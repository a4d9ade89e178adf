#pragma once

#include <functional>

namespace gobo::cli {

/// Has a run's chain saved once: when the run ends, or when a second signal ends the process first.
class PresetSaver {
public:
    explicit PresetSaver(std::function<void()> save);
    ~PresetSaver();
    PresetSaver(const PresetSaver&) = delete;
    PresetSaver& operator=(const PresetSaver&) = delete;

    /// From any thread. It does nothing unless one is alive and has not saved yet.
    static void save();
};

}  // namespace gobo::cli
