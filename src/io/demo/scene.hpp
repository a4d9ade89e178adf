#pragma once

#include <cstdint>

#include "frame.hpp"

namespace gobo::demo {

/// After this, the scene repeats.
inline constexpr std::chrono::seconds length{10};

/// Fills an RGB frame with the part of the scene that is the same at all times.
void paint_backdrop(const Frame& frame, std::uint64_t seed);

/// Adds what moves, and what stands in front of that, to a copy of the backdrop.
void paint_foreground(const Frame& frame, std::uint64_t seed, Ticks time);

}  // namespace gobo::demo
