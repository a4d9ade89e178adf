#include "chain_editor.hpp"
#include "checks.hpp"
#include "command_line.hpp"
#include "gobo/halftone.hpp"
#include "kernel_grid.hpp"
#include "normalize.hpp"
#include "preset_keys.hpp"
#include "program.hpp"
#include "random_frames.hpp"

namespace gobo::test {
namespace {

using namespace studio;

struct Editing : testing::Test {
    std::string names() const {
        std::string text;
        for (const EffectSpec& effect : editor.spec()) text += (text.empty() ? "" : " ") + effect.name;
        return text;
    }

    int id(int index) const { return editor.spec().at(index).id; }

    void set(int index, const char* name, const std::string& text, ChainEditor::Gesture gesture = {}) {
        editor.apply(parse_edit(editor.spec().at(index), name, text), gesture);
    }

    ChainSpec offered;
    std::int64_t revision = 0;
    ChainEditor editor{make_chain({{"ascii"}}),
                       [this](const ChainSpec& spec, std::int64_t number, ChainEditor::Gesture) {
                           offered = spec;
                           revision = number;
                       }};
};

TEST_F(Editing, UndoAndRedoRetraceAnyRunOfEdits) {
    Dice dice(1);
    std::vector<ChainSpec> steps{editor.spec()};
    while (steps.size() < 150) {
        const int count = static_cast<int>(editor.spec().size());
        const int index = count > 0 ? dice.between(0, count - 1) : 0;
        const int one = count > 0 ? id(index) : 0;
        switch (count == 0 ? 0 : dice.between(0, 5)) {
            case 0:
                editor.apply(edit::Append{EffectSpec(EffectRequest{dice.one_in(2) ? "ascii" : "adjust"})});
                break;
            case 1: editor.apply(edit::Remove{one}); break;
            case 2: editor.apply(edit::Move{one, static_cast<std::size_t>(dice.between(0, count))}); break;
            case 3: editor.apply(edit::Enable{one, dice.one_in(2)}); break;
            case 4: set(index, "contrast", std::to_string(dice.between(0, 3))); break;
            default: editor.apply(edit::Reset{one});
        }
        if (editor.spec() != steps.back()) steps.push_back(editor.spec());
    }
    for (std::size_t i = steps.size() - 1; i-- > 0;) {
        editor.undo();
        ASSERT_TRUE(editor.spec() == steps[i] && offered == steps[i]) << i;
    }
    EXPECT_FALSE(editor.can_undo());
    for (std::size_t i = 1; i < steps.size(); ++i) {
        editor.redo();
        ASSERT_TRUE(editor.spec() == steps[i] && offered == steps[i]) << i;
    }
    EXPECT_FALSE(editor.can_redo());
}

TEST_F(Editing, MovesPutAnEffectAtTheIndex) {
    for (const char* name : {"blur", "lens"}) editor.apply(edit::Append{EffectSpec(EffectRequest{name})});
    editor.apply(edit::Move{id(0), 2});
    EXPECT_EQ(names(), "blur lens ascii");
    editor.apply(edit::Move{id(1), 0});
    EXPECT_EQ(names(), "lens blur ascii");
}

TEST_F(Editing, OneDragIsOneStep) {
    const auto cell = [&] { return std::get<int>(editor.spec()[0].value("cell")); };
    for (const char* text : {"9", "10", "11"}) set(0, "cell", text, ChainEditor::Gesture::drag);
    editor.end_drag();
    for (const char* text : {"12", "13"}) set(0, "cell", text, ChainEditor::Gesture::drag);
    EXPECT_TRUE(offered == editor.spec());
    editor.undo();
    EXPECT_EQ(cell(), 11);
    editor.undo();
    EXPECT_EQ(cell(), 8);
    EXPECT_FALSE(editor.can_undo());
}

TEST_F(Editing, WhatIsRefusedLeavesNoTraceInTheHistory) {
    editor.apply(edit::Append{EffectSpec(EffectRequest{"blur"})});
    editor.undo();
    editor.accept(revision);
    editor.apply(edit::Append{EffectSpec(EffectRequest{"lens"})});
    editor.refuse(revision);
    EXPECT_EQ(names(), "ascii");
    EXPECT_TRUE(offered == editor.spec());
    editor.redo();
    EXPECT_EQ(names(), "ascii blur");

    // An answer to an edit that has been overtaken undoes nothing.
    editor.apply(edit::Append{EffectSpec(EffectRequest{"lens"})});
    editor.refuse(revision - 1);
    EXPECT_EQ(names(), "ascii blur lens");
}

TEST_F(Editing, ABadValueOrOneEffectTooManyChangesNothing) {
    EXPECT_REFUSED(set(0, "cell", "3"), UsageError, "from 4 to 64");
    EXPECT_FALSE(editor.can_undo());
    for (int i = 1; i < 64; ++i) editor.apply(edit::Append{EffectSpec(EffectRequest{"invert"})});
    EXPECT_REFUSED(editor.apply(edit::Append{EffectSpec(EffectRequest{"invert"})}), Error, "64");
    EXPECT_EQ(editor.spec().size(), 64);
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
    const ChainSpec spec =
        normalized(make_chain({{"ascii", {{"cell", "8"}, {"ramp", " .#"}}}, {"blur", {}, false}}));
    EXPECT_EQ(shell_line(run_command({"/my clip.mp4", Size{640, 0}, true}, spec, {})),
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
