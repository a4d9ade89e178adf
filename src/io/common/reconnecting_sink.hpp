#pragma once

#include <functional>
#include <memory>

#include "sink.hpp"

namespace gobo {

enum class ConnectWhen {
    /// open() connects, and throws if it cannot. For a device, which answers at once.
    at_open,
    /// The first frame connects, so that a slow server delays no other output.
    at_first_frame
};

/// A sink that, when the one from `make` fails, warns once and makes another, until one works. Each sees
/// time begin at 0. If none ever worked, finish() throws.
std::unique_ptr<Sink> make_reconnecting_sink(std::function<std::unique_ptr<Sink>()> make, std::string name,
                                             ConnectWhen first_contact, const StopFlag& stop, Warn warn);

}  // namespace gobo
