#include "embedded_renderer.hpp"

#include <algorithm>

#include "fail.hpp"
#include "picture_decoder.hpp"
#include "tempo.hpp"

namespace gobo {
namespace {

ParamSpec share_named(const char* name) {
    return {.name = name, .initial = "0", .min = 0, .max = 1};
}

}  // namespace

Frame EmbeddedRenderer::PictureHost::decode_picture(const Bytes& bytes, PictureUse use) {
    return decode_png_or_jpeg(bytes, use);
}

void EmbeddedRenderer::PictureHost::warn(const std::string& message) {
    if (options.warn) options.warn(message);
}

EmbeddedRenderer::EmbeddedRenderer(Options options) : options_(std::move(options)) {}

EmbeddedRenderer::~EmbeddedRenderer() {
    run([&] {
        renderer_.reset();
        host_.reset();
    });
}

void EmbeddedRenderer::start_gl_thread_for(const ChainSpec& chain) {
    if (!gl_thread_ && std::ranges::any_of(chain, [](const auto& effect) { return !effect.type->make_cpu; }))
        gl_thread_.emplace();
}

Renderer& EmbeddedRenderer::loaded() const {
    if (!renderer_) fail<UsageError>("no chain has been loaded");
    return *renderer_;
}

void EmbeddedRenderer::load(const ChainSpec& chain) {
    if (!renderer_) return restart(chain);
    start_gl_thread_for(chain);
    run([&] { renderer_->load(chain); });
}

void EmbeddedRenderer::restart(const ChainSpec& chain) {
    start_gl_thread_for(chain);
    const RendererOptions options{.threads = options_.threads, .inputs = input_names_};
    run([&] { renderer_ = std::make_unique<Renderer>(chain, options, *host_); });
    clock_ = FrameClock(options_.seed);
}

void EmbeddedRenderer::apply(const ChainEdit& change) {
    run([&] { loaded().apply(change); });
}

const ChainSpec& EmbeddedRenderer::chain() const {
    return loaded().chain();
}

void EmbeddedRenderer::set_input(const std::string& name, const Frame& picture) {
    if (!is_plain_name(name) || name.starts_with('@'))
        fail<UsageError>("an input's name has no dot, slash or @, unlike '{}'", name);
    const Frame copied = FramePool().make(picture.format);
    for (int plane = 0; plane < picture.format.plane_count(); ++plane) copy_plane(picture, copied, plane);
    if (inputs_->insert_or_assign(name, copied).second) {
        input_names_.push_back(name);
        if (renderer_) renderer_->set_inputs(input_names_);
    }
}

void EmbeddedRenderer::set_mix(double mix) {
    share_named("mix").check(mix);
    mix_ = mix;
}

void EmbeddedRenderer::set_tempo(double bpm) {
    Tempo::spec().check(bpm);
    controls_->bpm = bpm;
}

void EmbeddedRenderer::set_control(std::string_view source, double value) {
    const ParamSpec spec = share_named("control");
    spec.check(value);
    Modulator named;
    error_from([&] { named = Modulator::parse(spec, fmt::format("0..1:{}", source)); });
    const auto share = static_cast<float>(value);
    switch (named.source) {
        case Modulator::Source::cc: controls_->cc.at(named.number) = share; break;
        case Modulator::Source::note: controls_->notes.at(named.number) = share; break;
        case Modulator::Source::osc: controls_->osc[named.address] = share; break;
        default: fail<UsageError>("'{}' is not a controller; write cc:21, note:36 or osc:/address", source);
    }
}

void EmbeddedRenderer::add_audio(const float* samples, std::size_t frames, int channels, int sample_rate) {
    if (samples == nullptr && frames > 0) fail<UsageError>("add_audio needs samples");
    const std::scoped_lock lock(audio_mutex_);
    audio_.push({samples, frames * std::max(channels, 0)}, channels, sample_rate);
}

FrameFormat EmbeddedRenderer::output_format(const FrameFormat& input) {
    return run([&] { return loaded().output_format(input); });
}

Frame EmbeddedRenderer::render(Frame frame, double seconds) {
    Renderer& renderer = loaded();
    // Ticks hold 400 years.
    if (!(std::abs(seconds) <= 1e10)) fail<UsageError>("{} is not a frame's time in seconds", seconds);
    frame.pts = from_seconds(seconds);
    FrameClock clock = clock_;
    FrameContext context = clock.next(frame.pts, pointer_);
    context.inputs = inputs_;
    context.controls = controls_;
    {
        const std::scoped_lock lock(audio_mutex_);
        frame.audio = audio_.analyze(context.dt);
    }
    const Frame result = run([&] { return renderer.start(frame, context)(); });
    clock_ = clock;
    return mix_ < 1 ? merge_(frame, result, std::nullopt, {.mix = mix_}) : result;
}

}  // namespace gobo
