#pragma once

#include <nlohmann/json.hpp>

#include "plan.hpp"

/// Effects, chains and presets as JSON. Nothing here needs a GL context.
namespace gobo::web {

using Json = nlohmann::ordered_json;

/// As gobo effects --json lists it.
Json describe(const EffectType& type);

/// From [{name, enabled, params: {NAME: TEXT}}].
std::vector<EffectRequest> requests_from(const Json& chain);

/// Stages that have no effect behind them. Throws if a name or value is bad.
std::vector<Stage> outline(std::span<const EffectRequest> requests);

/// As requests_from() reads it, but with each value in its own type.
Json to_json(std::span<const Stage> stages);

}  // namespace gobo::web
