#pragma once

#include <optional>
#include <string>
#include <vector>

#include "win32.hpp"

// The shared memory in which Spout 2.007's senders say that they exist. Any program can write to it, so all
// that is read is copied and then checked. Names are UTF-8 here, and in the system's code page there.

namespace gobo::spout {

/// How long every Spout program waits for one of its mutexes, in milliseconds.
inline constexpr DWORD timeout = 67;

/// What a sender says of its texture.
struct SenderInfo {
    std::uint32_t handle = 0;
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    /// A DXGI_FORMAT.
    std::uint32_t format = 0;

    bool operator==(const SenderInfo&) const = default;
};

struct Sender {
    std::string name;
    SenderInfo sender_info;
    /// The path of its program, if it gives one.
    std::string program;
    /// It belongs to this process.
    bool is_own = false;
};

/// Those that are listed and alive.
std::vector<Sender> list_senders();

/// Nothing if it is not alive.
std::optional<Sender> find_sender(const std::string& name);

/// Empty if there is none.
std::string active_sender();

/// Throws unless every Spout program could list and open a sender of this name.
void check_sender_name(const std::string& name);

/// One of Spout's maps, and the mutex that guards it.
class GuardedMap {
public:
    /// With a `size`, it is made if it does not exist.
    explicit GuardedMap(const std::wstring& name, std::size_t least, std::size_t size = 0);

    explicit operator bool() const { return static_cast<bool>(memory_); }
    bool existed() const { return existed_; }

    /// A copy. A mutex that never comes is passed by, since nothing in the copy is trusted.
    std::string read() const;

    win32::MutexLock lock(DWORD milliseconds) const { return {mutex_.get(), milliseconds}; }
    std::span<std::uint8_t> bytes() const { return memory_.bytes(); }

private:
    win32::SharedMemory memory_;
    bool existed_ = true;
    win32::Handle mutex_;
};

/// A place in the list, as the active sender, for as long as this lives.
class Listing {
public:
    /// Takes `wanted` or, if a living sender has that, the first free of `wanted`_1, _2... Removes the names
    /// of senders that have crashed. Throws if the list is full.
    Listing(const std::string& wanted, const SenderInfo& sender_info);
    ~Listing();
    Listing(const Listing&) = delete;
    Listing& operator=(const Listing&) = delete;

    const std::string& name() const { return name_; }
    void publish(const SenderInfo& sender_info) const;

private:
    GuardedMap names_;
    GuardedMap active_;
    std::optional<GuardedMap> own_;
    std::string name_;
};

}  // namespace gobo::spout
