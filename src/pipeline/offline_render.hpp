#pragma once

#include "run_options.hpp"

namespace gobo {

struct OfflineOptions {
    /// Called between frames, to change the chain. Only text sinks can follow such a change.
    std::function<void()> between_frames;
    /// The frames that lead up to the first, without audio. They are rendered only for the effects to
    /// remember.
    Source* preroll = nullptr;
    /// Once it is set, the run fails, and so keeps no file.
    const StopFlag* cancel = nullptr;
    /// Asked once the sinks have finished. If it says no, none is committed.
    std::function<bool()> keeps;
};

/// Runs every frame of the source through the renderer into each sink, and loses none. The caller is the
/// render thread; the source and each sink get a thread of their own.
///
/// Setting `stop` ends the input, and the outputs are then finished, but replace no file. Nor do they if the
/// input is damaged. A file that cannot have its name is the result's `failure`. On any other error, `stop`
/// is set, no sink is committed, and the first error is thrown once all the threads have ended.
RunStats render_offline(Source& source, Renderer& renderer, Sinks sinks, Host& host, StopFlag& stop,
                        const RunOptions& options = {}, const OfflineOptions& offline = {});

}  // namespace gobo
