#pragma once

#include "run_options.hpp"

// What the sinks of a run ask of its renderer, whether it is live or not.

namespace gobo {

void add_needs(Needs& all, const Sink& sink, const Renderer& renderer);

/// The sink whose preferred_size() the input is scaled to, or null.
const Sink* fitted_sink(Sinks sinks, const RunOptions& options);
FrameFormat fitted_format(FrameFormat input, const Sink* sink, std::optional<Size> cell);

/// Gives the plan to whoever has asked for it. The sinks must be open.
void explain_run(const std::string& source, const FrameFormat& format, const Renderer& renderer, Sinks sinks,
                 const RunOptions& options);

}  // namespace gobo
