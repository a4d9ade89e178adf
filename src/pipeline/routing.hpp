#pragma once

#include "conformer.hpp"
#include "pipeline.hpp"

namespace gobo {

/// What the sinks of a run ask of its chain, whether it is live or not.
class Router {
public:
    Router(std::span<const std::unique_ptr<Sink>> sinks, const RunOptions& options, Host& host)
        : sinks_(sinks), options_(options), scale_(host, Conformer::Fit::stretch) {}

    /// What the sinks that still take frame `index` want of it.
    Needs needs(std::int64_t index, const Chain& chain) const;

    /// The input at the size that a lone sink prefers. For one thread at a time.
    Frame fit(const Frame& frame, std::optional<Size> cell) {
        return scale_(frame, fitted(frame.format, cell));
    }

    /// Gives the plan to whoever has asked for it. The sinks must be open.
    void explain(const std::string& source, const FrameFormat& format, const Chain& chain) const;

private:
    FrameFormat fitted(FrameFormat format, std::optional<Size> cell) const;

    std::span<const std::unique_ptr<Sink>> sinks_;
    const RunOptions& options_;
    Conformer scale_;
};

}  // namespace gobo
