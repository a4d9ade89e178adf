#pragma once

#include <memory>
#include <string>
#include <vector>

#include "camera_mode.hpp"
#include "sink.hpp"
#include "source.hpp"

// Cameras and the virtual camera. `io/v4l2` provides these functions on Linux, and `io/dshow` on Windows.

namespace gobo {

struct VideoDevice {
    /// Empty on Windows.
    std::string path;
    std::string name;
    /// Where it is plugged in. This tells two cameras of one model apart.
    std::string bus;
    /// It is of the kind that Gobo can feed.
    bool is_virtual = false;
    /// It can be read, or written, at this moment.
    bool captures = false;
    bool takes_output = false;
    /// Browsers do not list it, since it was made without exclusive_caps.
    bool is_unlisted = false;
    std::vector<CameraMode> modes;
    /// Why it cannot be opened, with the remedy; empty if it can.
    std::string problem;
};

/// Cameras and virtual cameras, in the system's order. Looking starts none of them.
std::vector<VideoDevice> list_video_devices();

/// `name` is a path, part of a camera's name or bus, or empty for the first real camera. Once one has been
/// opened, only that same camera is ever opened again, whatever its number becomes.
Input camera_input(const std::string& name, const SourceOptions& options);

/// `name` is a path, part of a virtual camera's name, or empty for the first that is free.
std::unique_ptr<Sink> make_vcam_sink(const std::string& name, Matrix matrix, const StopFlag& stop,
                                     const Warn& warn);

/// The shell commands that make a virtual camera, for the state that this machine is in.
std::string vcam_commands();

/// Adds the virtual camera to the system, or removes it. Returns a line that says what was done.
std::string set_vcam_installed(bool installed, const Warn& warn);

}  // namespace gobo
