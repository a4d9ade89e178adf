#pragma once

#include <functional>
#include <memory>

#include "source.hpp"

namespace gobo {

/// Told, as each pass ends, the place in the input at which it has.
using PassEnded = std::function<void(Ticks)>;

/// Plays what `open` gives again and again, each time from `options.start`, with timestamps that go on
/// rising. The duration and the frame count of `options` apply to the whole.
std::unique_ptr<Source> open_looped(std::function<std::unique_ptr<Source>(const SourceOptions&)> open,
                                    SourceOptions options, const StopFlag& stop, PassEnded ended = {});

}  // namespace gobo
