#pragma once

#include <windows.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

// Owners of Windows' handles. They throw nothing, so that Gobo Camera can use them inside other programs.

namespace gobo::win32 {

/// `Owner<HICON, DestroyIcon>`.
template <auto release>
struct Release {
    template <class Pointer>
    void operator()(Pointer* pointer) const {
        release(pointer);  // NOLINT(bugprone-multi-level-implicit-pointer-conversion): some take void*.
    }
};

template <class Pointer, auto release>
using Owner = std::unique_ptr<std::remove_pointer_t<Pointer>, Release<release>>;

struct Close {
    void operator()(HANDLE handle) const { CloseHandle(handle); }
};

using Handle = std::unique_ptr<void, Close>;

/// Named memory that other processes may change at any moment.
class SharedMemory {
public:
    SharedMemory() = default;

    /// Takes the handle, which may be null. It is empty unless the memory has at least `least` bytes.
    SharedMemory(HANDLE section, std::size_t least, DWORD access = FILE_MAP_WRITE) : section_(section) {
        if (section != nullptr)
            view_.reset(static_cast<std::uint8_t*>(MapViewOfFile(section, access, 0, 0, 0)));
        MEMORY_BASIC_INFORMATION region{};
        const bool usable = view_ && VirtualQuery(view_.get(), &region, sizeof region) != 0 &&
                            region.State == MEM_COMMIT && region.RegionSize >= least;
        size_ = usable ? region.RegionSize : 0;
        if (!usable) view_.reset();
    }

    explicit operator bool() const { return view_ != nullptr; }

    /// Whole pages.
    std::span<std::uint8_t> bytes() const { return {view_.get(), view_ ? size_ : 0}; }

private:
    struct Unmap {
        void operator()(const std::uint8_t* view) const { UnmapViewOfFile(view); }
    };

    Handle section_;
    std::unique_ptr<std::uint8_t, Unmap> view_;
    std::size_t size_ = 0;
};

/// Holds a mutex of Windows', if it came in time. One whose holder has crashed counts as free.
class MutexLock {
public:
    MutexLock(HANDLE mutex, DWORD milliseconds) {
        const DWORD result = WaitForSingleObject(mutex, milliseconds);
        if (result == WAIT_OBJECT_0 || result == WAIT_ABANDONED) mutex_ = mutex;
    }
    ~MutexLock() {
        if (mutex_ != nullptr) ReleaseMutex(mutex_);
    }
    MutexLock(const MutexLock&) = delete;
    MutexLock& operator=(const MutexLock&) = delete;

    explicit operator bool() const { return mutex_ != nullptr; }

private:
    HANDLE mutex_ = nullptr;
};

}  // namespace gobo::win32
