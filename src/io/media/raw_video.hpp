#pragma once

#include <memory>
#include <optional>
#include <span>

#include "raw_format.hpp"
#include "source.hpp"

// Between frames and the buffers of cameras, screens and other programs.

namespace gobo {

/// The stride as it is or, if it is 0, the least that holds a row.
int stride_of(const RawFormat& format);

/// The bytes that one picture takes. Not for MJPEG.
std::size_t size_of(const RawFormat& format);

/// Makes frames, scaled and mirrored as the options say, that do not depend on the buffer afterwards.
class RawReader {
public:
    RawReader(const RawFormat& format, const SourceOptions& options);
    ~RawReader();

    /// Of the last frame. Before the first, MJPEG is taken to be 4:2:2, as nearly every camera's is.
    const FrameFormat& format() const;

    /// Nothing if the buffer is too short or cannot be decoded.
    std::optional<Frame> operator()(std::span<const std::uint8_t> bytes);

private:
    class State;
    std::unique_ptr<State> state_;
};

/// Writes frames of any format into buffers of one: over black, and letterboxed if their shape differs.
class RawWriter {
public:
    explicit RawWriter(const RawFormat& format);
    ~RawWriter();

    /// `bytes` must hold size_of() the format.
    void operator()(const Frame& frame, std::span<std::uint8_t> bytes);

private:
    class State;
    std::unique_ptr<State> state_;
};

/// Rounded down to what every packing and every reader takes. RawWriter crops to it, and does not scale.
constexpr Size even_size(Size size) {
    return {std::max(2, size.width & ~1), std::max(2, size.height & ~1)};
}

}  // namespace gobo
