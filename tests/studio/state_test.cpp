#include <gmock/gmock.h>

#include "chain_json.hpp"
#include "studio_rig.hpp"

namespace gobo::test {
namespace {

using namespace studio;
using testing::ElementsAre;
using testing::HasSubstr;

struct State : testing::Test {
    void store(const std::string& text) const {
        std::filesystem::create_directories(folder / "state");
        write_file(path, text);
    }

    static std::string chain_of(const StudioRig& rig) {
        return shell_line(run_command({}, rig.chain.spec(), {}));
    }

    TempDir folder;
    const std::string path = folder / "state/studio.json";
    const std::string released = read_file(GOBO_STATES_DIR "/version-1.json");
};

TEST_F(State, EveryVersionOpensWholeAndItsCameraStaysShut) {
    const std::string newest = read_file(GOBO_STATES_DIR "/version-2.json");
    for (const std::string& text : {released, newest}) {
        store(text);
        {
            StudioRig rig(folder);
            ASSERT_TRUE(rig.settles());
            EXPECT_EQ(rig.said(), "");
            EXPECT_EQ(rig.player.playing(), SourceChoice{});
            EXPECT_EQ(rig.remembered_source(), (SourceChoice{"camera:Front", Size{640, 0}, true}));
            EXPECT_EQ(chain_of(rig),
                      "gobo run demo -e gameboy tile=4 darkest=161e57 dark=4e6d5a light=6a9532 "
                      "lightest=73a12b grid=00000000 dither=false contrast=1 autolight=0");
            EXPECT_EQ(rig.keys()[1].load().at(0).value("amount"), Value(0.5));
            EXPECT_THAT(rig.explorer.kernels(), ElementsAre("stucki", "X 1 / 1 : 2"));
            EXPECT_EQ(rig.window.zoom, 1.25);
            rig.outputs.folder = "/captures";
        }
        EXPECT_EQ(nlohmann::json::parse(read_file(path)), nlohmann::json::parse(newest));
    }
}

TEST_F(State, WhatWasOnScreenComesBackAndTheCommandLineOverridesIt) {
    write_file(folder / "grey.pgm", "P5 2 2 255 @@@@");
    {
        StudioRig rig(folder, {.input = folder / "grey.pgm", .effects = {{"invert"}}, .mirror = true});
        rig.store(8);
        rig.chain.apply(parse_edit(rig.chain.spec()[0], "amount", "0.75"));
        ASSERT_TRUE(rig.settles());
    }
    {
        StudioRig rig(folder);
        ASSERT_TRUE(rig.shows({159, 159, 159}));
        EXPECT_TRUE(rig.player.choice().mirror);
        rig.recall(8);
        ASSERT_TRUE(rig.shows({191, 191, 191}));
    }
    StudioRig rig(folder, {.preset = "amber"});
    EXPECT_EQ(rig.active_key(), 1);
    EXPECT_EQ(rig.player.choice().name, folder / "grey.pgm");
}

TEST_F(State, AnyDamageIsAnErrorAndNeverAHalfReadState) {
    for (std::size_t length = 0; length < released.size() - 1; ++length)
        ASSERT_THROW(parse_state(released.substr(0, length)), Error) << length;
    const nlohmann::json whole = nlohmann::json::parse(released);
    const nlohmann::json leaves = whole.flatten();
    for (const auto& [pointer, value] : leaves.items()) {
        nlohmann::json spoiled = whole;
        spoiled[nlohmann::json::json_pointer(pointer)] = nlohmann::json::array({nullptr});
        ASSERT_THROW(parse_state(spoiled.dump()), Error) << pointer;
    }
}

TEST_F(State, ADamagedOneIsSetAsideAndNoneOfThoseIsWrittenOver) {
    for (const std::string name : {"studio.json.damaged", "studio.json.damaged-2"}) {
        store("{ " + name);
        StudioRig rig(folder);
        EXPECT_THAT(rig.said(), testing::AllOf(HasSubstr("damaged"), HasSubstr(name + "'")));
        EXPECT_EQ(read_file(folder / ("state/" + name)), "{ " + name);
        EXPECT_EQ(chain_of(rig), "gobo run demo -e ascii");
    }
    EXPECT_EQ(read_file(path + ".damaged"), "{ studio.json.damaged");
    EXPECT_EQ(parse_state(read_file(path)).source, SourceChoice{});
}

TEST_F(State, OneFromANewerGoboIsLeftAsItIs) {
    store(R"({"version": 3})");
    EXPECT_THAT(StudioRig(folder).said(), HasSubstr("newer Gobo"));
    EXPECT_EQ(read_file(path), R"({"version": 3})");
}

TEST_F(State, AChainWhoseFileIsAwayIsKeptUntilAnotherIsMade) {
    for (const Json& effect :
         {Json{{"name", folder / "away.fs"}, {"enabled", true}, {"params", Json::object()}},
          Json{{"name", "dither"}, {"enabled", true}, {"params", {{"palette", folder / "away.hex"}}}}}) {
        store(format_state({.effects = json_text(Json::array({effect}))}));
        {
            StudioRig rig(folder);
            ASSERT_TRUE(rig.says("away.") && rig.settles());
            EXPECT_EQ(chain_of(rig), "gobo run demo -e ascii");
        }
        EXPECT_EQ(Json::parse(read_file(path))["effects"][0], effect);
        {
            StudioRig rig(folder);
            ASSERT_TRUE(rig.settles());
            rig.chain.apply(edit::Replace{make_chain({{"sobel"}})});
            ASSERT_TRUE(rig.settles());
        }
        EXPECT_EQ(Json::parse(read_file(path))["effects"][0]["name"], "sobel");
    }
}

TEST_F(State, ADeeplyNestedOneIsSetAside) {
    const std::string deep = std::string(200'000, '[') + std::string(200'000, ']');
    store(R"({"version": 2, "effects": )" + deep + R"(, "keys": 1, "a": 2})");
    EXPECT_THAT(StudioRig(folder).said(), HasSubstr("nested"));
    EXPECT_TRUE(std::filesystem::exists(path + ".damaged"));
}

TEST_F(State, OnlyItsOwnerCanReadIt) {
    using std::filesystem::perms;
    for (int start = 0; start < 2; ++start) {
        ASSERT_TRUE(StudioRig(folder).settles());
        EXPECT_EQ(std::filesystem::status(path).permissions(), perms::owner_read | perms::owner_write);
        std::filesystem::permissions(path, perms::others_read, std::filesystem::perm_options::add);
    }
}

TEST_F(State, AChainFromTheCommandLineDisplacesTheRememberedOneOnlyOnceEditedAndUndoBringsThatBack) {
    ASSERT_TRUE(StudioRig(folder, {.effects = {{"edges"}}}).settles());
    ASSERT_TRUE(StudioRig(folder, {.effects = {{"sobel"}}}).settles());
    EXPECT_EQ(chain_of(StudioRig(folder)), "gobo run demo -e edges");
    {
        StudioRig rig(folder, {.effects = {{"sobel"}}});
        rig.chain.apply(edit::Append{EffectSpec(EffectRequest{"dither"})});
        ASSERT_TRUE(rig.settles());
    }
    StudioRig rig(folder);
    EXPECT_EQ(chain_of(rig), "gobo run demo -e sobel -e dither");
    rig.chain.undo();
    EXPECT_EQ(chain_of(rig), "gobo run demo -e edges");
}

TEST_F(State, TwoStudiosKeepEachOthersKeysAndChains) {
    {
        StudioRig first(folder);
        StudioRig second(folder);
        for (const auto& [rig, name, key] :
             {std::tuple(&first, "edges", 7), std::tuple(&second, "sobel", 8)}) {
            rig->chain.apply(edit::Replace{make_chain({{name}})});
            rig->store(key);
            ASSERT_TRUE(rig->settles());
        }
    }
    StudioRig rig(folder);
    EXPECT_EQ(rig.keys()[7].label + " " + rig.keys()[8].label, "edges sobel");
    const std::string last = rig.chain.spec().at(0).name;
    rig.chain.undo();
    EXPECT_THAT((std::array{last, rig.chain.spec().at(0).name}),
                testing::UnorderedElementsAre("edges", "sobel"));
}

}  // namespace
}  // namespace gobo::test
