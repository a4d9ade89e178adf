#include "gobo/engine.hpp"

#include <algorithm>

#include "embedded_renderer.hpp"
#include "fail.hpp"
#include "preset.hpp"

namespace gobo {

namespace {

std::vector<ParameterInfo> described(std::span<const ParamSpec> params) {
    std::vector<ParameterInfo> all;
    for (const ParamSpec& spec : params) {
        all.push_back({spec.name, std::string(type_name(spec.type)), spec.initial, spec.min, spec.max,
                       spec.choices, spec.unit, spec.help, spec.is_continuous()});
    }
    return all;
}

Frame frame_of(const ImageView& image) {
    check_frame_size(image.width, image.height);
    if (image.pixels == nullptr || std::abs(image.stride) < 4 * image.width) {
        fail<UsageError>("an image {} pixels wide needs pixels and a stride of at least {}", image.width,
                         4 * image.width);
    }
    Frame frame{.format = {.size = {image.width, image.height}, .alpha = true}};
    // Effects only read their input.
    frame.planes[0] = {const_cast<std::uint8_t*>(image.pixels), image.stride};
    return frame;
}

}  // namespace

struct Engine::State : EmbeddedRenderer {
    using EmbeddedRenderer::EmbeddedRenderer;

    Frame output;
};

Engine::Engine(int threads) : state_(std::make_unique<State>(EmbeddedRenderer::Options{.threads = threads})) {
    set_chain({});
}

Engine::~Engine() = default;
Engine::Engine(Engine&& other) noexcept = default;
Engine& Engine::operator=(Engine&& other) noexcept = default;

std::vector<std::string> Engine::effects() {
    std::vector<std::string> names;
    std::ranges::transform(builtin_effects(), std::back_inserter(names), &EffectType::name);
    return names;
}

std::vector<ParameterInfo> Engine::parameters(const std::string& effect) {
    return described(find_effect(effect)->params);
}

std::vector<ParameterInfo> Engine::layer_parameters() {
    return described(layer_params());
}

void Engine::set_input(const std::string& name, const ImageView& picture) {
    state_->set_input(name, frame_of(picture));
}

void Engine::set_chain(const std::vector<EffectRequest>& effects) {
    state_->restart(make_chain(effects));
}

void Engine::load_preset(const std::string& name) {
    state_->restart(gobo::load_preset(name));
}

void Engine::set(std::size_t index, const std::string& parameter, const std::string& value) {
    state_->apply(parse_edit(effect_at(state_->chain(), index), parameter, value));
}

void Engine::set_tempo(double bpm) {
    state_->set_tempo(bpm);
}

void Engine::add_audio(const float* samples, std::size_t frames, int channels, int sample_rate) {
    state_->add_audio(samples, frames, channels, sample_rate);
}

ImageView Engine::process(const ImageView& input, double seconds) {
    state_->output = state_->render(frame_of(input), seconds);
    const Plane& result = state_->output.planes[0];
    return {result.data, input.width, input.height, result.stride};
}

}  // namespace gobo
