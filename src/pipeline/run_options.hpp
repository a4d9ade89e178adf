#pragma once

#include "audio_input.hpp"
#include "controllers.hpp"
#include "run_stats.hpp"
#include "second_inputs.hpp"
#include "sink.hpp"
#include "source.hpp"

namespace gobo {

using Sinks = std::span<const std::unique_ptr<Sink>>;

/// What an offline render and a live run share.
struct RunOptions {
    std::uint64_t seed = 0;
    /// Whether a lone sink may have the picture scaled to its preferred_size() before the chain.
    bool fit_to_sink = true;
    /// Given the plan, a line for each step, before the first frame.
    std::function<void(const std::string&)> explain;
    /// Called after each frame.
    std::function<void(const Progress&)> progress;
    /// Empty if there are none.
    SecondInputs inputs;
    /// If the sound is not the input's own. That must then be mute.
    std::shared_ptr<AudioInput> audio;
    /// Whether that is left out of the outputs.
    bool mute = false;
    /// Null is the default tempo, with no controller.
    std::shared_ptr<const Controllers> controllers;
};

// What the sinks of a run ask of its renderer.

void add_needs(Needs& all, const Sink& sink, const Renderer& renderer);

/// The sink whose preferred_size() the input is scaled to, or null.
const Sink* fitted_sink(Sinks sinks, const RunOptions& options);
FrameFormat fitted_format(FrameFormat input, const Sink* sink, std::optional<Size> cell);

/// Gives the plan to whoever has asked for it. The sinks must be open.
void explain_run(const std::string& source, const FrameFormat& format, const Renderer& renderer, Sinks sinks,
                 const RunOptions& options);

}  // namespace gobo
