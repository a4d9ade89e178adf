#pragma once

#include "conformer.hpp"
#include "merger.hpp"

namespace gobo {

/// Dissolves from the results of one chain to those of the next. The input has no part in it.
class Crossfade {
public:
    /// For --fade and the like.
    static const ParamSpec& spec();

    Crossfade(Host& host, double seconds) : conform_(host, Conformer::Fit::stretch), seconds_(seconds) {}

    /// A new picture of the chain that is going, in memory. The last one stays until there is another.
    void set_outgoing(Frame frame) { outgoing_ = std::move(frame); }

    /// `incoming` is in memory. The fade begins with the first call; `now` is in seconds.
    Frame operator()(const Frame& incoming, double now);
    bool is_over() const { return share_ >= 1; }

private:
    Conformer conform_;
    Merger merge_;
    double seconds_;
    std::optional<double> began_;
    double share_ = 0;
    std::optional<Frame> outgoing_;
};

}  // namespace gobo
