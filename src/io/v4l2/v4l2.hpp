#pragma once

#include <memory>
#include <string>
#include <vector>

#include "camera_mode.hpp"
#include "sink.hpp"
#include "source.hpp"

namespace gobo {

struct VideoDevice {
    std::string path;
    std::string name;
    /// Where it is plugged in. This tells two cameras of one model apart.
    std::string bus;
    /// It belongs to v4l2loopback.
    bool is_virtual = false;
    /// It can be read, or written, at this moment. A virtual camera that offers both at once was made
    /// without exclusive_caps, and browsers do not list it.
    bool captures = false;
    bool takes_output = false;
    std::vector<CameraMode> modes;
    /// Why it cannot be opened, with the remedy; empty if it can.
    std::string problem;
};

/// Cameras and virtual cameras, by number. Looking starts none of them.
std::vector<VideoDevice> list_video_devices();

/// `name` is a path, part of a camera's name or bus, or empty for the first real camera. Once one has been
/// opened, only that same camera is ever opened again, whatever its number becomes.
Input camera_input(const std::string& name, const SourceOptions& options);

/// `name` is a path, part of a virtual camera's name, or empty for the first that is free.
std::unique_ptr<Sink> make_vcam_sink(const std::string& name, const StopFlag& stop, const Warn& warn);

/// The shell commands that make a virtual camera, for the state that this machine is in.
std::string vcam_commands();

}  // namespace gobo
