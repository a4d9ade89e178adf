#pragma once

#include "skin/lightmap.hpp"
#include "skin/profile.hpp"

namespace gobo::test {

/// A texel that lies on the model.
struct Patch {
    mesh::vec3 position;
    float area;
    /// To the nearest seam, in the model's units.
    float from_seam;
    mesh::vec3 unblurred;
    mesh::vec3 blurred;
};

std::vector<Patch> read_patches(const skin::TexelAtlas& unwrapped, const gl::Texture& unblurred,
                                const gl::Texture& blurred);

struct Errors {
    /// RMS of the worst channel, as shares of the brightest light.
    double away;
    double near;
    /// The worst single texel near a seam.
    double worst_near;
};

/// Against a sum of the profile over the whole surface, for an even sample of the patches. `radius` is how
/// far from a seam counts as near. It and the variances are in the model's units.
Errors compare_with_brute_force(std::span<const Patch> patches, std::span<const skin::Gaussian> profile,
                                float radius);

/// The light after the blur, over that before, in each channel.
mesh::vec3 light_kept(std::span<const Patch> patches);

}  // namespace gobo::test
