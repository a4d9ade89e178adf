#pragma once

#include <cstdint>

#include "frame.hpp"
#include "rows.hpp"

namespace gobo {

/// Lets a kernel write planar rows whatever the layout of its output, and carries the input's alpha over.
/// Any but a grey writer needs an output that has no shared chroma.
class RowWriter {
public:
    /// With `translucent`, channel 3 is an alpha that the input's is multiplied by.
    enum Kind { grey, color, translucent };

    static constexpr int channels_of(Kind kind) { return kind == grey ? 1 : kind == color ? 3 : 4; }

    RowWriter(const Frame& input, const Frame& output, Kind kind, Rows<std::uint8_t>& scratch);

    /// Where to write one channel of row `y`, in whole vectors. A grey writer has channel 0 alone.
    std::uint8_t* row(int y, int channel = 0) const {
        return output_.format.is_rgb() ? scratch_[channel] : output_.planes[channel].row(y);
    }

    /// Completes row `y` once its channels are written.
    void finish(int y) const;

private:
    const Frame& input_;
    const Frame& output_;
    Kind kind_;
    Rows<std::uint8_t>& scratch_;
};

inline bool can_write(RowWriter::Kind kind, Layout layout) {
    return kind == RowWriter::grey || layout == Layout::yuv444 || layout == Layout::rgb;
}

inline FrameFormat written_format(RowWriter::Kind kind, FrameFormat input) {
    input.alpha |= kind == RowWriter::translucent;
    return input;
}

}  // namespace gobo
