#pragma once

#include "host.hpp"

namespace gobo {

/// Makes the step that changes the size or the layout, for which each host has a library of its own.
using ScalerFactory = Conversion (*)(const FrameFormat& from, const FrameFormat& to);

/// The steps of Host::conversion(): alpha is laid over black, YUV changes its matrix, and the scaler does the
/// rest.
Conversion plan_conversion(const FrameFormat& from, const FrameFormat& to, ScalerFactory make_scaler);

}  // namespace gobo
