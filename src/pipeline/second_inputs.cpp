#include "second_inputs.hpp"

#include "fail.hpp"
#include "worker.hpp"

namespace gobo {
namespace {

class LiveInput {
public:
    LiveInput(const Input& input, Host& host, const Warn& warn)
        : opening_(std::async(std::launch::async, [this, input, &host, warn] {
              return std::make_unique<SourceReader>(input, host, closing_, warn);
          })) {}
    ~LiveInput() { closing_ = true; }

    /// Throws if it cannot be opened.
    bool is_opening() {
        if (opening_.valid() && is_ready(opening_)) reader_ = opening_.get();
        return opening_.valid();
    }

    /// Throws once, if it fails.
    void update() try {
        if (is_opening() || !reader_ || has_failed_) return;
        reader_->set_wanted(true);
        if (const auto arrival = reader_->take(Clock::now()).picture) newest = arrival->frame;
    } catch (const Error&) {
        has_failed_ = true;
        throw;
    }

    std::optional<Frame> newest;

private:
    StopFlag closing_ = false;
    bool has_failed_ = false;
    std::unique_ptr<SourceReader> reader_;
    std::future<std::unique_ptr<SourceReader>> opening_;
};

}  // namespace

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
    const auto opened = std::make_shared<std::map<std::string, LiveInput>>();
    for (const auto& [name, input] : inputs) opened->try_emplace(name, input, host, warn);
    const Clock::time_point deadline = Clock::now() + std::chrono::seconds(2);
    for (auto& [name, input] : *opened) {
        while (input.is_opening() && !stop && Clock::now() < deadline)
            std::this_thread::sleep_for(poll_interval / 5);
        if (input.is_opening()) warn(fmt::format("input {} has no picture yet; going on without it", name));
    }
    return [opened, warn](Ticks /*time*/) {
        const auto frames = std::make_shared<InputFrames>();
        for (auto& [name, input] : *opened) {
            try {
                input.update();
            } catch (const Error& error) {
                warn(fmt::format("input {}: {}; going on without it", name, error.what()));
            }
            if (input.newest) frames->emplace(name, *input.newest);
        }
        return frames;
    };
}

}  // namespace gobo
