#include <fmt/format.h>
#include <gmock/gmock.h>

#include "random_frames.hpp"
#include "rig.hpp"
#include "shapes.hpp"
#include "skin/profile.hpp"

namespace gobo::test {
namespace {

using namespace std::chrono_literals;

constexpr Rgba blue{0, 0, 200};
constexpr FrameFormat format{.size = {96, 64}};

Rig rig_of(Params params) {
    params.insert(params.begin(), {"lightmap", "128"});
    return Rig({"skin", params});
}

Frame render(Rig& rig, const FrameContext& frame_context = {}, const Frame& input = flat(format, blue)) {
    return rig.renderer.start(input, frame_context)();
}

Frame render(const Params& params, const Frame& input = flat(format, blue)) {
    Rig rig = rig_of(params);
    return render(rig, {}, input);
}

class Skin : public testing::Test {
protected:
    Skin() { write_file(folder / "ball.obj", as_obj(make_shape(Shape::dice, 8))); }

    /// A ball that is lit from the camera.
    Params ball(Params more) const {
        more.insert(more.begin(), {{"mesh", folder / "ball.obj"},
                                   {"yaw", "0"},
                                   {"pitch", "0"},
                                   {"light_yaw", "0"},
                                   {"light_pitch", "0"},
                                   {"shine", "0"}});
        return more;
    }

    TempDir folder;
};

TEST_F(Skin, TheModelIsFramedWithSmoothEdgesOverTheVideoOrOverNothing) {
    const Frame over = render(ball({}));
    EXPECT_EQ(color_at(over, 2, 2), blue);
    EXPECT_GT(color_at(over, 48, 32).r, 180);
    const Frame alone = render(ball({{"input", "none"}, {"background", "00000000"}}));
    double area = 0;
    int soft = 0;
    for (int i = 0; i < 96 * 64; ++i) {
        const int alpha = color_at(alone, i % 96, i / 96).a;
        area += alpha / 255.0;
        soft += alpha > 0 && alpha < 255 ? 1 : 0;
    }
    EXPECT_NEAR(2 * std::sqrt(area / 3.1416), 61, 2);
    EXPECT_GT(soft, 80);
}

TEST_F(Skin, TheVideoCanBeTheAlbedoOrAnUprightSlide) {
    const Frame halves = painted(format, [](int x, int y) {
        return y < 32 ? Rgba{255, 0, 0} : (x < 48 ? Rgba{0, 255, 0} : Rgba{0, 0, 255});
    });
    const Frame lit = render(ball({{"input", "light"}, {"profile", "marble"}}), halves);
    EXPECT_GT(color_at(lit, 48, 20).r, 2 * color_at(lit, 48, 20).g);
    EXPECT_GT(color_at(lit, 38, 42).g, 2 * color_at(lit, 38, 42).b);
    EXPECT_GT(color_at(lit, 58, 42).b, 2 * color_at(lit, 58, 42).g);
    Rig rig = rig_of(ball({{"input", "albedo"}}));
    EXPECT_EQ(color_at(render(rig), 48, 32).r, 0);
    EXPECT_EQ(color_at(render(rig, {}, flat(format, {200, 0, 0})), 48, 32).b, 0);
}

TEST_F(Skin, ItCastsShadowsAndThinPartsGlow) {
    mesh::Mesh pair = make_shape(Shape::dice, 6);
    const auto first = static_cast<std::uint32_t>(pair.vertices.size());
    for (mesh::Vertex& vertex : pair.vertices) vertex.uv.x *= 0.8F;
    for (const int i : {0, 1, 2})
        pair.vertices.push_back({{0.7, i == 1 ? 0.5 : -0.5, i == 2 ? 0.7 : 0}, {}, {0.85 + i / 20.0, i % 2}});
    pair.triangles.push_back({first, first + 1, first + 2});
    write_file(folder / "pair.obj", as_obj(pair));
    const Params side = ball({{"mesh", folder / "pair.obj"},
                              {"light_yaw", "90"},
                              {"translucency", "0"},
                              {"input", "none"},
                              {"fill", "0"}});
    Params moved = side;
    moved.emplace_back("light_yaw", "55");
    EXPECT_LT(2 * color_at(render(side), 56, 38).r, color_at(render(moved), 56, 38).r);

    const auto from_behind = [&](const char* size) {
        return color_at(render(ball({{"light_yaw", "180"}, {"size", size}})), 48, 32);
    };
    EXPECT_GT(from_behind("6").r, from_behind("600").r + 40);
    EXPECT_GT(from_behind("6").r, 2 * from_behind("6").b);
}

TEST_F(Skin, IslandsThatTouchDoNotBleed) {
    // A lit square, and beside it in the UVs a far one that faces away.
    write_file(folder / "a.obj",
               "v 0 0 1\nv 1 0 1\nv 1 1 1\nv 0 1 1\nv 0 0 0\nv 0 1 0\nv 0.1 0 0\nv 0.1 1 0\n"
               "vt 0 0\nvt 0.5 0\nvt 0.5 1\nvt 0 1\nvt 1 0\nvt 1 1\nf 1/1 2/2 3/3 4/4\nf 7/2 5/5 6/6 8/3\n");
    const Params close = ball({{"mesh", folder / "a.obj"},
                               {"lightmap", "64"},
                               {"input", "none"},
                               {"background", "00000000"},
                               {"size", "5000"}});
    const Frame picture = render(close, flat({.size = {400, 400}}, blue));
    int edge = 399;
    while (color_at(picture, edge, 200).a < 255) --edge;
    EXPECT_LE(color_distance(color_at(picture, edge, 200), color_at(picture, 200, 200)), 1);
}

TEST_F(Skin, TheLightmapIsMadeAgainOnlyWhenItMustBe) {
    Rig rig = rig_of(ball({{"orbit", "40"}}));
    const auto samples_at = [&](Ticks time) {
        const gl::Handle query(gl::generate(glGenQueries), [](GLuint name) { glDeleteQueries(1, &name); });
        glBeginQuery(GL_SAMPLES_PASSED, query.get());
        render(rig, {.pts = time});
        glEndQuery(GL_SAMPLES_PASSED);
        GLuint samples = 0;
        glGetQueryObjectuiv(query.get(), GL_QUERY_RESULT, &samples);
        return samples;
    };
    const GLuint whole = samples_at(0s);
    const GLuint camera_only = samples_at(1s);
    EXPECT_GT(whole, camera_only + 2 * 128 * 128);
    set(rig.renderer, 0, "exposure", "1");
    EXPECT_EQ(samples_at(1s), camera_only);
    set(rig.renderer, 0, "light_pitch", "1");
    EXPECT_GT(samples_at(1s), camera_only + 2 * 128 * 128);
}

TEST_F(Skin, AfterAnyChangeItDrawsWhatAFreshOneWould) {
    Dice dice(1);
    const std::vector<ParamSpec>& specs = find_effect("skin")->params;
    Params params = ball({{"size", "60"}});
    Rig rig = rig_of(params);
    for (const ParamSpec& spec : specs) {
        if (spec.type == ParamType::file || spec.name == "view") continue;
        std::string value = fmt::format("{}", std::ceil(std::lerp(spec.min, spec.max, 0.03)));
        if (spec.type == ParamType::boolean) value = spec.initial == "true" ? "off" : "on";
        if (spec.type == ParamType::choice) value = spec.choices[spec.name == "profile" ? 3 : 1];
        if (spec.type == ParamType::color) value = "80c0ff";
        if (spec.type == ParamType::point) value = "0.4,0.6";
        const Frame input =
            random_scene(dice, random_format(dice, {dice.between(1, 40), dice.between(1, 40)}));
        render(rig, {}, input);
        params.emplace_back(spec.name, value);
        set(rig.renderer, 0, spec.name, value);
        ASSERT_LE(max_difference(render(rig, {}, input), render(params, input)), 1) << spec.name;
    }
    EXPECT_THROW(set(rig.renderer, 0, "mesh", "missing.glb"), Error);
    EXPECT_LE(max_difference(render(rig), render(params)), 1);
}

TEST_F(Skin, TheLampAndTheCameraOrbitAndFollowThePointer) {
    Rig orbiting = rig_of({{"orbit", "30"}, {"light_orbit", "-10"}});
    EXPECT_EQ(max_difference(render(orbiting, {.pts = 2s}), render({{"yaw", "40"}, {"light_yaw", "-85"}})),
              0);
    Rig rig = rig_of({{"yaw", "0"}});
    const Frame pointed = render({{"yaw", "0"}, {"light_yaw", "75"}, {"light_pitch", "0"}});
    EXPECT_EQ(max_difference(render(rig, {.pointer = Pointer{0.75, 0.5}}), pointed), 0);
    render(rig, {.pointer = Pointer{0.75, 0.5, true}});
    EXPECT_EQ(max_difference(render(rig, {.pointer = Pointer{0.25, 0.5, true}}),
                             render({{"yaw", "135"}, {"light_yaw", "75"}, {"light_pitch", "0"}})),
              0);
}

TEST_F(Skin, EachViewShowsItsStep) {
    const Frame square = flat({.size = {128, 128}}, blue);
    const auto view = [&](const char* name, Params more = {}) {
        more.insert(more.begin(), {{"view", name}, {"size", "40"}});
        return render(ball(more), square);
    };
    // The middle of the island that faces the lamp.
    EXPECT_LE(color_distance(color_at(view("position"), 106, 32), {127, 126, 255}), 4);
    EXPECT_LE(color_distance(
                  color_at(view("baked", {{"light", "000"}, {"fill", "0"}, {"ambient", "808080"}}), 106, 32),
                  {128, 128, 128}),
              1);
    EXPECT_EQ(max_difference(view("lightmap", {{"profile", "gaussian"}}),
                             view("blurred", {{"profile", "gaussian"}, {"passes", "0"}})),
              0);
    EXPECT_GT(max_difference(view("lightmap"), view("blurred")), 5);
    EXPECT_GT(max_difference(view("seams"), view("result")), 100);
    const Frame four = view("passes");
    const Frame last =
        render(ball({{"profile", "gaussian"}, {"size", "40"}}), flat({.size = {64, 64}}, blue));
    for (int x = 8; x < 56; ++x)
        EXPECT_LE(color_distance(color_at(four, 64 + x, 96), color_at(last, x, 32)), 2);
    EXPECT_NE(color_at(four, 4, 32), color_at(four, 68, 96));
}

TEST(Cascade, KeepsEachProfilesLightAndItsVariance) {
    for (const auto profile : {skin::Profile::skin, skin::Profile::wax, skin::Profile::marble}) {
        const std::vector<skin::Gaussian>& gaussians = constants_of(profile).gaussians;
        for (const float texel : {0.01F, 0.3F, 1.0F}) {
            const skin::Cascade cascade(gaussians, texel);
            mesh::vec3 weight = cascade.first_weight;
            float spread = 0;
            for (const auto& level : cascade.levels) {
                spread += weight.r * level.sigma * level.sigma;
                weight += level.weight;
            }
            for (const skin::Gaussian& gaussian : gaussians) spread -= gaussian.weight.r * gaussian.variance;
            EXPECT_LT(distance(weight, mesh::vec3(1)), 1e-5);
            EXPECT_NEAR(spread, 0, 0.15 * texel * texel + 1e-5);
        }
    }
}

}  // namespace
}  // namespace gobo::test
