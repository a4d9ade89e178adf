#pragma once

#include <atomic>
#include <string>

#include "av.hpp"
#include "clock.hpp"

namespace gobo::media {

/// In lower case, without "://".
std::string scheme_of(const std::string& url);

/// The options with which FFmpeg opens a live URL, as a Dictionary takes them.
std::string stream_options(const std::string& url, bool writing);

/// Tells FFmpeg when to give up on a call. Its own time-outs differ by protocol, and some have none.
class IoTimeout {
public:
    /// Once `stop` is set, a call gets `grace` at most.
    explicit IoTimeout(const StopFlag& stop, Clock::duration grace = {}) : stop_(stop), grace_(grace) {}
    IoTimeout(const IoTimeout&) = delete;
    IoTimeout& operator=(const IoTimeout&) = delete;

    AVIOInterruptCB callback();

    /// Call one of these before each call that may wait. Until then there is no limit; nor is there on
    /// connecting, if the URL asks to listen.
    void connecting(const std::string& url);
    void transferring();
    /// Allows no more waiting.
    void give_up();

    /// The cause of a failure, in words.
    std::string explain(int code) const;

private:
    void allow(std::chrono::seconds limit);
    bool has_run_out() const;

    const StopFlag& stop_;
    Clock::duration grace_;
    // Some protocols ask from threads of their own. A limit of 0 is none.
    std::atomic<Clock::time_point> began_{};
    std::atomic<std::chrono::seconds> limit_{};
};

}  // namespace gobo::media
