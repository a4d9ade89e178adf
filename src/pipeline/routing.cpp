#include "routing.hpp"

#include "text.hpp"

namespace gobo {

Needs Router::needs(std::int64_t index, const Chain& chain) const {
    Needs all{.pixels = false};
    for (const auto& sink : sinks_) {
        if (const auto limit = sink->frame_limit(); limit && index >= *limit) continue;
        const Needs needs = sink->needs(chain.cell_size().has_value());
        all = {.pixels = all.pixels || needs.pixels,
               .cells = all.cells || needs.cells,
               .indices = all.indices || needs.indices,
               .texture = all.texture || needs.texture};
    }
    return all;
}

FrameFormat Router::fitted(FrameFormat format, std::optional<Size> cell) const {
    if (options_.fit_to_sink && sinks_.size() == 1)
        format.size = sinks_[0]->preferred_size(format.size, cell);
    return format;
}

void Router::explain(const std::string& source, const FrameFormat& format, const Chain& chain) const {
    if (!options_.explain) return;
    const FrameFormat input = fitted(format, chain.cell_size());
    std::string plan = "input     " + printable(source) + "\n";
    if (input != format) plan += "scale     " + describe(input) + "\n";
    plan += chain.explain(input);
    for (const auto& sink : sinks_) plan += "output    " + printable(sink->describe()) + "\n";
    options_.explain(plan);
}

}  // namespace gobo
