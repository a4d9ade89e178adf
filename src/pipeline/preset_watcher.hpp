#pragma once

#include <mutex>
#include <thread>

#include "chain.hpp"
#include "preset.hpp"
#include "stream.hpp"

namespace gobo {

/// Reads a preset again whenever it is saved, on a thread of its own.
class PresetWatcher {
public:
    /// `text` is what the file held when the chain was made. `tail` effects follow the preset's in the
    /// chain, and are left as they are. `inform` hears of each change that is applied.
    PresetWatcher(std::string path, std::string text, std::size_t tail, Host& host, Warn warn, Warn inform);

    /// On the render thread, between frames. Says whether the chain has changed.
    bool apply(Chain& chain);

private:
    void watch(std::string text, const std::stop_token& stop);
    void precompile(const EffectType& type);
    void complain(const std::string& cause);

    std::string path_;
    std::size_t tail_;
    Host& host_;
    Warn warn_;
    Warn inform_;
    std::mutex mutex_;
    std::optional<Preset> saved_;
    /// Why the last save is not running. It is tried again, since a shader or font that it names may be
    /// mended.
    std::string fault_;
    /// Kept until the chain has them, and dropped on the render thread.
    std::vector<std::shared_ptr<const void>> compiled_;
    std::jthread thread_;
};

}  // namespace gobo
