#include "run_options.hpp"

#include "text.hpp"

namespace gobo {

void add_needs(Needs& all, const Sink& sink, const Renderer& renderer) {
    const Needs needs = sink.needs(renderer.cell_size().has_value());
    all.pixels |= needs.pixels;
    all.cells |= needs.cells;
    all.indices |= needs.indices;
    all.texture |= needs.texture;
}

const Sink* fitted_sink(Sinks sinks, const RunOptions& options) {
    return options.fit_to_sink && sinks.size() == 1 ? sinks[0].get() : nullptr;
}

FrameFormat fitted_format(FrameFormat input, const Sink* sink, std::optional<Size> cell) {
    if (sink != nullptr) input.size = sink->preferred_size(input.size, cell);
    return input;
}

void explain_run(const std::string& source, const FrameFormat& format, const Renderer& renderer, Sinks sinks,
                 const RunOptions& options) {
    if (!options.explain) return;
    const FrameFormat input = fitted_format(format, fitted_sink(sinks, options), renderer.cell_size());
    std::string plan = "input     " + printable(source) + "\n";
    if (options.audio) plan += "sound     " + printable(options.audio->describe()) + "\n";
    if (input != format) plan += "scale     " + describe(input) + "\n";
    plan += renderer.explain(input);
    for (const auto& sink : sinks) plan += "output    " + printable(sink->describe()) + "\n";
    options.explain(plan);
}

}  // namespace gobo
