#include "gobo/engine.hpp"

#include <algorithm>

#include "fail.hpp"
#include "frame_clock.hpp"
#include "gl_host.hpp"
#include "picture_decoder.hpp"
#include "preset.hpp"
#include "renderer.hpp"
#include "worker.hpp"

namespace gobo {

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
    const auto type = find_effect(effect);
    std::vector<ParameterInfo> all;
    for (const ParamSpec& spec : type->params) {
        all.push_back({spec.name, std::string(type_name(spec.type)), spec.initial, spec.min, spec.max,
                       spec.choices, spec.unit, spec.help, spec.is_continuous()});
    }
    return all;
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

ImageView Engine::process(const ImageView& input, double seconds) {
    check_frame_size(input.width, input.height);
    if (input.pixels == nullptr || std::abs(input.stride) < 4 * input.width) {
        fail<UsageError>("an image {} pixels wide needs pixels and a stride of at least {}", input.width,
                         4 * input.width);
    }
    Frame frame{.format = {.size = {input.width, input.height}, .alpha = true}, .pts = from_seconds(seconds)};
    // Effects only read their input.
    frame.planes[0] = {const_cast<std::uint8_t*>(input.pixels), input.stride};

    FrameClock clock = state_->clock;
    state_->run([&] { state_->output = state_->renderer->start(frame, clock.next(frame.pts))(); });
    state_->clock = clock;
    const Plane& result = state_->output.planes[0];
    return {result.data, input.width, input.height, result.stride};
}

}  // namespace gobo
