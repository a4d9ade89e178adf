#pragma once

#include "figures.hpp"

namespace gobo::test {

/// The same pictures as 4:2:0 and as RGBA, which must outlive the benchmarks.
void add_dither(const std::string& gobo, const std::string& folder, const std::vector<Frame>& yuv,
                const std::vector<Frame>& rgba);

void print_dither(Medians& medians);

}  // namespace gobo::test
