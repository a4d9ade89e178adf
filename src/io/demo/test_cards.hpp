#pragma once

#include "frame.hpp"

// RGB pictures that show how a dither treats tone.

namespace gobo {

/// From black at the left to white at the right.
Frame ramp_card(Size size);

/// The same, through the hues from top to bottom.
Frame hues_card(Size size);

/// Twelve flat patches, of the greys at which error diffusion draws its worst patterns.
Frame greys_card(Size size);

}  // namespace gobo
