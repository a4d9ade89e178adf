#pragma once

#include "effect.hpp"
#include "frame_lookup.hpp"
#include "source_reader.hpp"

// The inputs beside a run's own, which effects and masks take as @NAME.

namespace gobo {

/// Gives their pictures for a time in the run's own input.
using SecondInputs = std::function<std::shared_ptr<const InputFrames>(Ticks time)>;

using NamedInputs = std::map<std::string, Input>;

/// Each is decoded as far as it is asked for, so they stay in step. One that is damaged is an error.
SecondInputs offline_inputs(const NamedInputs& inputs, const StopFlag& stop);

/// Each is read on a thread of its own, and gives its newest picture at once. One that fails keeps its last.
/// This waits up to 2 s for them, and throws if one cannot be. `host` must outlive the result.
SecondInputs live_inputs(const NamedInputs& inputs, Host& host, const StopFlag& stop, const Warn& warn);

}  // namespace gobo
