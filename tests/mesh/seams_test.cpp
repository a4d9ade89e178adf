#include <fmt/core.h>
#include <gtest/gtest.h>

#include "files.hpp"
#include "frames.hpp"
#include "rig.hpp"
#include "scattering.hpp"
#include "shapes.hpp"

namespace gobo::test {
namespace {

using namespace skin;
using mesh::vec3;

class Seams : public testing::TestWithParam<Shape> {
protected:
    static constexpr float size_mm = 80;

    void SetUp() override {
        host().gl();
        const TempDir folder;
        write_file(folder / "shape.obj", as_obj(make_shape(GetParam(), 16)));
        unwrapped_ = std::make_shared<TexelAtlas>(
            std::make_shared<Model>(folder / "shape.obj", false, false, host()), 384);
    }

    /// The lamp's slide is a hard shadow, whose edge runs aslant across the seams.
    std::vector<Patch> scatter(const Scattering& scattering, vec3 lamp, vec3 ambient) {
        const Frame shadow = painted({.size = {256, 256}}, [](int x, int y) {
            return (2 * x + y) / 96 % 2 == 0 ? Rgba{255, 255, 255} : Rgba{};
        });
        const gl::Texture slide(shadow.format.size);
        slide.write(shadow.planes[0].data, GL_UNSIGNED_BYTE, 256);
        Lightmap lightmap(host().gl(), unwrapped_);
        lightmap.bake({.direction = normalize(vec3(0.3, 0.35, 1)),
                       .lamp = lamp,
                       .ambient = ambient,
                       .depth = vec3(1),
                       .color = vec3(1),
                       .join_seams = scattering.join_seams},
                      {.slide = &slide});
        return read_patches(*unwrapped_, lightmap.unblurred(), lightmap.blurred(scattering));
    }

    void expect_true_to(Scattering scattering, std::vector<Gaussian> profile, float radius_mm) {
        for (Gaussian& gaussian : profile) gaussian.variance /= size_mm * size_mm;
        const std::vector<Patch> patches = scatter(scattering, vec3(0.8), vec3(0.2));
        const Errors joined = compare_with_brute_force(patches, profile, radius_mm / size_mm);
        scattering.join_seams = false;
        const Errors bare =
            compare_with_brute_force(scatter(scattering, vec3(0.8), vec3(0.2)), profile, radius_mm / size_mm);
        const vec3 kept = light_kept(patches);
        fmt::print(
            "away {:.2f}%, near {:.2f}% (worst {:.1f}%), near with seams=off {:.2f}%, red light kept "
            "{:.2f}%\n",
            100 * joined.away, 100 * joined.near, 100 * joined.worst_near, 100 * bare.near, 100 * kept.r);
        EXPECT_LT(joined.away, 0.02);
        EXPECT_LT(joined.near, 0.03);
        EXPECT_LT(3 * joined.near, bare.near);
        for (int c = 0; c < 3; ++c) EXPECT_NEAR(kept[c], 1, 0.02);
    }

private:
    std::shared_ptr<const TexelAtlas> unwrapped_;
};

TEST_P(Seams, SkinMatchesASumOverTheSurface) {
    expect_true_to({Profile::skin, size_mm, true}, constants_of(Profile::skin).gaussians,
                   2 * std::sqrt(7.41F));
}

// Two passes each way, with enough taps to hold the whole Gaussian, make one of twice the variance.
TEST_P(Seams, TheClassicBlurMatchesASumOverTheSurface) {
    expect_true_to({Profile::gaussian, size_mm, true, 4, 15, 1, 1.5}, {{2 * 1.5 * 1.5, vec3(1)}},
                   2 * std::sqrt(4.5F));
}

TEST_P(Seams, EvenLightStaysEven) {
    for (const Profile profile : {Profile::skin, Profile::wax, Profile::marble, Profile::gaussian}) {
        float worst = 0;
        for (const Patch& patch : scatter({profile, size_mm, true, 4, 3, 2, 4}, vec3(), vec3(0.6)))
            worst = std::max({worst, std::abs(patch.blurred.r - 0.6F), std::abs(patch.blurred.b - 0.6F)});
        EXPECT_LT(worst, 1 / 255.0) << static_cast<int>(profile);
    }
}

std::string name_of(const testing::TestParamInfo<Shape>& test) {
    return std::array{"globe", "dice", "tube"}.at(test.index);
}

INSTANTIATE_TEST_SUITE_P(Shapes, Seams, testing::Values(Shape::globe, Shape::dice, Shape::tube), name_of);

}  // namespace
}  // namespace gobo::test
