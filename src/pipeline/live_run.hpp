#pragma once

#include "chain_control.hpp"
#include "live_session.hpp"

namespace gobo {

/// A live session with one input and fixed sinks, as gobo run has it. The caller's thread applies the changes
/// to the chain.
class LiveRun {
public:
    /// Builds the chain, and throws if it cannot. No input or output is touched.
    LiveRun(ChainControl& control, const HostMaker& make_host, const RendererOptions& options);

    /// Returns at the end of the FixedRun, and sets `stop`. It throws only if it cannot begin. A later
    /// failure is in the result, once every sink has finished.
    RunStats run(const Input& input, Sinks sinks, Host& host, StopFlag& stop, const RunOptions& options = {},
                 const LiveOptions& live = {});

private:
    void load(const ChainSpec& chain, double fade);

    ChainControl& control_;
    bool on_air_ = false;
    std::atomic<bool> ended_ = false;
    LiveSession session_;
};

}  // namespace gobo
