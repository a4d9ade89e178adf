#pragma once

#include "mesh.hpp"

namespace gobo::skin {

/// The model for when none is given: rounded parts, each an island with a seam down it, and two thin ears.
mesh::Mesh rabbit();

/// What its colour is multiplied by: white, but for the eyes and nose.
Frame rabbit_markings();

}  // namespace gobo::skin
