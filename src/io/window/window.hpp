#pragma once

#include <memory>

#include "sink.hpp"

namespace gobo {

/// Whether the environment names a desktop on which a window could open.
bool has_display();

/// For a live run. There can be one at a time.
std::unique_ptr<Sink> make_window_sink();

}  // namespace gobo
