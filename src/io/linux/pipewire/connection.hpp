#pragma once

#include <pipewire/pipewire.h>

#include <functional>
#include <memory>
#include <mutex>
#include <string>

#include "clock.hpp"
#include "descriptor.hpp"
#include "owner.hpp"
#include "sharing.hpp"

namespace gobo::pipewire {

/// A connection to the daemon, and the thread on which its callbacks run. They run with the lock held, and
/// every other use of the connection or of anything made from it needs that lock too.
class Connection {
public:
    /// Through `socket` if one is given, as a portal does.
    explicit Connection(const Descriptor& socket = Descriptor());
    ~Connection();
    Connection(const Connection&) = delete;
    Connection& operator=(const Connection&) = delete;

    void lock() { pw_thread_loop_lock(loop_.get()); }
    void unlock() { pw_thread_loop_unlock(loop_.get()); }

    /// No callback runs after this, so the lock is no longer needed. Call it without the lock.
    void stop_loop() { pw_thread_loop_stop(loop_.get()); }

    pw_core* core() const { return core_.get(); }

    /// Throws if the daemon has gone.
    void check() const;

    /// For a callback: has wait() look again.
    void wake() { pw_thread_loop_signal(loop_.get(), false); }

    /// Gives the lock up until `ready`, and says whether that came in time. Throws as check() does.
    bool wait(Clock::duration limit, const std::function<bool()>& ready);

    /// Waits until the daemon has answered all that was sent.
    void sync();

private:
    Owner<pw_thread_loop, pw_thread_loop_destroy> loop_;
    Owner<pw_context, pw_context_destroy> context_;
    spa_hook listener_{};
    Owner<pw_core, pw_core_disconnect> core_;
    int answered_ = -1;
    bool lost_ = false;
};

/// With the lock held.
std::vector<SharedVideo> nodes_of(Connection& connection);

}  // namespace gobo::pipewire
