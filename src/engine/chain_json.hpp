#pragma once

#include <nlohmann/json.hpp>

#include "chain_edit.hpp"

// The JSON form of effects and chains, for the command line, the studio's state and the web package.

namespace gobo {

using Json = nlohmann::ordered_json;

/// {name, description, group, params}, as gobo effects --json lists it.
Json effect_to_json(const EffectType& type);
/// Those that every effect has beside its own.
Json layer_params_to_json();

/// [{name, enabled, params}], with the parameters that have been set. A colour is "#rrggbb", a point is [x,
/// y] and a choice is its name.
Json chain_to_json(const ChainSpec& chain);

/// A value may also be text, as on the command line.
ChainSpec chain_from_json(const Json& json);
std::vector<ChainEdit> edits_from_json(const EffectSpec& effect, const Json& params);

/// Bytes that are not UTF-8 are replaced.
std::string json_text(const Json& json, int indent = -1);

}  // namespace gobo
