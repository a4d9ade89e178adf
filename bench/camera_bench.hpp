#pragma once

#include "figures.hpp"

namespace gobo::test {

/// From a camera's buffer, through `ascii`, to a virtual camera's: all of that job but the kernel's part.
void add_camera(const std::string& folder, const std::vector<Frame>& frames);
void print_camera(Medians& medians);

}  // namespace gobo::test
