#include "chain_editor.hpp"
#include "checks.hpp"
#include "choosing.hpp"
#include "command_line.hpp"
#include "gobo/halftone.hpp"
#include "kernel_grid.hpp"
#include "preset_keys.hpp"
#include "program.hpp"
#include "random_frames.hpp"

namespace gobo::test {
namespace {

using namespace studio;

struct Editing : testing::Test {
    std::string names() const {
        std::string text;
        for (const ChosenEffect& effect : editor.lineup())
            text += (text.empty() ? "" : " ") + effect.request.name;
        return text;
    }

    int id(int index) const { return editor.lineup().at(index).id; }

    Lineup offered;
    std::int64_t revision = 0;
    ChainEditor editor{{choose_effect({"ascii"})}, [this](const Lineup& lineup, std::int64_t number) {
                           offered = lineup;
                           revision = number;
                       }};
};

TEST_F(Editing, UndoAndRedoRetraceAnyRunOfEdits) {
    Dice dice(1);
    std::vector<Lineup> steps{editor.lineup()};
    while (steps.size() < 150) {
        const int count = static_cast<int>(editor.lineup().size());
        const int one = count > 0 ? id(dice.between(0, count - 1)) : 0;
        switch (count == 0 ? 0 : dice.between(0, 5)) {
            case 0: editor.add(choose_effect({dice.one_in(2) ? "ascii" : "adjust"})); break;
            case 1: editor.remove(one); break;
            case 2: editor.move(one, dice.between(0, count)); break;
            case 3: editor.enable(one, dice.one_in(2)); break;
            case 4: editor.set(one, "contrast", std::to_string(dice.between(0, 3))); break;
            default: editor.reset(one);
        }
        if (editor.lineup() != steps.back()) steps.push_back(editor.lineup());
    }
    for (std::size_t i = steps.size() - 1; i-- > 0;) {
        editor.undo();
        ASSERT_TRUE(editor.lineup() == steps[i] && offered == steps[i]) << i;
    }
    EXPECT_FALSE(editor.can_undo());
    for (std::size_t i = 1; i < steps.size(); ++i) {
        editor.redo();
        ASSERT_TRUE(editor.lineup() == steps[i] && offered == steps[i]) << i;
    }
    EXPECT_FALSE(editor.can_redo());
}

TEST_F(Editing, MovesPutAnEffectAtTheIndex) {
    for (const char* name : {"blur", "lens"}) editor.add(choose_effect({name}));
    editor.move(id(0), 2);
    EXPECT_EQ(names(), "blur lens ascii");
    editor.move(id(1), 0);
    EXPECT_EQ(names(), "lens blur ascii");
}

TEST_F(Editing, OneDragIsOneStep) {
    const auto cell = [&] { return editor.lineup()[0].text_of(editor.lineup()[0].type->params[0]); };
    for (const char* text : {"9", "10", "11"}) editor.set(id(0), "cell", text, true);
    editor.end_drag();
    for (const char* text : {"12", "13"}) editor.set(id(0), "cell", text, true);
    EXPECT_TRUE(offered == editor.lineup());
    editor.undo();
    EXPECT_EQ(cell(), "11");
    editor.undo();
    EXPECT_EQ(cell(), "8");
    EXPECT_FALSE(editor.can_undo());
}

TEST_F(Editing, WhatIsRefusedLeavesNoTraceInTheHistory) {
    editor.add(choose_effect({"blur"}));
    editor.undo();
    editor.accept(revision);
    editor.add(choose_effect({"lens"}));
    editor.refuse(revision);
    EXPECT_EQ(names(), "ascii");
    EXPECT_TRUE(offered == editor.lineup());
    editor.redo();
    EXPECT_EQ(names(), "ascii blur");

    // An answer to an edit that has been overtaken undoes nothing.
    editor.add(choose_effect({"lens"}));
    editor.refuse(revision - 1);
    EXPECT_EQ(names(), "ascii blur lens");
}

TEST_F(Editing, ABadValueOrOneEffectTooManyChangesNothing) {
    EXPECT_REFUSED(editor.set(id(0), "cell", "3"), UsageError, "from 4 to 64");
    EXPECT_FALSE(editor.can_undo());
    for (int i = 1; i < 64; ++i) editor.add(choose_effect({"invert"}));
    EXPECT_REFUSED(editor.add(choose_effect({"invert"})), Error, "64");
    EXPECT_EQ(editor.lineup().size(), 64);
}

TEST(Controls, EveryDefaultAndLimitSurvivesBeingWrittenAsText) {
    for (const EffectType& type : builtin_effects()) {
        for (const ParamSpec& spec : type.params) {
            std::vector<Value> values{spec.parse(spec.initial)};
            if (spec.type == ParamType::real) values.insert(values.end(), {spec.min, spec.max});
            if (spec.type == ParamType::color) values.emplace_back(Rgba{1, 32, 255, 7});
            for (const Value& value : values)
                EXPECT_TRUE(spec.parse(text_of(spec, value)) == value) << type.name << " " << spec.name;
        }
    }
}

TEST(CopyAsCommand, TheShellGivesBackEveryWordAsItWas) {
    Dice dice(2);
    constexpr std::string_view letters = "ab= '\"\\$`!*?~#;&|<>(){}[]\n\t%-\xc3\xa9";
    std::vector<std::string> words{"printf", R"(%s\0)", ""};
    while (words.size() < 300) {
        std::string& word = words.emplace_back();
        for (int i = dice.between(1, 6); i > 0; --i) word += letters[dice.between(0, letters.size() - 1)];
    }
    for (const char* shell : {"sh", "bash"})
        EXPECT_EQ(split(output_of({shell, "-c", shell_line(words)}), '\0'),
                  std::vector(words.begin() + 2, words.end()));
}

TEST(CopyAsCommand, LeavesOutDefaultsAndWhatIsBypassed) {
    const Lineup lineup = choose_effects(
        std::vector<EffectRequest>{{"ascii", {{"cell", "8"}, {"ramp", " .#"}}}, {"blur", {}, false}});
    EXPECT_EQ(shell_line(run_command({"/my clip.mp4", Size{640, 0}, true}, lineup, {})),
              "gobo run '/my clip.mp4' --size 640x --mirror -e ascii ramp=' .#'");
}

TEST(KernelGrid, EveryNamedKernelComesOutAsItWentIn) {
    int grids = 0;
    for (const std::string_view name : halftone::Kernel::names()) {
        const std::optional<KernelGrid> grid = KernelGrid::of(std::string(name));
        if (!grid) continue;
        ++grids;
        EXPECT_EQ(halftone::Kernel::parse(grid->text()), halftone::Kernel::parse(name)) << name;
    }
    EXPECT_EQ(grids, 14);
    const KernelGrid atkinson = *KernelGrid::of("atkinson");
    EXPECT_EQ(atkinson.sum(), 6);
    EXPECT_EQ(atkinson.divisor, 8);
}

TEST(KernelGrid, ItsTextPutsEachWeightWhereItsCellIs) {
    Dice dice(3);
    for (int round = 0; round < 200; ++round) {
        KernelGrid grid;
        grid.resize(dice.between(1, 4), dice.between(1, 4));
        grid.divisor = 16;
        std::vector<halftone::Tap> taps;
        for (int dy = 0; dy <= grid.depth(); ++dy) {
            for (int dx = -grid.reach(); dx <= grid.reach(); ++dx) {
                if (!KernelGrid::takes_weight(dx, dy) || !dice.one_in(5)) continue;
                grid.at(dx, dy) = dice.between(-8, 8) + 0.5;
                taps.push_back({dx, dy, grid.at(dx, dy) / 16});
            }
        }
        grid.resize(grid.reach() + 1, grid.depth() + 2);
        ASSERT_EQ(halftone::Kernel::parse(grid.text()).taps, taps) << grid.text();
    }
}

TEST(PresetKeys, AFileTakesAFreeKeyThenABuiltInOnesAndNeverAUsers) {
    PresetKeys keys = default_keys();
    keys[0] = key_for({});
    std::vector<std::size_t> given;
    while (const auto key = give_key(keys, "/" + std::to_string(given.size()) + ".toml"))
        given.push_back(*key);
    EXPECT_THAT(given, testing::ElementsAre(7, 8, 6, 5, 4, 3, 2, 1));
    EXPECT_EQ(give_key(keys, "/1.toml"), 8);
}

}  // namespace
}  // namespace gobo::test
