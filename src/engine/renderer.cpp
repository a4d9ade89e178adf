#include "renderer.hpp"

#include <algorithm>

#include "convert.hpp"
#include "fail.hpp"
#include "gl_transfer.hpp"

namespace gobo {
namespace {

/// A fault in what a file asks for is not a fault in how Gobo was called.
template <class Work>
void for_effect(const EffectSpec& effect, Work work) try {
    work();
} catch (const Error& error) {
    if (effect.origin.empty()) throw;
    fail("{}: {}", effect.origin, error.what());
}

bool has_both_forms(const EffectType* type) {
    return type->make_cpu && type->make_gl;
}

bool has_modulated_speed(const EffectSpec& effect) {
    const std::vector<ParamSpec>& params = effect.type->params;
    const auto speed = std::ranges::find(params, "speed", &ParamSpec::name);
    return speed != params.end() && modulator_in(effect.values[speed - params.begin()]) != nullptr;
}

/// Counts the time that `work` takes as the stage's.
template <class Work>
auto clocked(Stage& stage, Work work) {
    const auto began = std::chrono::steady_clock::now();
    auto result = work();
    stage.clocked += std::chrono::steady_clock::now() - began;
    return result;
}

void end_events(Stage& stage) {
    bool fired = false;
    for (std::size_t i = 0; i < stage.values.size(); ++i) {
        if (stage.type->params[i].type == ParamType::event)
            fired |= std::exchange(std::get<bool>(stage.values[i]), false);
    }
    if (fired) stage.effect->adjust(stage.values);
}

}  // namespace

struct Renderer::Gpu {
    explicit Gpu(gl::Context& current)
        : context(current),
          upload(context),
          recolor(context),
          timers(context.is_hardware() ? max_effects : 0) {}
    ~Gpu() { context.release_attachments(); }

    gl::Context& context;
    gl::Uploader upload;
    gl::Downloader download;
    gl::Recolorer recolor;
    /// None on a software renderer, whose work they miss.
    std::vector<gl::Timer> timers;
};

Renderer::Renderer(const ChainSpec& chain, const RendererOptions& options, Host& host)
    : options_(options), host_(host), threads_(options.threads) {
    load(chain);
}

Renderer::~Renderer() = default;

void Renderer::apply(std::span<const ChainEdit> edits) {
    edited_ = chain_;
    for (const ChainEdit& change : edits) apply_edit(edited_, change);
    load(edited_);
}

void Renderer::load(const ChainSpec& chain) {
    check_inputs(chain, options_.inputs);
    const bool same = has_same_effects(chain_, chain);
    std::vector<Stage> made = same ? std::vector<Stage>() : make_stages(chain);
    const auto is_kept = [&](std::size_t i) { return same || !made[i].effect; };
    for (std::size_t i = 0; i < chain.size(); ++i) {
        try {
            if (is_kept(i)) for_effect(chain[i], [&] { configure(i, chain[i]); });
        } catch (...) {
            for (std::size_t done = 0; done <= i; ++done)
                error_from([&] { is_kept(done) ? configure(done, chain_[done]) : void(); });
            throw;
        }
    }
    if (!same) {
        for (std::size_t i = 0; i < made.size(); ++i) {
            if (gpu_ && !gpu_->timers.empty()) gpu_->timers[i] = {};
            if (!is_kept(i)) continue;
            made[i].effect = std::move(stages_[i].effect);
            made[i].prefilter = std::move(stages_[i].prefilter);
            made[i].layer = std::move(stages_[i].layer);
            made[i].values = std::move(stages_[i].values);
        }
        stages_ = std::move(made);
        planned_for_.reset();
    }
    for (std::size_t i = 0; i < chain.size(); ++i) {
        if (std::exchange(stages_[i].enabled, chain[i].enabled) != chain[i].enabled) planned_for_.reset();
    }
    chain_ = chain;
    clear_events(chain_);
}

/// `programs` keeps the shaders that had to be tried, so that their effects do not compile them again.
std::vector<Device> Renderer::choose_devices(const ChainSpec& chain,
                                             std::vector<std::shared_ptr<const void>>& programs) {
    std::vector<const EffectType*> types;
    for (const EffectSpec& effect : chain) types.push_back(effect.type.get());
    const auto has_hardware_gpu = [&] {
        // OpenGL that was loaded only to look for a GPU may fail to start.
        if (!has_hardware_gpu_) {
            has_hardware_gpu_ = false;
            error_from([&] { has_hardware_gpu_ = host_.gl().is_hardware() && host_.gl().has_compute(); });
        }
        return *has_hardware_gpu_;
    };
    if (may_compute_) {
        std::vector<Device> devices = assign_devices(types, options_.backend, has_hardware_gpu,
                                                     options_.gpu_ends, host_.may_have_gpu());
        const std::exception_ptr fault = error_from([&] {
            for (std::size_t i = 0; i < types.size(); ++i) {
                if (devices[i] == Device::cpu || !has_both_forms(types[i])) continue;
                if (types[i]->precompile) {
                    programs.push_back(types[i]->precompile(host_.gl()));
                } else if (!host_.gl().has_compute()) {
                    fail("{} has no compute shaders, which need OpenGL 4.3", host_.gl().renderer());
                }
            }
        });
        if (!fault) return devices;
        give_up_compute(message_of(fault));
    }
    return assign_devices(types, Backend::cpu, has_hardware_gpu);
}

/// A stage has no effect where the one that is running can go on.
std::vector<Stage> Renderer::make_stages(const ChainSpec& chain) {
    check_chain_length(chain.size());
    std::vector<std::shared_ptr<const void>> programs;
    const std::vector<Device> devices = choose_devices(chain, programs);
    if (!gpu_ && std::ranges::count(devices, Device::gl) > 0) gpu_ = std::make_unique<Gpu>(host_.gl());

    std::vector<Stage> stages;
    for (std::size_t i = 0; i < chain.size(); ++i) {
        Stage& stage = stages.emplace_back(Stage{chain[i].type, devices[i]});
        const auto layer_values = resolve(stage, chain[i]);
        for (const ParamSpec& spec : stage.type->params) {
            stage.defaults.push_back(
                spec.parse(options_.text_only ? spec.initial_for_text.value_or(spec.initial) : spec.initial));
            stage.values.push_back(stage.resolved[stage.values.size()].value_or(stage.defaults.back()));
        }
        stage.next = stage.values;
        if (i >= stages_.size() || !is_same_type(*stages_[i].type, *stage.type) ||
            stages_[i].device != stage.device) {
            for_effect(chain[i], [&] {
                stage.layer = std::make_unique<Layer>(
                    host_, stage.type->lies_over_input && (i > 0 || options_.has_video));
                stage.layer->configure(layer_values);
                make_effect(stage);
            });
        }
    }
    return stages;
}

void Renderer::give_up_compute(const std::string& cause) {
    may_compute_ = false;
    planned_for_.reset();
    host_.warn(cause + "; what can run on the CPU runs there");
    for (Stage& stage : stages_) {
        if (!has_both_forms(stage.type.get()) || stage.device == Device::cpu) continue;
        stage.device = Device::cpu;
        make_effect(stage);
    }
}

void Renderer::make_effect(Stage& stage) {
    auto effect =
        (stage.device == Device::gl ? stage.type->make_gl : stage.type->make_cpu)({host_, threads_});
    effect->configure(stage.values);
    if (last_size_) effect->prepare(*last_size_);
    stage.effect = std::move(effect);
    if (stage.type->prefiltering != EffectType::Prefiltering::none)
        stage.prefilter = std::make_unique<Prefilter>(Services{host_, threads_});
}

std::span<const std::optional<Value>> Renderer::resolve(Stage& stage, const EffectSpec& effect) const {
    stage.resolved.resize(effect.values.size());
    for (std::size_t i = 0; i < effect.values.size(); ++i) {
        if (const Modulator* modulator = modulator_in(effect.values[i])) {
            stage.resolved[i] =
                modulator_inputs_ ? modulator->value(*modulator_inputs_) : modulator->resting_value();
        } else {
            stage.resolved[i] = effect.values[i];
        }
    }
    return std::span(stage.resolved).subspan(stage.type->params.size());
}

void Renderer::modulate(const Frame& frame, const FrameContext& frame_context) {
    modulator_inputs_ = {frame_context.pts, frame_context.seed, frame.audio, frame_context.controls};
    for (std::size_t i = 0; i < chain_.size(); ++i) {
        if (chain_[i].enabled && std::ranges::any_of(chain_[i].values, modulator_in))
            for_effect(chain_[i], [&] { configure(i, chain_[i]); });
    }
}

void Renderer::configure(std::size_t index, const EffectSpec& effect) {
    Stage& stage = stages_[index];
    if (stage.layer->configure(resolve(stage, effect))) planned_for_.reset();
    bool structural = false;
    for (std::size_t i = 0; i < stage.values.size(); ++i) {
        const ParamSpec& spec = stage.type->params[i];
        // Only a frame ends an event.
        const bool fired = spec.type == ParamType::event && std::get<bool>(stage.values[i]);
        stage.next[i] = fired ? stage.values[i] : stage.resolved[i] ? *stage.resolved[i] : stage.defaults[i];
        structural |= !spec.is_continuous() && stage.next[i] != stage.values[i];
    }
    if (stage.next == stage.values) return;
    if (structural) {
        stage.effect->configure(stage.next);
        try {
            if (last_size_) stage.effect->prepare(*last_size_);
        } catch (const Error&) {
            stage.effect->configure(stage.values);
            throw;
        }
    } else {
        stage.effect->adjust(stage.next);
    }
    stage.values.swap(stage.next);
    if (structural || !plan_holds(index)) planned_for_.reset();
}

/// A continuous value changes the plan only where a colour needs more chroma, or gives the frame alpha, or
/// takes it away.
bool Renderer::plan_holds(std::size_t index) const {
    if (!planned_for_) return false;
    FrameFormat input = *planned_for_;
    for (const Step& step : steps_) {
        if (step.kind == Step::Kind::render && step.stage == index) {
            const Effect& effect = *stages_[index].effect;
            return effect.takes(input.layout) &&
                   (effect.can_write_yuv420() || effect.output_format(input) == step.format);
        }
        input = step.format;
    }
    return true;
}

void Renderer::reset_memory() {
    person_.forget();
    for (Stage& stage : stages_) {
        stage.layer->forget();
        // If its font or palette has gone since it was read, that is no reason to stop drawing.
        if (stage.type->make_cpu && !stage.type->precompile) {
            error_from([&] { make_effect(stage); });
        } else if (stage.prefilter) {
            stage.prefilter = std::make_unique<Prefilter>(Services{host_, threads_});
        }
    }
}

const Stage* Renderer::last_stage() const {
    const auto last =
        std::find_if(stages_.rbegin(), stages_.rend(), [](const Stage& stage) { return stage.enabled; });
    return last != stages_.rend() ? &*last : nullptr;
}

std::optional<Size> Renderer::cell_size() const {
    const Stage* last = last_stage();
    return last != nullptr && !last->layer->shows_mask() ? last->effect->cell_size() : std::nullopt;
}

bool Renderer::ends_on_gpu() const {
    const Stage* last = last_stage();
    return last != nullptr && last->device == Device::gl && last->layer->is_plain();
}

bool Renderer::starts_in_memory() const {
    bool is_first = true;
    return std::ranges::any_of(stages_, [&](const Stage& stage) {
        if (!stage.enabled) return false;
        const auto layer_values =
            std::span(chain_[&stage - stages_.data()].values).subspan(stage.values.size());
        const bool is_on_cpu = stage.device == Device::cpu || !stage.layer->is_plain() ||
                               std::ranges::any_of(layer_values, modulator_in);
        return (std::exchange(is_first, false) && is_on_cpu) || stage.layer->needs_source();
    });
}

std::vector<Memory> Renderer::memories() const {
    std::vector<Memory> all(stages_.size());
    std::ranges::transform(stages_, all.begin(), [this](const Stage& stage) {
        if (!stage.enabled) return Memory::none;
        // A look's clock adds up its speed from the first frame on. A user's shader may not read that clock.
        if (stage.type->precompile && has_modulated_speed(chain_[&stage - stages_.data()]))
            return stage.type->source ? Memory::unknown : Memory::lasts;
        const bool prefilters = stage.prefilter && (stage.prefilter_settings().holds ||
                                                    stage.prefilter_settings().light.amount > 0);
        return std::max(stage.effect->memory(),
                        prefilters || stage.layer->needs_person() ? Memory::fades : Memory::none);
    });
    return all;
}

std::vector<Step> Renderer::plan_for(const FrameFormat& input) const {
    const bool on_gl = gpu_ && may_compute_ && host_.gl().has_compute() &&
                       (options_.backend == Backend::gl || host_.gl().is_hardware());
    return plan_steps(stages_, input,
                      {.recolor_on_gl = on_gl,
                       .yuv_out = options_.yuv_out,
                       .prefilter_on_gl = options_.backend == Backend::gl || options_.gpu_ends.input});
}

Frame Renderer::convert(const Step& step, Frame frame) {
    if (step.device == Device::cpu)
        return reformat(frame, step.format, converted_[step.format.is_rgb() ? 0 : 1]);
    if (frame.format.is_rgb() != step.format.is_rgb()) return gpu_->recolor(frame, step.format);
    frame.format = step.format;
    return frame;
}

Frame Renderer::analyse(const Frame& source) {
    Frame frame = source;
    bool has_looked = false;
    for (Stage& stage : stages_) {
        if (!stage.enabled) continue;
        frame = clocked(stage, [&] {
            if (stage.layer->needs_person() && !std::exchange(has_looked, true)) person_.update(source);
            return stage.layer->read_source(source, frame);
        });
    }
    return frame;
}

FrameFormat Renderer::output_format(const FrameFormat& input) const {
    return last_stage() != nullptr ? plan_for(input).back().format : input;
}

std::string Renderer::explain(const FrameFormat& input) const {
    return describe(plan_for(input), stages_);
}

Frame Renderer::render(const Step& step, const Frame& frame, const FrameContext& frame_context, Needs needs) {
    gl::Timer* timer =
        step.device == Device::gl && !gpu_->timers.empty() ? &gpu_->timers[step.stage] : nullptr;
    Stage& stage = stages_[step.stage];
    ++stage.frames;
    needs.format = &step.format;
    const auto draw = [&] {
        Frame output = stage.effect->render(frame, frame_context, needs);
        end_events(stage);
        return output;
    };
    if (timer != nullptr) {
        const gl::Timer::Span span(*timer);
        return draw();
    }
    return clocked(stage, [&] {
        Frame output = draw();
        if (step.device == Device::gl) glFinish();
        return output;
    });
}

Renderer::Pending Renderer::start(const Frame& frame, const FrameContext& frame_context, Needs needs) {
    modulate(frame, frame_context);
    // Compute shaders are compiled as they are first used.
    try {
        return run_steps(frame, frame_context, needs);
    } catch (const gl::KernelError& error) {
        give_up_compute(error.what());
    }
    return run_steps(frame, frame_context, needs);
}

Renderer::Pending Renderer::run_steps(Frame frame, const FrameContext& frame_context, Needs needs) {
    if (planned_for_ != frame.format) steps_ = plan_for(frame.format);
    planned_for_ = frame.format;
    last_size_ = frame.format.size;
    const std::shared_ptr<const AudioAnalysis> audio = frame.audio;
    FrameContext now = frame_context;
    now.audio = audio.get();
    const Ticks pts = frame.pts;
    const Ticks duration = frame.duration;
    // If the first effect is on the CPU, a frame that comes as a texture must have its planes too.
    if (frame.fetch)
        frame = frame.fetched(!steps_.empty() && steps_.front().kind == Step::Kind::upload ? &host_.gl()
                                                                                           : nullptr);
    Needs drawn = needs;
    drawn.pixels |= needs.texture;
    Pending download;
    std::shared_ptr<const CellGrid> cells;
    for (const Step& step : steps_) {
        // The steps after the last effect have none.
        Stage* const stage = stages_.data() + step.stage;
        switch (step.kind) {
            case Step::Kind::convert: frame = convert(step, frame); break;
            case Step::Kind::upload:
                if (!frame.texture || &step != &steps_.front()) frame = gpu_->upload(frame);
                break;
            case Step::Kind::analyse: frame = analyse(frame); break;
            case Step::Kind::mask:
                now.mask =
                    clocked(*stage, [&] { return stage->layer->begin(frame, now, person_, *stage->effect); });
                break;
            case Step::Kind::merge:
                frame = clocked(*stage, [&] { return stage->layer->end(frame); });
                frame.cells = cells ? stage->layer->masked_cells(cells) : nullptr;
                now.mask = nullptr;
                break;
            case Step::Kind::prefilter:
                frame = clocked(*stage, [&] {
                    Frame lit = (*stage->prefilter)(frame, step.device, stage->prefilter_settings(), now.dt);
                    // Mesa 20's software renderer would start a compute shader before this draw had ended.
                    if (step.device == Device::gl && gpu_->timers.empty()) glFinish();
                    return lit;
                });
                break;
            case Step::Kind::render:
                frame = render(step, frame, now,
                               stage != last_stage()      ? Needs{}
                               : stage->layer->is_plain() ? drawn
                                                          : Needs{.cells = needs.cells});
                cells = frame.cells;
                break;
            case Step::Kind::download:
                if (&step != &steps_.back()) {
                    frame = gpu_->download.start(frame)();
                } else if (needs.pixels) {
                    download = gpu_->download.start(frame);
                }
                if (!needs.texture) frame.texture.reset();
                break;
        }
    }
    return [frame = std::move(frame), download = std::move(download), pts, duration] {
        Frame finished = download ? download() : frame;
        finished.texture = frame.texture;
        finished.cells = frame.cells;
        finished.pts = pts;
        finished.duration = duration;
        return finished;
    };
}

std::vector<EffectTime> Renderer::times() {
    std::vector<EffectTime> times;
    for (std::size_t i = 0; i < stages_.size(); ++i) {
        std::chrono::duration<double, std::milli> total = stages_[i].clocked;
        if (gpu_ && !gpu_->timers.empty()) total += gpu_->timers[i].total();
        times.push_back({stages_[i].type->name, stages_[i].device,
                         total.count() / std::max<double>(stages_[i].frames, 1), stages_[i].frames,
                         chain_[i].id});
    }
    return times;
}

}  // namespace gobo
