#pragma once

#include <array>
#include <atomic>

#include "owners.hpp"

// Between Gobo and each copy of Gobo Camera, in 32 or 64 bits. Gobo scales and packs for each reader, so that
// the filter only copies.
//
//   feeder      Gobo's. It exists while Gobo feeds the camera, and holds a FeedFormat.
//   signal N    Reader N's event, named "bell". Making it claims the number. Gobo sets it after each frame.
//   slot N      Reader N's memory, named "hatch": a FrameSlot, and then the picture.
//
// Only the user who made them can open them. Even so, neither side trusts a byte: the reader takes no size
// from them, and Gobo checks its own copy of the request.

namespace gobo::vcam {

inline constexpr const wchar_t* camera_name = L"Gobo Camera";
inline constexpr const wchar_t* camera_id_text = L"{B7E3C5A2-4D19-4F6B-9A58-60B0CA3E7A11}";
inline constexpr CLSID camera_id{
    0xb7e3c5a2, 0x4d19, 0x4f6b, {0x9a, 0x58, 0x60, 0xb0, 0xca, 0x3e, 0x7a, 0x11}};

inline constexpr int most_readers = 8;

/// YUV is BT.601 in limited range. RGB is B, G, R bytes, with row 0 at the top and no padding.
enum class Pixels : std::uint32_t { yuy2, nv12, i420, rgb32, rgb24 };
inline constexpr int pixels_count = 5;

constexpr std::uint32_t bits_of(Pixels pixels) {
    return std::array<std::uint32_t, pixels_count>{16, 12, 12, 32, 24}[static_cast<int>(pixels)];
}

inline constexpr std::uint32_t longest_side = 4096;
inline constexpr std::uint32_t most_pixels = 3840 * 2160;

struct FrameRequest {
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    Pixels pixels = Pixels::yuy2;

    bool is_valid() const {
        const auto fits = [](std::uint32_t side) {
            return side >= 2 && side <= longest_side && side % 2 == 0;
        };
        return fits(width) && fits(height) && width * height <= most_pixels &&
               static_cast<std::uint32_t>(pixels) < pixels_count;
    }
    bool is_rgb() const { return pixels == Pixels::rgb32 || pixels == Pixels::rgb24; }
    std::size_t bytes() const { return std::size_t{width} * height * bits_of(pixels) / 8; }

    bool operator==(const FrameRequest&) const = default;
};

/// Gobo's own size, which needs no scaling, and the time of a frame in units of 100 ns.
struct FeedFormat {
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    std::uint32_t interval = 0;
};

struct alignas(64) FrameSlot {
    FrameRequest wanted;
    FrameRequest served;
    /// Odd while Gobo writes.
    std::atomic<std::uint32_t> sequence;

    std::uint8_t* picture() { return reinterpret_cast<std::uint8_t*>(this + 1); }
};

inline constexpr std::size_t slot_size = sizeof(FrameSlot) + std::size_t{4} * most_pixels;

inline FrameSlot& slot_in(const win32::SharedMemory& memory) {
    return *reinterpret_cast<FrameSlot*>(memory.bytes().data());
}

/// A copy that the compiler will not take for the original.
template <class Plain>
Plain snapshot(const Plain& shared) {
    const Plain copy = shared;
    std::atomic_signal_fence(std::memory_order_seq_cst);
    return copy;
}

/// Makes and opens this user's objects. Each result is empty if that fails, or if another user owns the
/// object.
class Channel {
public:
    Channel();

    /// Empty too if there is one already.
    win32::SharedMemory make_feeder() const;
    win32::Handle make_signal(int reader) const;

    win32::SharedMemory make_slot(int reader) const;

    win32::SharedMemory open_feeder() const;
    win32::Handle open_signal(int reader) const;
    win32::SharedMemory open_slot(int reader) const;

private:
    using Name = std::array<wchar_t, 256>;

    Name name(const wchar_t* part, int number) const;
    /// Closes one that is not this user's or, if it `must_be_new`, one that the last call has only opened.
    HANDLE checked_owner(HANDLE object, bool must_be_new = false) const;
    HANDLE make_memory(const Name& name, std::size_t size, bool must_be_new) const;

    win32::Owner<wchar_t*, LocalFree> user_;
    win32::Owner<void*, LocalFree> security_;
};

}  // namespace gobo::vcam
