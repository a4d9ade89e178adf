#include "second_inputs.hpp"

#include <set>

#include "fail.hpp"

namespace gobo {

SecondInputs offline_inputs(const NamedInputs& inputs, const StopFlag& stop) {
    if (inputs.empty()) return {};
    const auto lookups = std::make_shared<std::map<std::string, FrameLookup>>();
    for (const auto& [name, input] : inputs) lookups->try_emplace(name, input.open(stop));
    return [lookups](Ticks time) {
        const auto frames = std::make_shared<InputFrames>();
        for (auto& [name, lookup] : *lookups) {
            if (const std::optional<Frame>& frame = lookup.at(time)) frames->emplace(name, *frame);
            if (!lookup.damage().empty()) fail("input {}: {}", name, lookup.damage());
        }
        return frames;
    };
}

SecondInputs live_inputs(const NamedInputs& inputs, Host& host, const StopFlag& stop, const Warn& warn) {
    if (inputs.empty()) return {};
    const auto readers = std::make_shared<std::map<std::string, SourceReader>>();
    for (const auto& [name, input] : inputs) readers->try_emplace(name, input, host, stop, warn);
    return [readers, warn, newest = InputFrames(), failed = std::set<std::string>()](Ticks /*time*/) mutable {
        for (auto& [name, reader] : *readers) {
            if (failed.contains(name)) continue;
            try {
                reader.set_wanted(true);
                if (const auto arrival = reader.take(Clock::now()).picture) newest[name] = arrival->frame;
            } catch (const Error& error) {
                failed.insert(name);
                warn(fmt::format("input {}: {}; it keeps its last picture", name, error.what()));
            }
        }
        return std::make_shared<const InputFrames>(newest);
    };
}

}  // namespace gobo
