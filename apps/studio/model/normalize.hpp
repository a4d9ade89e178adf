#pragma once

#include "chain_spec.hpp"

namespace gobo::studio {

/// The chain as the studio keeps it. Paths are absolute, so that it means the same from any folder, and a
/// value that equals its default is not set.
ChainSpec normalized(ChainSpec chain);

std::string absolute_path(const std::string& path);

}  // namespace gobo::studio
