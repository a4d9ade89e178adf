#include "gobo/engine.hpp"

#include <algorithm>

#include "audio_analyzer.hpp"
#include "fail.hpp"
#include "frame_clock.hpp"
#include "gl_host.hpp"
#include "picture_decoder.hpp"
#include "preset.hpp"
#include "renderer.hpp"
#include "tempo.hpp"
#include "worker.hpp"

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

struct Engine::State {
    struct PictureHost final : GlHost {
        Frame decode_picture(const Bytes& bytes, PictureUse use) override {
            return decode_png_or_jpeg(bytes, use);
        }
    };

    ~State() {
        run([&] {
            renderer.reset();
            host.reset();
        });
    }

    template <class Work>
    void run(Work work) {
        gl_thread ? gl_thread->post(std::move(work)).get() : work();
    }

    void load(const ChainSpec& chain) {
        if (!gl_thread &&
            !std::ranges::all_of(chain, [](const auto& effect) { return bool(effect.type->make_cpu); }))
            gl_thread.emplace();
        run([&] { renderer = std::make_unique<Renderer>(chain, options, *host); });
    }

    RendererOptions options;
    std::optional<PictureHost> host{std::in_place};
    std::unique_ptr<Renderer> renderer;
    std::shared_ptr<InputFrames> inputs = std::make_shared<InputFrames>();
    std::shared_ptr<const ControlValues> controls;
    LiveAudioAnalyzer audio;
    FrameClock clock;
    Frame output;
    /// OpenGL has a thread to itself, so the caller's own context is never disturbed, and any thread may
    /// call.
    std::optional<Worker> gl_thread;
};

Engine::Engine(int threads) : state_(std::make_unique<State>()) {
    state_->options.threads = threads;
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
    if (!is_plain_name(name)) fail<UsageError>("an input's name has no dot or slash, unlike '{}'", name);
    const Frame given = frame_of(picture);
    const Frame copied = FramePool().make(given.format);
    copy_plane(given, copied, 0);
    if (state_->inputs->insert_or_assign(name, copied).second) {
        state_->options.inputs.push_back(name);
        state_->renderer->set_inputs(state_->options.inputs);
    }
}

void Engine::set_chain(const std::vector<EffectRequest>& effects) {
    state_->load(make_chain(effects));
}

void Engine::load_preset(const std::string& name) {
    state_->load(gobo::load_preset(name));
}

void Engine::set(std::size_t index, const std::string& parameter, const std::string& value) {
    Renderer& renderer = *state_->renderer;
    state_->run([&] { renderer.apply(parse_edit(effect_at(renderer.chain(), index), parameter, value)); });
}

void Engine::set_tempo(double bpm) {
    Tempo::spec().check(bpm);
    state_->controls = std::make_shared<ControlValues>(ControlValues{.bpm = bpm});
}

void Engine::add_audio(const float* samples, std::size_t frames, int channels, int sample_rate) {
    if (samples == nullptr && frames > 0) fail<UsageError>("add_audio needs samples");
    state_->audio.push({samples, frames * std::max(channels, 0)}, channels, sample_rate);
}

ImageView Engine::process(const ImageView& input, double seconds) {
    Frame frame = frame_of(input);
    frame.pts = from_seconds(seconds);
    FrameClock clock = state_->clock;
    FrameContext context = clock.next(frame.pts);
    context.inputs = state_->inputs;
    context.controls = state_->controls;
    frame.audio = state_->audio.analyze(context.dt);
    state_->run([&] { state_->output = state_->renderer->start(frame, context)(); });
    state_->clock = clock;
    const Plane& result = state_->output.planes[0];
    return {result.data, input.width, input.height, result.stride};
}

}  // namespace gobo
