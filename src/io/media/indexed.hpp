#pragma once

#include <optional>
#include <string>

#include "frame.hpp"

/// Frames that carry a palette, on their way to files that keep it.
namespace gobo::media {

/// Whether the frame has indices for its pixels, as it is now.
bool has_indices(const Frame& frame);

/// A PNG with the frame's palette, and after it an entry for each see-through form of a colour. Nothing
/// if those are more than 256.
std::optional<std::string> indexed_png(const Frame& frame, std::optional<double> dpi);

}  // namespace gobo::media
