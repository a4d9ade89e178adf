#pragma once

#include "ui.hpp"

namespace gobo::studio {

/// Takes a parameter's new value. It may be called long after the control was drawn, and may throw.
using Setter = std::function<void(const Value& value, bool dragging)>;

/// One line for a parameter of any type: its name, its control, its help and a reset. For a modulator, it
/// shows what that stands at.
void draw_control(Ui& ui, const ParamSpec& spec, const Value& value, const Setter& set,
                  float whole = ImGui::GetContentRegionAvail().x);

}  // namespace gobo::studio
