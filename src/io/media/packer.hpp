#pragma once

#include <optional>
#include <string>

#include "filter_graph.hpp"
#include "host.hpp"

namespace gobo::media {

/// Turns frames into what an encoder takes, with no copy where they are that already. YUV keeps its
/// matrix and RGB gets BT.709, in limited range; the JPEG formats are BT.601 in full range. A size that
/// the chroma does not divide is padded with the edge pixels.
class Packer {
public:
    /// Unless `alpha`, the picture is laid over black. `matrix` is for a codec that knows only one.
    Packer(const FrameFormat& from, AVPixelFormat pixels, bool alpha, std::optional<Matrix> matrix = {});

    /// A frame without pixels that has the size, format and tags of the rest.
    const AVFrame& model() const { return *model_; }

    /// For --explain.
    std::string describe() const;

    AvFrame operator()(const Frame& frame);

    /// For an encoder that takes RGBA as a Frame.
    Frame convert(const Frame& frame) const { return convert_(frame); }

private:
    Frame padded(const Frame& frame);

    FrameFormat from_;
    FrameFormat to_;
    Conversion convert_;
    FramePool pool_;
    AvFrame model_;
    /// To a depth or byte order that a Frame cannot have.
    std::optional<FilterGraph> repack_;
};

}  // namespace gobo::media
