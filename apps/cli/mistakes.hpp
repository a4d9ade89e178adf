#pragma once

#include <span>
#include <string>

#include "gobo/engine.hpp"

// Guesses what was meant by an argument that has no place. Each refusal is a UsageError.

namespace gobo::cli {

/// Whether the argument has the form name=...
bool is_assignment(std::string_view argument);

/// Throws if an effect was quoted together with its parameters, or if the argument after them, which would
/// be the input, is no file but the name of a parameter or an effect.
void check_effect_words(const std::string& effect, const std::string& next);

[[noreturn]] void refuse_command(const std::string& word);

/// `known` holds the long options, without their dashes.
[[noreturn]] void refuse_option(const std::string& argument, std::span<const std::string> known,
                                std::span<const EffectRequest> effects);

[[noreturn]] void refuse_second_input(const std::string& argument);

}  // namespace gobo::cli
