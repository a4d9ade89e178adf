#pragma once

#include "chain_json.hpp"
#include "gobo/halftone.hpp"

namespace gobo::web {

/// As gobo scatter does it. `options` holds text, under the names of web/src/scatter.ts. A map with no planes
/// is an even one.
std::vector<halftone::Point> scatter(const Frame& map, const Json& options);

}  // namespace gobo::web
