#pragma once

#include "mesh.hpp"
#include "skin_settings.hpp"

namespace gobo::skin {

struct Gaussian {
    /// In mm².
    float variance;
    /// For red, green and blue. Over a profile, each sums to 1.
    mesh::vec3 weight;
};

struct ProfileConstants {
    /// From narrow to wide. None for the classic profile.
    std::vector<Gaussian> gaussians;
    /// Linear; for a mesh that has no colour of its own.
    mesh::vec3 color;
    /// The thickness, in mm, that leaves 1/e of the light that goes straight through.
    mesh::vec3 depth;
};

const ProfileConstants& constants_of(Profile profile);

/// A sum of Gaussians in Horner's form: w₀·L + G₁(w₁·L + G₂(w₂·L + ...)), where each G is the blur from one
/// variance to the next. That needs no buffer for the sum.
struct Cascade {
    /// Blurs that are well under a texel are left out, and one that would step over texels is split.
    Cascade(std::span<const Gaussian> gaussians, float texel_mm);

    struct Level {
        /// Of this blur alone, in mm.
        float sigma;
        /// Of the unblurred light that is added after it.
        mesh::vec3 weight;
        /// The taps to each side, how far apart they are in mm, and d in their weights, exp(−d·i²).
        int taps;
        float spacing;
        float decay;
    };

    /// Of the unblurred light that goes into the first level.
    mesh::vec3 first_weight{};
    /// Widest first.
    std::vector<Level> levels;
};

}  // namespace gobo::skin
