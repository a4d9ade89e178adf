#pragma once

#include <map>
#include <mutex>
#include <thread>

#include "chain.hpp"
#include "saved_file.hpp"
#include "stream.hpp"

namespace gobo {

/// Reads and compiles the user's shaders again whenever they are saved, on a thread of its own.
class ShaderWatcher {
public:
    /// `inform` hears of each change that is applied.
    ShaderWatcher(Host& host, Warn warn, Warn inform);

    /// On the render thread, between frames. It learns from the chain what to watch, and says whether the
    /// chain has changed.
    bool apply(Chain& chain);

private:
    struct Saved {
        std::shared_ptr<const EffectType> type;
        std::shared_ptr<const void> compiled;
    };

    void watch(const std::stop_token& stop);
    void look_at(SavedFile<ShaderText>& file);
    void complain(const std::string& cause) const;

    Host& host_;
    Warn warn_;
    Warn inform_;
    std::mutex mutex_;
    std::vector<std::shared_ptr<const ShaderText>> running_;
    std::vector<Saved> saved_;
    std::jthread thread_;
};

}  // namespace gobo
