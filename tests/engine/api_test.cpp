#include <thread>

#include "checks.hpp"
#include "files.hpp"
#include "frames.hpp"
#include "gl_context.hpp"
#include "gl_host.hpp"
#include "gobo/engine.hpp"

namespace gobo::test {
namespace {

class PublicEngine : public testing::Test {
protected:
    Rgba corner() {
        const ImageView output = engine.process({white.data(), 5, 3, 24}, 0);
        const std::uint8_t* pixel = output.pixels + 2 * output.stride + 16;
        return {pixel[0], pixel[1], pixel[2], pixel[3]};
    }

    std::vector<std::uint8_t> white = std::vector<std::uint8_t>(2 * 24 + 20, 255);
    Engine engine;
};

TEST_F(PublicEngine, BuildsAChainSetsAParameterAndProcessesAFrame) {
    EXPECT_EQ(corner(), (Rgba{255, 255, 255}));
    engine.set_chain({{"ascii", {{"ramp", "█"}, {"color", "mono"}, {"foreground", "ff0000"}}}});
    EXPECT_EQ(corner(), (Rgba{255, 0, 0}));
    engine.set(0, "foreground", "00ff00");
    EXPECT_EQ(corner(), (Rgba{0, 255, 0}));
}

TEST_F(PublicEngine, ABadChangeLeavesTheLastGoodChain) {
    engine.set_chain({{"ascii", {{"ramp", " "}, {"background", "0000ff"}, {"fill", "0"}}}});
    EXPECT_THROW(engine.set_chain({{"nothing"}}), UsageError);
    EXPECT_THROW(engine.set_chain({{"skin", {{"mesh", "missing.glb"}}}}), Error);
    EXPECT_THROW(engine.load_preset("nothing"), UsageError);
    EXPECT_THROW(engine.set(1, "cell", "8"), UsageError);
    EXPECT_THROW(engine.set(0, "font", "missing.ttf"), Error);
    EXPECT_THROW(engine.process({white.data(), 5, 3, 5}, 0), UsageError);
    engine.set(0, "cell", "12");
    EXPECT_EQ(corner(), (Rgba{0, 0, 255}));
}

TEST_F(PublicEngine, RunsAShaderFromAPresetOnAnyThreadAndLeavesTheCallersContextCurrent) {
    GlHost own;
    own.gl();
    glClearColor(0.25, 0, 0, 0);
    const TempDir folder;
    write_file(
        folder / "a.fs",
        R"(/*{"INPUTS": [{"NAME": "red", "TYPE": "float"}]}*/ void main() { gl_FragColor = vec4(red, 0, 0, 1); })");
    write_file(folder / "a.toml", "version = 1\n[[effect]]\nname = 'a.fs'\nparams.red = 0.2\n");
    engine.load_preset(folder / "a.toml");
    EXPECT_EQ(corner(), (Rgba{51, 0, 0}));
    std::thread([&] {
        engine.set(0, "red", "1");
        EXPECT_EQ(corner(), (Rgba{255, 0, 0}));
    }).join();
    engine = Engine();
    std::array<float, 4> color{};
    glGetFloatv(GL_COLOR_CLEAR_VALUE, color.data());
    EXPECT_EQ(color[0], 0.25);
}

TEST_F(PublicEngine, ListsItsEffectsWithDefaultsThatItTakes) {
    EXPECT_THAT(Engine::effects(), testing::IsSupersetOf({"ascii", "gameboy", "skin"}));
    const std::vector<ParameterInfo> params = Engine::parameters("ascii");
    EXPECT_THAT(params.at(0),
                testing::FieldsAre("cell", "int", "8", 4, 64, testing::IsEmpty(), "px", testing::_, false));
    engine.set_chain({{"ascii"}});
    const Rgba before = corner();
    for (const ParameterInfo& param : params) engine.set(0, param.name, param.default_value);
    EXPECT_EQ(corner(), before);
}

}  // namespace
}  // namespace gobo::test
