#pragma once

#include <string>

namespace gobo::isf {

/// For a software renderer, which has nothing to end a shader that never ends. Mesa 22 left a loop after
/// 65,535 rounds, and Mesa 25 does not.
///
/// Gives the code with each loop made to end once isf_overran() is true. A `for` that plainly counts up is
/// left as it is, so that it can still be unrolled. Every line keeps its number.
std::string with_limited_loops(std::string code);

/// Defines isf_overran(), which is true after 2^24 calls for one pixel or vertex.
inline constexpr const char* loop_limit_glsl =
    "int isf_rounds = 0;\nbool isf_overran() { return ++isf_rounds > 16777216; }\n";

}  // namespace gobo::isf
