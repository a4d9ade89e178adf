#include "loopback.hpp"
#include "on_air.hpp"

namespace gobo::test {
namespace {

using testing::HasSubstr;

class LiveControl : public OnAir {
protected:
    /// On a black input this gives a field of one colour.
    void save_look(const std::string& background) {
        write_file(
            folder / "look.toml",
            "version = 1\n[[effect]]\nname = 'ascii'\n[effect.params]\nbackground = " + background + "\n");
    }

    std::string port = free_port(SOCK_DGRAM);
};

TEST_F(LiveControl, ThePresetAndOscChangeThePictureAndTheResultIsSaved) {
    save_look("'c8281e'");
    const Running show = start(
        "run --size 64x64 --duration 200 --preset look.toml --save-preset end.toml -o tap.y4m --stats - "
        "--osc " +
        port);
    ASSERT_EVENTUALLY(tapped().shows(0.5, 0.5, red)) << show->errors();
    EXPECT_TRUE(is_bound("udp", port));

    save_look("oops");
    ASSERT_EVENTUALLY(has_said(show, "look.toml:5: "));
    ASSERT_TRUE(tap_goes_on());
    EXPECT_TRUE(tapped().shows(0.5, 0.5, red));
    save_look("'2832d2'");
    ASSERT_EVENTUALLY(tapped().shows(0.5, 0.5, blue));

    LoopbackSocket(SOCK_DGRAM).send(std::stoi(port), "junk");
    tool("oscsend 127.0.0.1 " + port + " /gobo/1/enabled i 0");
    ASSERT_EVENTUALLY(tapped().shows(0.5, 0.5, black));
    tool("oscsend 127.0.0.1 " + port + " /gobo/ascii/background s 00ff00");
    tool("oscsend 127.0.0.1 " + port + " /gobo/ascii/enabled T");
    ASSERT_EVENTUALLY(tapped().shows(0.5, 0.5, {0, 255, 0}));
    EXPECT_EQ(stats_of(show)["osc"], nlohmann::json({{"received", 3}, {"dropped", 1}}));

    ok("run --size 64x64 --preset end.toml -o end.png");
    EXPECT_TRUE(shot("-i end.png").shows(0.5, 0.5, {0, 255, 0}, 0));
}

TEST_F(LiveControl, AShaderComesTakesOscAndGoesOnAir) {
    save_look("'c8281e'");
    const Running show =
        start("run --size 64x64 --duration 200 --preset look.toml -o tap.y4m --stats - --osc " + port);
    ASSERT_EVENTUALLY(tapped().shows(0.5, 0.5, red)) << show->errors();
    write_file(folder / "look.toml", read_file(folder / "look.toml") + "[[effect]]\nname = 'invert'\n");
    ASSERT_EVENTUALLY(tapped().shows(0.5, 0.5, {55, 215, 225})) << show->errors();
    tool("oscsend 127.0.0.1 " + port + " /gobo/invert/amount f 0.5");
    ASSERT_EVENTUALLY(tapped().shows(0.5, 0.5, {128, 128, 128}));
    save_look("'2832d2'");
    ASSERT_EVENTUALLY(tapped().shows(0.5, 0.5, blue));
    EXPECT_EQ(stats_of(show)["effects"].size(), 1);
}

TEST_F(LiveControl, ASavedPresetRendersAsItsCommandDid) {
    const std::string effects = "--preset matrix -e edges lines=on -e sobel";
    ok("run --save-preset look.toml " + effects);
    ok("run demo --size 160x96 -o typed.png " + effects);
    ok("run demo --size 160x96 -o saved.png --preset look.toml");
    EXPECT_TRUE(read_file(folder / "typed.png") == read_file(folder / "saved.png"));
    EXPECT_THAT(gobo("run -e ascii --save-preset look.toml").err, HasSubstr("-y"));
    EXPECT_THAT(ok("effects"), HasSubstr("matrix"));
}

TEST_F(LiveControl, ABadPresetIsRefusedBeforeAnythingIsWritten) {
    write_file(folder / "look.toml", "version = 7\n");
    const Outcome outcome = gobo("run demo --preset look.toml -o a.mp4");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("look.toml:1: this preset is version 7"));
    EXPECT_THAT(gobo("run demo --preset look -o a.mp4").err, HasSubstr("look.toml"));
    EXPECT_THAT(folder.names(), testing::ElementsAre("look.toml"));
}

}  // namespace
}  // namespace gobo::test
