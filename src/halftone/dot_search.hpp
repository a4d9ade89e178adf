#pragma once

#include "pass.hpp"
#include "plane.hpp"

namespace gobo::halftone {

/// Keeps the last frame's dots true to a changing picture, with few flips: one sweep of direct binary search
/// (Analoui and Allebach, 1992; for video, Gotsman, 1993). A dot changes its level, or swaps with a
/// neighbour, only if that lowers the blurred error. The error is measured anew in every frame,
/// so none piles up.
class DotSearch {
public:
    /// `dots` are changed only where `changes` is neither none nor renewed, and each row is then given to the
    /// pass.
    void sweep(const Pass<LevelQuantizer>& pass, Grid<const std::uint8_t> changes, Grid<std::uint8_t> dots);

private:
    Plane<Signal> rows_;
};

/// In one row of a Plane, takes the dots that `changes` marks as released or renewed.
void take_fresh_dots(std::span<const std::uint8_t> fresh, std::uint8_t* changes, std::uint8_t* dots);

}  // namespace gobo::halftone
