#include <alsa/asoundlib.h>
#include <dlfcn.h>

#include <memory>
#include <mutex>
#include <utility>

#include "fail.hpp"
#include "midi_port_watcher.hpp"

namespace gobo {
namespace {

MidiPortWatcher watch_alsa_ports() {
    snd_seq_t* opened = nullptr;
    if (const int error = snd_seq_open(&opened, "default", SND_SEQ_OPEN_INPUT, SND_SEQ_NONBLOCK); error < 0)
        fail("cannot use MIDI: {}", snd_strerror(error));
    const std::shared_ptr<snd_seq_t> client(opened, [](snd_seq_t* closed) { snd_seq_close(closed); });
    snd_seq_set_client_name(opened, "Gobo");
    const int port = snd_seq_create_simple_port(opened, "announcements",
                                                SND_SEQ_PORT_CAP_WRITE | SND_SEQ_PORT_CAP_NO_EXPORT,
                                                SND_SEQ_PORT_TYPE_APPLICATION);
    snd_seq_connect_from(opened, port, SND_SEQ_CLIENT_SYSTEM, SND_SEQ_PORT_SYSTEM_ANNOUNCE);
    return [client] {
        std::vector<std::string> closed;
        for (snd_seq_event_t* event = nullptr; snd_seq_event_input(client.get(), &event) >= 0;) {
            if (event->type == SND_SEQ_EVENT_PORT_EXIT)
                closed.push_back(fmt::format(" {}:{}", event->data.addr.client, event->data.addr.port));
        }
        return closed;
    };
}

/// RtMidi has loaded JACK's library, if it was built with that. Gobo does not link it.
template <class Function>
Function* jack_function(const char* name) {
    return reinterpret_cast<Function*>(dlsym(RTLD_DEFAULT, name));
}

class JackPortWatcher {
public:
    JackPortWatcher() {
        if (!client_) return;
        jack_function<int(void*, decltype(&note), void*)>("jack_set_port_registration_callback")(
            client_.get(), note, this);
        jack_function<int(void*)>("jack_activate")(client_.get());
    }

    std::vector<std::string> take_closed() {
        const std::scoped_lock lock(mutex_);
        return std::exchange(closed_, {});
    }

private:
    static void note(std::uint32_t id, int is_new, void* watcher) {
        auto& self = *static_cast<JackPortWatcher*>(watcher);
        void* port = jack_function<void*(void*, std::uint32_t)>("jack_port_by_id")(self.client_.get(), id);
        if (is_new != 0 || port == nullptr) return;
        const std::scoped_lock lock(self.mutex_);
        self.closed_.emplace_back(jack_function<const char*(void*)>("jack_port_name")(port));
    }

    static constexpr int no_start_server = 1;

    std::mutex mutex_;
    std::vector<std::string> closed_;
    /// Null while no server runs.
    std::unique_ptr<void, int (*)(void*)> client_{
        jack_function<void*(const char*, int, int*, ...)>("jack_client_open")("Gobo ports", no_start_server,
                                                                              nullptr),
        jack_function<int(void*)>("jack_client_close")};
};

}  // namespace

MidiPortWatcher watch_midi_ports(RtMidi::Api api) {
    if (api == RtMidi::LINUX_ALSA) return watch_alsa_ports();
    return [watcher = std::make_shared<JackPortWatcher>()] { return watcher->take_closed(); };
}

}  // namespace gobo
