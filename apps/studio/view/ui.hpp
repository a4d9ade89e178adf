#pragma once

#include <set>

#include "conformer.hpp"
#include "dialogs.hpp"
#include "input_queue.hpp"
#include "media.hpp"
#include "picture_view.hpp"
#include "projector.hpp"
#include "studio.hpp"
#include "textures.hpp"
#include "widgets.hpp"

namespace gobo::studio {

/// How the picture is being looked at.
struct Preview {
    /// One side of the split.
    struct Side {
        explicit Side(GLADloadfunc find) : view(find) {}

        window::PictureView view;
        Conformer reduce{make_conversion, Conformer::Fit::stretch};
        FramePool frames;
        /// The picture that is loaded, and at what size.
        std::pair<std::int64_t, Size> loaded;
        window::Area whole;
    };

    explicit Preview(GLADloadfunc find) : before(find), after(find) {}

    Side before;
    Side after;
    /// Window pixels to one of the picture's; nothing fits it to the room.
    std::optional<float> zoom;
    /// The place in the picture that is in the middle of the room, from 0 to 1.
    ImVec2 centre{0.5F, 0.5F};
    /// Across the part that is seen, from 0 to 1.
    float divide = 0.5F;
    bool passes_pointer = true;
    std::optional<Pointer> pointer;
};

/// What the panels share: the studio, and what only the drawing needs to remember.
struct Ui {
    Studio& studio;
    InputQueue& input;
    Compositor& compositor;
    Dialogs dialogs;
    Textures textures;
    Preview preview;
    Projector projector{studio.outputs};

    bool exploring = false;
    std::string query;
    bool wants_search = false;
    bool was_browsing = false;
    /// Effects whose controls are hidden.
    std::set<int> folded;
    std::set<int> seen;
    /// What a popup of this frame offers to bind to MIDI.
    std::optional<MidiTarget> learning;
    bool wants_help = false;
    bool done = false;

    /// Runs an action, and shows its failure.
    template <class Action>
    void act(Action action) {
        studio.notices.attempt(action);
    }
};

/// All of one frame.
void draw_layout(Ui& ui);

// The panels. Each fills the area.

void draw_top_bar(Ui& ui, const Rect& area);
void draw_status_bar(Ui& ui, const Rect& area);
void draw_preset_keys(Ui& ui, const Rect& area);
void draw_browser(Ui& ui, const Rect& area);
void draw_chain(Ui& ui, const Rect& area);
void draw_preview(Ui& ui, const Rect& area);
void draw_explorer(Ui& ui, const Rect& area);
void draw_explorer_settings(Ui& ui, const Rect& area);

// These take what they need from one end of it.

void draw_sources(Ui& ui, Rect& area);
void draw_outputs(Ui& ui, Rect& area);

// These go at the right end of the current line.

void draw_preview_tools(Ui& ui);
void draw_explorer_tools(Ui& ui);

/// The sound, the tempo and MIDI, on the current line.
void draw_performance(Ui& ui);

// What a button and a key may both ask for.

void ask_for_source(Ui& ui);
void ask_for_preset(Ui& ui);
void ask_to_save_preset(Ui& ui);
void ask_to_export(Ui& ui);
void ask_to_quit(Ui& ui);
void copy_command(Ui& ui);
void handle_key(Ui& ui, const KeyPress& press);
void handle_keys(Ui& ui);
void draw_key_help();

}  // namespace gobo::studio
