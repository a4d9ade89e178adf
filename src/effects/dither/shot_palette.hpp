#pragma once

#include "frame.hpp"
#include "gobo/halftone.hpp"

namespace gobo {

/// A palette taken from a video. It changes at a cut, and when the picture has outgrown it.
class ShotPalette {
public:
    explicit ShotPalette(int count) : count_(count) {}

    /// Takes the next RGB frame, and says whether the palette has changed.
    bool follow(const Frame& frame);

    const halftone::Palette& colors() const { return colors_; }

private:
    int count_;
    halftone::Palette colors_;
    /// A few pixels of the last frame.
    halftone::Palette probes_;
    /// How well the palette suited the frame that it was taken from.
    std::pair<double, double> first_misfit_;
    bool provisional_ = false;
};

}  // namespace gobo
