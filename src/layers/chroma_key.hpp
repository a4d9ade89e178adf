#pragma once

#include "resampler.hpp"

namespace gobo {

/// A green screen's mask. It selects a wedge of hues about the key's, so that the screen's folds and shadows
/// go too. A key with no hue, such as white, selects by distance.
class ChromaKey {
public:
    void select(const Frame& frame, Rgba key, double tolerance, PlaneView mask);

    /// Takes the key's hue out of every pixel that `mask` does not wholly select.
    Frame remove_spill(const Frame& frame, Rgba key, double amount, PlaneView mask);

private:
    Resampler to_full_chroma_;
    BytePlane chroma_mask_;
    FramePool frames_;
};

}  // namespace gobo
