#include "scattering.hpp"

#include <algorithm>
#include <glm/common.hpp>

namespace gobo::test {
namespace {

using namespace mesh;

std::vector<vec4> texels_of(const gl::Texture& texture) {
    std::vector<vec4> texels(texture.size().width * texture.size().height);
    glBindTexture(GL_TEXTURE_2D, texture.name());
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_FLOAT, texels.data());
    return texels;
}

/// `patches` are in order of height.
vec3 scattered_to(const Patch& here, std::span<const Patch> patches,
                  std::span<const skin::Gaussian> profile) {
    vec3 light{};
    for (const skin::Gaussian& gaussian : profile) {
        const float reach = 4 * std::sqrt(gaussian.variance);
        const auto height = [](const Patch& patch) { return patch.position.y; };
        glm::dvec4 sum{};
        for (auto other = std::ranges::lower_bound(patches, here.position.y - reach, {}, height);
             other != patches.end() && other->position.y <= here.position.y + reach; ++other) {
            if (std::abs(other->position.x - here.position.x) > reach) continue;
            const vec3 apart = other->position - here.position;
            if (dot(apart, apart) > reach * reach) continue;
            sum += vec4(other->unblurred, 1) * other->area *
                   std::exp(-dot(apart, apart) / (2 * gaussian.variance));
        }
        light += gaussian.weight * vec3(sum / sum.w);
    }
    return light;
}

}  // namespace

std::vector<Patch> read_patches(const skin::TexelAtlas& unwrapped, const gl::Texture& unblurred,
                                const gl::Texture& blurred) {
    const Surface& surface = unwrapped.model->surface;
    std::vector<std::pair<vec3, vec3>> seams;
    for (int edge = 0; edge < std::ssize(surface.joins); ++edge) {
        if (surface.joins[edge].cut && surface.joins[edge].edge > edge)
            seams.emplace_back(surface.corner(edge / 3, edge).position,
                               surface.corner(edge / 3, edge + 1).position);
    }
    const std::vector<vec4> before = texels_of(unblurred);
    const std::vector<vec4> after = texels_of(blurred);
    const int side = unwrapped.atlas.size();
    std::vector<Patch> patches;
    for (int i = 0; i < side * side; ++i) {
        const Atlas::Sample sample = unwrapped.atlas.at(i % side, i / side);
        if (sample.triangle < 0 || sample.in_gutter) continue;
        const Surface::Chart& chart = surface.charts[sample.triangle];
        const vec3 at = vertex_at(surface, sample).position;
        float nearest = 1;
        for (const auto& [from, to] : seams) {
            const vec3 miss =
                at -
                mix(from, to, std::clamp(dot(at - from, to - from) / dot(to - from, to - from), 0.0F, 1.0F));
            nearest = std::min(nearest, dot(miss, miss));
        }
        patches.push_back(
            {at, length(cross(chart.along_u, chart.along_v)), std::sqrt(nearest), before[i], after[i]});
    }
    std::ranges::sort(patches, {}, [](const Patch& patch) { return patch.position.y; });
    return patches;
}

Errors compare_with_brute_force(std::span<const Patch> patches, std::span<const skin::Gaussian> profile,
                                float radius) {
    float brightest = 0;
    for (const Patch& patch : patches) brightest = std::max(brightest, patch.unblurred.r);
    std::array<glm::dvec4, 2> squares{};
    double worst = 0;
    for (std::size_t i = 0; i < patches.size(); ++i) {
        const bool near = patches[i].from_seam < radius;
        if (i % (near ? 23 : 199) != 0) continue;
        const vec3 error = abs(patches[i].blurred - scattered_to(patches[i], patches, profile)) / brightest;
        squares[near ? 1 : 0] += vec4(error * error, 1) * patches[i].area;
        if (near) worst = std::max<double>({worst, error.r, error.g, error.b});
    }
    const auto rms = [](glm::dvec4 sums) { return std::sqrt(std::max({sums.r, sums.g, sums.b}) / sums.w); };
    return {rms(squares[0]), rms(squares[1]), worst};
}

vec3 light_kept(std::span<const Patch> patches) {
    glm::dvec3 before{};
    glm::dvec3 after{};
    for (const Patch& patch : patches) {
        before += patch.unblurred * patch.area;
        after += patch.blurred * patch.area;
    }
    return after / before;
}

}  // namespace gobo::test
