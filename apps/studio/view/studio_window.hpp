#pragma once

#include "launch.hpp"
#include "stream.hpp"

namespace gobo::studio {

/// Opens the studio, and returns when it has been closed or `stop` is set. Call it on the main thread.
void run_studio(const Launch& launch, const StopFlag& stop);

}  // namespace gobo::studio
