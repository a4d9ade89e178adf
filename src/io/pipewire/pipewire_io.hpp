#pragma once

#include <memory>
#include <string>
#include <vector>

#include "camera_mode.hpp"
#include "sink.hpp"
#include "source.hpp"

namespace gobo {

/// Something that offers video through PipeWire.
struct PipewireNode {
    std::string name;
    std::string description;
    /// Never given to another node for as long as PipeWire runs.
    std::string serial;
    std::vector<CameraMode> modes;
};

/// Throws, with the remedy, if PipeWire is not running.
std::vector<PipewireNode> list_pipewire_nodes();

/// `name` is part of a node's name or description, or empty if there is only one node. No other node is
/// ever read in its place.
Input pipewire_input(const std::string& name, const SourceOptions& options);

/// A camera node. With no name it is "gobo".
std::unique_ptr<Sink> make_pipewire_sink(const std::string& name, const StopFlag& stop, const Warn& warn);

}  // namespace gobo
