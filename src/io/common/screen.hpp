#pragma once

#include <string>
#include <vector>

#include "source.hpp"

namespace gobo {

struct Monitor {
    std::string name;
    int x = 0;
    int y = 0;
    Size size;
};

/// The primary one first. Throws, with the remedy, if the screen cannot be captured. A desktop that asks its
/// user gives one, with no name or size.
std::vector<Monitor> list_monitors();

/// Captures a monitor and the pointer. `name` is a monitor's, "all", or empty for the primary one.
Input screen_input(const std::string& name, const SourceOptions& options, const Warn& warn);

/// Only on a desktop that shows no program the screen until its user has chosen a monitor, as under Wayland.
/// They are asked when it is opened.
std::optional<Input> screen_cast_input(const SourceOptions& options);

}  // namespace gobo
