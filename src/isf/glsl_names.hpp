#pragma once

#include <set>
#include <string>

// The names that GLSL and the prelude have, and that a shader may want for itself: it was written for an
// older GLSL, or for a driver that lets it overload a built-in function.

namespace gobo::isf {

using Names = std::set<std::string, std::less<>>;

/// A scalar, vector or square matrix.
bool is_plain_type(std::string_view word);

/// Whether no variable can have this name, or it would hide a built-in function.
bool is_reserved(std::string_view name);

/// What a uniform of the header is called in the code.
std::string uniform_name(const std::string& name);

/// Renames the shader's own variables and functions that clash, with a _ at the end. A renamed function gains
/// the overloads of the built-in one that it leaves free. A macro may be defined again. `declared` are the
/// header's names. Every line keeps its number.
std::string without_clashes(const std::string& code, const Names& declared);

}  // namespace gobo::isf
