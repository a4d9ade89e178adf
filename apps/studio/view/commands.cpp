#include <GLFW/glfw3.h>

#include <algorithm>

#include "file_kinds.hpp"
#include "media.hpp"
#include "ui.hpp"

namespace gobo::studio {
namespace {

namespace fs = std::filesystem;
using Purpose = FileRequest::Purpose;

void step(Ui& ui, int direction) {
    Player& player = ui.studio.player;
    const Ticks by = player.is_paused() ? ui.studio.status().rate.time_of(1) : std::chrono::seconds(5);
    player.seek(player.position() + direction * by);
}

void zoom_interface(Ui& ui, double by) {
    ui.studio.window.zoom = std::clamp(ui.studio.window.zoom + by, 0.75, 2.0);
}

/// In the explorer, the chain on air is left alone.
void undo(Ui& ui) {
    ui.exploring ? ui.studio.explorer.undo() : ui.studio.chain.undo();
}

void redo(Ui& ui) {
    ui.exploring ? ui.studio.explorer.redo() : ui.studio.chain.redo();
}

struct Shortcut {
    enum Modifiers { none, control, control_shift };

    Modifiers modifiers;
    int key;
    /// Both are null for a second way to do something.
    const char* name;
    const char* meaning;
    void (*act)(Ui&);
    bool repeats = false;
};

// clang-format off
constexpr Shortcut shortcuts[]{
    {Shortcut::none, GLFW_KEY_SPACE, "Space", "Pause or play", [](Ui& ui) { ui.studio.player.pause(!ui.studio.player.is_paused()); }},
    {Shortcut::none, GLFW_KEY_LEFT, "← →", "Seek by 5 s or, when paused, by a frame", [](Ui& ui) { step(ui, -1); }, true},
    {Shortcut::none, GLFW_KEY_RIGHT, nullptr, nullptr, [](Ui& ui) { step(ui, 1); }, true},
    {Shortcut::none, GLFW_KEY_B, "B", "Before and after", [](Ui& ui) { ui.studio.window.split = !ui.studio.window.split; }},
    {Shortcut::none, GLFW_KEY_Z, "Z", "Zoom to 1:1, or to fit", [](Ui& ui) { ui.preview.zoom = ui.preview.zoom ? std::nullopt : std::optional(1.0F); }},
    {Shortcut::none, GLFW_KEY_D, "D", "Dither explorer", [](Ui& ui) { ui.exploring = !ui.exploring; ui.studio.take_sample(); }},
    {Shortcut::none, GLFW_KEY_T, "T", "Tap the tempo", [](Ui& ui) { ui.studio.controllers->tap(); }},
    {Shortcut::control, GLFW_KEY_F, "Ctrl+F", "Find an effect; Enter adds the first", [](Ui& ui) { ui.wants_search = true; ui.exploring = false; }},
    {Shortcut::control, GLFW_KEY_Z, "Ctrl+Z", "Undo", undo, true},
    {Shortcut::control_shift, GLFW_KEY_Z, "Ctrl+Shift+Z", "Redo", redo, true},
    {Shortcut::control, GLFW_KEY_Y, nullptr, nullptr, redo, true},
    {Shortcut::control, GLFW_KEY_I, "Ctrl+I", "Open a video or a picture", ask_for_source},
    {Shortcut::control, GLFW_KEY_O, "Ctrl+O", "Open a preset", ask_for_preset},
    {Shortcut::control, GLFW_KEY_S, "Ctrl+S", "Save the preset", ask_to_save_preset},
    {Shortcut::control, GLFW_KEY_C, "Ctrl+C", "Copy as command", copy_command},
    {Shortcut::control, GLFW_KEY_P, "Ctrl+P", "Snapshot", [](Ui& ui) { ui.studio.snapshot(); }},
    {Shortcut::control, GLFW_KEY_E, "Ctrl+E", "Export", ask_to_export},
    {Shortcut::control, GLFW_KEY_EQUAL, "Ctrl+= Ctrl+-", "Larger or smaller controls", [](Ui& ui) { zoom_interface(ui, 0.125); }},
    {Shortcut::control, GLFW_KEY_MINUS, nullptr, nullptr, [](Ui& ui) { zoom_interface(ui, -0.125); }},
    {Shortcut::control, GLFW_KEY_KP_ADD, nullptr, nullptr, [](Ui& ui) { zoom_interface(ui, 0.125); }},
    {Shortcut::control, GLFW_KEY_KP_SUBTRACT, nullptr, nullptr, [](Ui& ui) { zoom_interface(ui, -0.125); }},
    {Shortcut::control, GLFW_KEY_Q, "Ctrl+Q", "Quit", ask_to_quit},
    {Shortcut::none, GLFW_KEY_F1, nullptr, nullptr, [](Ui& ui) { ui.wants_help = true; }},
};
// clang-format on

}  // namespace

void handle_key(Ui& ui, const KeyPress& press) {
    const int digit = press.key - (press.key >= GLFW_KEY_KP_0 ? GLFW_KEY_KP_1 : GLFW_KEY_1);
    if (digit >= 0 && digit < std::ssize(ui.studio.keys()) && !press.repeat)
        return press.control ? ui.studio.store(digit) : ui.studio.recall(digit);
    const auto modifiers = !press.control ? Shortcut::none
                           : press.shift  ? Shortcut::control_shift
                                          : Shortcut::control;
    for (const Shortcut& shortcut : shortcuts) {
        if (shortcut.key == press.key && shortcut.modifiers == modifiers &&
            (shortcut.repeats || !press.repeat))
            shortcut.act(ui);
    }
}

void handle_keys(Ui& ui) {
    if (ui.dialogs.is_asking() || ImGui::IsAnyItemActive()) return;
    for (const KeyPress& press : ui.input.presses) ui.act([&] { handle_key(ui, press); });
}

void draw_key_help() {
    const auto row = [](const char* name, const char* meaning) {
        ImGui::Dummy({px(420), ImGui::GetTextLineHeight()});
        Rect area = item_area();
        draw_text(cut_left(area, px(120)), name, color::accent);
        draw_text(area, meaning, color::text);
    };
    row("1 to 9", "Switch to a preset");
    row("Ctrl+1 to 9", "Keep the chain on that key");
    for (const Shortcut& shortcut : shortcuts) {
        if (shortcut.name != nullptr) row(shortcut.name, shortcut.meaning);
    }
    row("Wheel", "Zoom the picture; the right button drags it");
    row("Right click", "Make a control follow time, sound or MIDI");
    row("Double click", "Type a slider's value");
}

void ask_for_source(Ui& ui) {
    ui.dialogs.choose_file(
        {.title = "Open a video or a picture", .extensions = extensions_of(FileKind::media)},
        [&ui](const std::string& path) { ui.studio.open(path); });
}

void ask_for_preset(Ui& ui) {
    ui.dialogs.choose_file({Purpose::open, "Open a preset", extensions_of(FileKind::preset),
                            fs::path(ui.studio.preset_path()).parent_path()},
                           [&ui](const std::string& path) { ui.studio.open_preset(path); });
}

void ask_to_save_preset(Ui& ui) {
    const fs::path last = ui.studio.preset_path();
    ui.dialogs.choose_file({Purpose::save, "Save the preset", extensions_of(FileKind::preset),
                            last.parent_path(), last.empty() ? "look.toml" : last.filename().string()},
                           [&ui](const std::string& path) { ui.studio.save_preset(path); });
}

void ask_to_export(Ui& ui) {
    if (!ui.studio.can_export() || ui.studio.outputs.export_job() != nullptr) return;
    const fs::path source = ui.studio.player.playing()->name;
    std::vector<std::string> extensions = media_extensions();
    extensions.emplace_back(".svg");
    ui.dialogs.choose_file({Purpose::save, "Export the whole file", extensions, source.parent_path(),
                            source.stem().string() + (ui.studio.status().still ? "-gobo.png" : "-gobo.mp4")},
                           [&ui](const std::string& path) {
                               if (!Studio::is_sequence_taken(path)) return ui.studio.start_export(path);
                               ui.dialogs.confirm("Replace these files?",
                                                  "Files of the sequence '" + path + "' exist.", "Replace",
                                                  [&ui, path] { ui.studio.start_export(path, true); });
                           });
}

void ask_to_quit(Ui& ui) {
    ui.done = !ui.studio.outputs.is_busy();
    if (ui.done) return;
    const char* cost = ui.studio.outputs.export_job() != nullptr
                           ? "The export is not finished, and will be lost."
                           : "The outputs will stop. A recording is finished and kept.";
    ui.dialogs.confirm("Quit the studio?", cost, "Quit", [&ui] { ui.done = true; });
}

void copy_command(Ui& ui) {
    const std::string line = ui.studio.command();
    ImGui::SetClipboardText(line.c_str());
    ui.studio.notices.add(Notice::Kind::news, "Copied: " + line);
}

}  // namespace gobo::studio
