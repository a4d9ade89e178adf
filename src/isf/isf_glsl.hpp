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
/// because a software renderer runs both sides of every branch that it cannot remove.
Glsl translate(const Document& document, std::size_t pass, std::string_view version);

}  // namespace gobo::isf
