#pragma once

#include <memory>
#include <string>
#include <vector>

#include "camera_mode.hpp"
#include "sink.hpp"
#include "source.hpp"

// Video passed between programs. `io/pipewire` provides these functions on Linux, and `io/spout` on Windows.

namespace gobo {

/// What this system's way is called.
struct SharingWords {
    /// On the command line and in JSON, and for people.
    const char* word;
    const char* title;
    /// What offers video in it.
    const char* members;
    /// What the output is good for.
    const char* purpose;
};

const SharingWords& sharing();

/// A PipeWire node, or a Spout sender.
struct SharedVideo {
    std::string name;
    std::string description;
    /// PipeWire never gives it to another node for as long as it runs.
    std::string serial;
    /// By which a portal names it.
    std::uint32_t id = 0;
    std::vector<CameraMode> modes;
    /// It is Gobo's own output, or a camera that is listed as one already.
    bool is_echo = false;
    /// It is a camera that only PipeWire can read, through libcamera.
    bool is_camera = false;
    /// What a Spout sender says of itself, if that makes sense.
    std::optional<Size> size;
    std::string program;
};

/// Throws, with the remedy, if PipeWire is not running.
std::vector<SharedVideo> list_shared_videos();

struct SharingOptions {
    /// Spout's frames stay on the GPU.
    bool interop = false;
    Warn warn;
};

/// For PipeWire, `name` is part of a node's name or description, or empty if there is only one node. For
/// Spout, it is a sender's whole name, or empty for the one that is active at first. No other is ever read in
/// its place.
Input shared_input(const std::string& name, const SourceOptions& options, const SharingOptions& how);

/// With no name, it is "gobo" in PipeWire and "Gobo" in Spout.
std::unique_ptr<Sink> make_shared_sink(const std::string& name, const StopFlag& stop,
                                       const SharingOptions& how);

}  // namespace gobo
