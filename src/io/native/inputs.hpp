#pragma once

#include <map>

#include "endpoints.hpp"
#include "source.hpp"

namespace gobo {

/// Finds a device, and opens nothing. A live input leaves the duration, the frame count and the exact rate
/// of `options` to the run. `interop` is as in SharingOptions.
Input make_input(const Endpoint& input, const SourceOptions& options, bool loop, const Warn& warn,
                 bool interop = false);

/// Whether it has a timeline in which playing can begin anywhere.
bool can_seek(const Endpoint& input);

/// For such an input: begins at `options.start`, and then loops the whole. `measured` is told how long that
/// is, from any thread, and again whenever it is known better.
Input make_playback(const Endpoint& input, const SourceOptions& options,
                    const std::function<void(Ticks)>& measured, const Warn& warn);

/// The node of a camera that only PipeWire reads, as many new laptops have, if there is no other camera.
std::optional<std::string> only_camera_in_pipewire();

using NamedEndpoints = std::map<std::string, Endpoint>;

std::vector<std::string> input_names(const NamedEndpoints& inputs);

/// Second inputs keep their own size and rate, and begin at their own start. With `looped`, recordings
/// repeat.
std::map<std::string, Input> make_second_inputs(const NamedEndpoints& inputs, const SourceOptions& main,
                                                bool looped, const Warn& warn);

}  // namespace gobo
