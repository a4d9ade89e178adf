#pragma once

#include "source.hpp"

namespace gobo {

/// Applies the options' framing, if they have any, to the input that `make` gives.
Input framed_input(const SourceOptions& options, const std::function<Input(const SourceOptions&)>& make);

}  // namespace gobo
