#include "profile.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace gobo::skin {

const ProfileConstants& constants_of(Profile profile) {
    // Skin's is d'Eon and Luebke's (GPU Gems 3, chapter 14). Wax and marble are chosen by eye.
    static const std::array<ProfileConstants, 4> profiles{{
        {{{0.0064F, {0.233F, 0.455F, 0.649F}},
          {0.0484F, {0.100F, 0.336F, 0.344F}},
          {0.187F, {0.118F, 0.198F, 0}},
          {0.567F, {0.113F, 0.007F, 0.007F}},
          {1.99F, {0.358F, 0.004F, 0}},
          {7.41F, {0.078F, 0, 0}}},
         {0.72F, 0.43F, 0.33F},
         {4.5F, 1.3F, 0.8F}},
        {{{0.15F, {0.05F, 0.08F, 0.20F}},
          {0.6F, {0.10F, 0.17F, 0.30F}},
          {2.5F, {0.20F, 0.30F, 0.30F}},
          {10, {0.30F, 0.30F, 0.15F}},
          {36, {0.35F, 0.15F, 0.05F}}},
         {0.85F, 0.70F, 0.42F},
         {14, 8, 3}},
        {{{0.04F, {0.15F, 0.18F, 0.22F}},
          {0.3F, {0.20F, 0.22F, 0.26F}},
          {1.6F, {0.30F, 0.32F, 0.32F}},
          {8, {0.35F, 0.28F, 0.20F}}},
         {0.80F, 0.78F, 0.75F},
         {5, 4, 3}},
        {{}, {0.72F, 0.43F, 0.33F}, {4, 2, 1.5F}},
    }};
    return profiles.at(static_cast<int>(profile));
}

Cascade::Cascade(std::span<const Gaussian> gaussians, float texel_mm) {
    const float texel = texel_mm * texel_mm;
    float reached = 0;
    for (const Gaussian& gaussian : gaussians) {
        // Five taps cover a blur that is up to about twice as wide as what is smooth already.
        while (gaussian.variance - reached > 0.15F * texel) {
            const float smooth = std::max(reached, 0.4F * texel);
            const float added =
                gaussian.variance - reached > 6 * smooth ? 3 * smooth : gaussian.variance - reached;
            // Either set of taps has the Gaussian's second and fourth moments. Three leave gaps sooner.
            const float sigma = std::sqrt(added);
            const mesh::vec3 weight = std::exchange(first_weight, {});
            levels.push_back(added <= 2.8F * smooth
                                 ? Level{sigma, weight, 1, std::sqrt(3.0F) * sigma, std::log(4.0F)}
                                 : Level{sigma, weight, 2, 1.36F * sigma, 0.92F});
            reached += added;
        }
        first_weight += gaussian.weight;
    }
    std::ranges::reverse(levels);
}

}  // namespace gobo::skin
