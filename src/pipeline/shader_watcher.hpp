#pragma once

#include <map>
#include <mutex>
#include <thread>

#include "chain.hpp"
#include "clock.hpp"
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
        /// Why the chain has refused it. It is tried again, since a picture that it imports may yet come.
        std::string fault;
        Clock::time_point next_try;
    };

    void watch(const std::stop_token& stop);
    void look_at(SavedFile<ShaderText>& file);
    bool attempt(Saved& shader, Chain& chain) const;
    void complain(const std::string& cause) const;

    Host& host_;
    Warn warn_;
    Warn inform_;
    std::mutex mutex_;
    std::vector<std::shared_ptr<const ShaderText>> running_;
    std::vector<Saved> saved_;
    /// The render thread's own: the newest save of each file that is not running yet.
    std::map<std::string, Saved> waiting_;
    std::jthread thread_;
};

}  // namespace gobo
