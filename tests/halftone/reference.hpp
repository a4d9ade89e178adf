#pragma once

#include "pass.hpp"

namespace gobo::test {

/// The specification: the formulas above halftone::Pass, a pixel at a time.
template <class Quantizer>
void scalar_diffusion(const halftone::Pass<Quantizer>& pass, std::span<const halftone::FixedTap> taps,
                      bool serpentine);

/// Textbook diffusion to black and white, in doubles. It follows the choices in `levels`, and gives the
/// furthest that a value was on the wrong side of the threshold, in shades: a near tie may go either way,
/// and would otherwise change all that comes after it.
double worst_choice(halftone::Shades input, halftone::Shades levels,
                    const std::function<std::vector<halftone::Tap>(int shade)>& taps_for, bool serpentine);

}  // namespace gobo::test
