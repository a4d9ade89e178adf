#include "gobo/engine.hpp"

#include "basic_host.hpp"
#include "chain.hpp"
#include "fail.hpp"

namespace gobo {

struct Engine::State {
    BasicHost host;
    ChainOptions options;
    std::unique_ptr<Chain> chain;
    Moment last{.index = -1};
    Frame output;
};

Engine::Engine(int threads) : state_(std::make_unique<State>()) {
    state_->options = {.backend = Backend::cpu, .threads = threads};
    set_chain({});
}

Engine::~Engine() = default;
Engine::Engine(Engine&& other) noexcept = default;
Engine& Engine::operator=(Engine&& other) noexcept = default;

void Engine::set_chain(const std::vector<EffectRequest>& effects) {
    state_->chain = std::make_unique<Chain>(effects, state_->options, state_->host);
}

void Engine::set(std::size_t index, const std::string& parameter, const std::string& value) {
    state_->chain->set(index, parameter, value);
}

ImageView Engine::process(const ImageView& input, double seconds) {
    check_frame_size(input.width, input.height);
    if (input.pixels == nullptr || std::abs(input.stride) < 4 * input.width) {
        fail<UsageError>("an image {} pixels wide needs pixels and a stride of at least {}", input.width,
                         4 * input.width);
    }
    Frame frame{.format = {.size = {input.width, input.height}, .alpha = true}, .pts = from_seconds(seconds)};
    // Effects only read their input.
    frame.planes[0] = {const_cast<std::uint8_t*>(input.pixels), input.stride};

    const Moment& last = state_->last;
    const Moment now{
        .pts = frame.pts, .dt = last.index < 0 ? Ticks() : frame.pts - last.pts, .index = last.index + 1};
    state_->output = state_->chain->start(frame, now)();
    state_->last = now;
    const Plane& result = state_->output.planes[0];
    return {result.data, input.width, input.height, result.stride};
}

}  // namespace gobo
