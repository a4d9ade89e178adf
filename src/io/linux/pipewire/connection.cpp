#include "connection.hpp"

#include <fcntl.h>

#include <cstdlib>

#include "fail.hpp"
#include "host_library.hpp"

namespace gobo::pipewire {
namespace {

constexpr std::chrono::seconds answer_limit{3};

pw_thread_loop* new_loop() {
    if (!load_host_library("libpipewire-0.3.so.0", "pw_stream_trigger_process"))
        fail("this needs PipeWire 0.3.34 or later; install it");
    static std::once_flag once;
    std::call_once(once, [] {
        pw_init(nullptr, nullptr);
        // Its own messages would repeat Gobo's, twice a second while the daemon is away.
        if (std::getenv("PIPEWIRE_DEBUG") == nullptr) pw_log_set_level(SPA_LOG_LEVEL_NONE);
    });
    return pw_thread_loop_new("gobo-pipewire", nullptr);
}

}  // namespace

Connection::Connection(const Descriptor& socket) : loop_(new_loop()) {
    if (loop_) context_.reset(pw_context_new(pw_thread_loop_get_loop(loop_.get()), nullptr, 0));
    if (!context_) fail("PipeWire is not installed; run: sudo apt install pipewire wireplumber");
    core_.reset(
        socket ? pw_context_connect_fd(context_.get(), fcntl(socket.get(), F_DUPFD_CLOEXEC, 0), nullptr, 0)
               : pw_context_connect(context_.get(), nullptr, 0));
    if (!core_) fail("PipeWire is not running; start it with: systemctl --user start pipewire wireplumber");

    static const pw_core_events events{
        .version = PW_VERSION_CORE_EVENTS,
        .done =
            [](void* data, std::uint32_t id, int sequence) {
                auto& self = *static_cast<Connection*>(data);
                if (id == PW_ID_CORE) self.answered_ = sequence;
                self.wake();
            },
        .error =
            [](void* data, std::uint32_t id, int /*sequence*/, int code, const char* /*message*/) {
                auto& self = *static_cast<Connection*>(data);
                if (id == PW_ID_CORE && (code == -EPIPE || code == -ECONNRESET)) self.lost_ = true;
                self.wake();
            }};
    pw_core_add_listener(core(), &listener_, &events, this);
    if (const int code = pw_thread_loop_start(loop_.get()); code < 0)
        fail("cannot start a thread: {}", errno_text(-code));
}

Connection::~Connection() {
    stop_loop();
}

void Connection::check() const {
    if (lost_) fail("PipeWire has stopped");
}

bool Connection::wait(Clock::duration limit, const std::function<bool()>& ready) {
    const Clock::time_point deadline = Clock::now() + limit;
    for (check(); !ready(); check()) {
        if (Clock::now() >= deadline) return false;
        timespec until{};
        pw_thread_loop_get_time(loop_.get(), &until, std::chrono::nanoseconds(poll_interval).count());
        pw_thread_loop_timed_wait_full(loop_.get(), &until);
    }
    return true;
}

void Connection::sync() {
    const int sequence = pw_core_sync(core(), PW_ID_CORE, 0);
    if (!wait(answer_limit, [&] { return answered_ == sequence; })) {
        fail("PipeWire does not answer; restart it with: systemctl --user restart pipewire wireplumber");
    }
}

}  // namespace gobo::pipewire
