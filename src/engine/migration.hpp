#pragma once

#include <string>

#include "chain_json.hpp"

// What version 1 of presets, studio state and links meant. They hold only the parameters that were set, so
// one whose default has changed since is given its old value. A generator replaced the video.

namespace gobo {

/// For an effect of this name, as users type them.
decltype(EffectRequest::params) version_1_defaults(const std::string& effect);

/// A name that has become built in since then meant a user's shader.
std::string version_1_effect(const std::string& name);

/// Takes the JSON form of a chain, and needs none of its effects to exist.
Json upgrade_version_1(Json chain);

}  // namespace gobo
