#pragma once

#include <memory>

#include "scene.hpp"
#include "source.hpp"

namespace gobo {

// Both sources give RGB frames, 1280x720 at 30 a second unless `options` say otherwise, and have no end
// without a duration or a number of frames. A range holds the frames of a whole run that begin inside
// it; the first of them has pts 0, and info().offset is its time in the whole run.

/// A coast at sunset, in a loop of that length. A frame depends only on its size, its time and the seed.
std::unique_ptr<Source> open_demo(const SourceOptions& options);

/// Opaque black frames, for effects that need no input.
std::unique_ptr<Source> open_blank(const SourceOptions& options);

}  // namespace gobo
