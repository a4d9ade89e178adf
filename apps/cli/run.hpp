#pragma once

#include "commands.hpp"

// The ways in which `gobo run` renders. Each is false if an interrupt has cut the outputs short.

namespace gobo::cli {

/// How long an input that has no end is written to a file.
inline constexpr std::chrono::seconds generated_duration(10);

/// What the renders of one command share.
struct RunContext {
    StopFlag& stop;
    Console& console;
    Warn warn;
    std::function<void(const Progress&)> progress;
};

/// Is given the size of a render's one finished file, and says whether to keep it.
using Acceptor = std::function<bool(std::int64_t bytes)>;

/// Makes a sound file that is the input the run's sound, over blank frames. Where a sound file comes with an
/// input that has no length of its own, the run gets the sound's.
RunCommand with_audio_settled(RunCommand command, const StopFlag& stop);

/// One input, once, to every output.
bool run_once(const RunCommand& command, const RunContext& context, const Acceptor& accepts = {});

/// The same, but an output that has a --max-size is rendered alone, again and again until it fits.
bool run_within_sizes(const RunCommand& given, const RunContext& context);

/// Each input in turn, to outputs of its own. A bad one is named, and the rest go on.
bool run_batch(const RunCommand& command, const RunContext& context);

/// Throws unless the chain can be built and its files read.
void check_chain(const RunCommand& command, std::vector<Endpoint> written);

}  // namespace gobo::cli
