#include "gaussian.hpp"

#include <algorithm>
#include <cmath>

namespace gobo {

Gaussian::Gaussian(double sigma)
    : radius(std::clamp(static_cast<int>(std::lround(2.5 * sigma)), 1, max_radius)) {
    const auto bell = [sigma](int i) { return std::exp(-i * i / (2 * sigma * sigma)); };
    double total = 1;
    for (int i = 1; i <= radius; ++i) total += 2 * bell(i);
    for (int i = 1; i <= radius; ++i) weights.at(i) = static_cast<int>(std::lround(32768 * bell(i) / total));
}

}  // namespace gobo
