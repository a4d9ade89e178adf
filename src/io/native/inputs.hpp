#pragma once

#include "endpoints.hpp"
#include "source.hpp"

namespace gobo {

/// Finds a device, and opens nothing. A live input leaves the duration, the frame count and the exact rate
/// of `options` to the run.
Input make_input(const Endpoint& input, const SourceOptions& options, bool loop, const Warn& warn);

}  // namespace gobo
