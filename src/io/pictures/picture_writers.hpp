#pragma once

#include <optional>
#include <string>

#include "frame.hpp"

struct WebPAnimEncoder;

namespace gobo::pictures {

/// An indexed PNG, with as few bits a pixel as its palette needs.
std::string encode_png(const Indexed& picture, Size size, std::optional<double> dpi = std::nullopt);

/// Of an RGB frame, with LZW.
std::string encode_tiff(const Frame& frame, std::optional<double> dpi);

/// A WebP file of RGB frames: a still if there is one, and otherwise an animation that loops. It holds the
/// compressed frames in memory.
class WebpWriter {
public:
    /// Throws past what the format allows.
    explicit WebpWriter(Size size);

    /// `quality` is from 0 to 100; with none, the frame is kept exactly. Times rise from 0.
    void add(const Frame& frame, int milliseconds, std::optional<float> quality);
    std::string finish(int milliseconds);

private:
    std::shared_ptr<WebPAnimEncoder> encoder_;
};

}  // namespace gobo::pictures
