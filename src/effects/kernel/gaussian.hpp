#pragma once

#include <array>
#include <span>

namespace gobo {

/// Blurs work on luma with this many fractional bits, the most at which a sum of two fits 16 bits.
inline constexpr int blur_bits = 6;

/// A Gaussian cut at 2.5 sigma. A pass is
///
///     centre + Σ mul_q15(before[i] + after[i] − 2·centre, weights[i])    for i from 1 to radius
///
/// which is symmetric, and leaves a flat area exactly as it was however the weights were rounded.
struct Gaussian {
    static constexpr int max_radius = 20;
    static constexpr double max_sigma = max_radius / 2.5;

    explicit Gaussian(double sigma);

    int radius;
    std::array<int, max_radius + 1> weights{};
};

/// The two blurs of a difference of Gaussians.
struct GaussianPair {
    Gaussian narrow;
    Gaussian wide;
};

}  // namespace gobo
