#pragma once

#include <string>
#include <string_view>

#include "isf_document.hpp"

namespace gobo::isf {

/// Gobo's own lines are numbered from here, past the last that a user's file can have.
inline constexpr int first_own_line = 2'000'000;

struct Glsl {
    std::string vertex;
    std::string fragment;
};

/// Whole shaders for one pass, in a version such as "330" or "300 es". PASSINDEX is a constant in them,
/// because a software renderer runs both sides of every branch that it cannot remove. With `cancellable`,
/// they read the context's cancel flag as isf_cancelled, if they have a loop, and no loop is endless.
Glsl translate(const Document& document, std::size_t pass, std::string_view version, bool cancellable);

}  // namespace gobo::isf
