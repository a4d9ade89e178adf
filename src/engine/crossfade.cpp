#include "crossfade.hpp"

namespace gobo {

const ParamSpec& Crossfade::spec() {
    static const ParamSpec fade{.name = "fade", .initial = "0", .min = 0, .max = 30, .unit = "s"};
    return fade;
}

Frame Crossfade::operator()(const Frame& incoming, double now) {
    if (!began_) began_ = now;
    share_ = outgoing_ && now >= *began_ ? (now - *began_) / seconds_ : 1;
    if (is_over()) return incoming;
    Frame mixed = merge_(conform_(*outgoing_, incoming.format), incoming, std::nullopt, {.mix = share_});
    mixed.pts = incoming.pts;
    mixed.duration = incoming.duration;
    // Text cannot be mixed, so it changes halfway.
    mixed.cells =
        (share_ < 0.5 && outgoing_->format.size == incoming.format.size ? *outgoing_ : incoming).cells;
    return mixed;
}

}  // namespace gobo
