#pragma once

#include "controls.hpp"

namespace gobo::studio {

/// Call it straight after a parameter's control. A right click on that opens a popup in which to give it a
/// modulator or a MIDI knob, and a line below it says what it has.
void draw_modulator_editor(Ui& ui, const EffectSpec& effect, std::size_t index, const Setter& set,
                           float width);

/// For within a popup: while that is open, the next knob or pad is bound to the target.
void draw_midi_learn(Ui& ui, const MidiTarget& target);

}  // namespace gobo::studio
