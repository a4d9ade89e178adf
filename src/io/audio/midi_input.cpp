#include "midi_input.hpp"

#include <array>
#include <atomic>
#include <iostream>
#include <map>

#include "clock.hpp"
#include "fail.hpp"
#include "midi_api.hpp"
#include "midi_port_watcher.hpp"
#include "text.hpp"

namespace gobo {
namespace {

/// RtMidi tells one port from another by its place in a list, which changes.
class MidiClient {
public:
    MidiClient() try : client_(quiet_api(), "Gobo") {
    } catch (const RtMidiError& error) {
        fail("cannot use MIDI: {}", error.what());
    }

    /// Releases the notes that were held, since their own messages will not come.
    ~MidiClient() {
        error_from([&] {
            client_.closePort();
            for (std::size_t note = 0; note < held_.size(); ++note) {
                if (held_[note])
                    (*receive_)(std::array<std::uint8_t, 3>{0x80, static_cast<std::uint8_t>(note), 0});
            }
        });
    }

    /// Two devices of one kind may have one name, so the second gets a number.
    std::vector<std::string> ports() {
        std::vector<std::string> names;
        std::map<std::string, int> counts;
        for (unsigned i = 0, count = client_.getPortCount(); i < count; ++i) {
            const std::string name = plain_name(client_.getPortName(i), i);
            names.push_back(++counts[name] == 1 ? name : fmt::format("{} #{}", name, counts[name]));
        }
        return names;
    }

    void open(const std::string& name, MidiInput::Receive& receive) try {
        const std::vector<std::string> names = ports();
        client_.ignoreTypes(true, false, true);
        receive_ = &receive;
        client_.setCallback([](double, std::vector<unsigned char>* bytes,
                               void* self) { static_cast<MidiClient*>(self)->pass_on(*bytes); },
                            this);
        client_.openPort(static_cast<unsigned>(std::ranges::find(names, name) - names.begin()), "in");
    } catch (const RtMidiError& error) {
        fail("cannot open the MIDI port {}; close any other program that has it ({})", name, error.what());
    }

private:
    void pass_on(std::span<const std::uint8_t> bytes) {
        if (bytes.size() == 3 && (bytes[0] & 0xe0) == 0x80)
            held_[bytes[1] & 127] = bytes[0] >= 0x90 && bytes[2] > 0;
        (*receive_)(bytes);
    }

    /// RtMidi writes its warnings to std::cerr, which Gobo does not use.
    static RtMidi::Api quiet_api() {
        static std::once_flag once;
        std::call_once(once, [] { std::cerr.rdbuf(nullptr); });
        return midi_api();
    }

    /// On Windows, RtMidi ends a name with its place in the list.
    std::string plain_name(std::string name, unsigned place) {
        const std::string ending = fmt::format(" {}", place);
        if (client_.getCurrentApi() == RtMidi::WINDOWS_MM && name.ends_with(ending))
            name.resize(name.size() - ending.size());
        return name;
    }

    MidiInput::Receive* receive_ = nullptr;
    std::array<std::atomic<bool>, 128> held_{};
    RtMidiIn client_;
};

}  // namespace

std::vector<std::string> list_midi_ports() {
    return MidiClient().ports();
}

MidiInput::MidiInput(std::string wanted, Receive receive, Warn warn, Warn inform)
    : wanted_(std::move(wanted)),
      receive_(std::move(receive)),
      warn_(std::move(warn)),
      inform_(std::move(inform)),
      thread_([this] { run(); }) {}

MidiInput::~MidiInput() {
    stop_ = true;
    thread_.join();
}

std::vector<std::string> MidiInput::ports() const {
    const std::scoped_lock lock(mutex_);
    return ports_;
}

void MidiInput::run() {
    std::optional<MidiClient> lister;
    MidiPortWatcher take_closed;
    std::map<std::string, std::unique_ptr<MidiClient>> open;
    std::string said;
    for (bool is_first = true; !stop_; is_first = false) {
        std::vector<std::string> found;
        std::vector<std::string> closed;
        FirstError error;
        error.attempt([&] {
            if (!lister) lister.emplace();
            if (!take_closed) take_closed = watch_midi_ports(midi_api());
            closed = take_closed();
            found = lister->ports();
        });
        // A server that has stopped lists nothing, and must be joined again.
        if (found.empty()) {
            lister.reset();
            take_closed = nullptr;
        }
        std::erase_if(found, [&](const std::string& name) {
            return lower_case(name).find(lower_case(wanted_)) == std::string::npos;
        });
        std::erase_if(open, [&](const auto& port) {
            const bool is_gone = std::ranges::count(found, port.first) == 0 ||
                                 std::ranges::any_of(closed, [&](const std::string& end) {
                                     return port.first.ends_with(end);
                                 });
            if (is_gone) inform_(fmt::format("the MIDI port {} has gone", port.first));
            return is_gone;
        });
        std::erase_if(found, [&](const std::string& name) {
            error.attempt([&] {
                if (open.contains(name)) return;
                auto client = std::make_unique<MidiClient>();
                client->open(name, receive_);
                open[name] = std::move(client);
                inform_("listening to the MIDI port " + name);
            });
            return !open.contains(name);
        });
        std::string fault = message_of(error.get());
        if (is_first && fault.empty() && found.empty())
            fault = fmt::format("there is no MIDI port{} yet; gobo devices lists them",
                                wanted_.empty() ? "" : " '" + wanted_ + "'");
        if (!fault.empty() && std::exchange(said, fault) != fault) warn_(fault);
        {
            const std::scoped_lock lock(mutex_);
            ports_ = std::move(found);
        }
        sleep_until(Clock::now() + std::chrono::milliseconds(250), stop_);
    }
}

}  // namespace gobo
