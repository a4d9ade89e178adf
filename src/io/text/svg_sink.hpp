#pragma once

#include <memory>

#include "sink.hpp"

namespace gobo::text {

/// Writes the cells of `ascii` as they lie in its picture: characters as text, and a mosaic as shapes.
std::unique_ptr<Sink> make_svg_sink(const std::string& path, bool overwrite);

}  // namespace gobo::text
