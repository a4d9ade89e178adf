#include "chain.hpp"

#include <algorithm>

#include "fail.hpp"
#include "gl_transfer.hpp"
#include "reformat.hpp"

namespace gobo {
namespace {

void assign(const EffectType& type, Values& values, std::string_view parameter, std::string_view text) {
    const std::size_t index = find_param(type, parameter);
    at_origin(type.name, [&] { values[index] = type.params[index].parse(text); });
}

Values values_for(const EffectType& type, const EffectRequest& request, bool text_only) {
    Values values;
    for (const ParamSpec& spec : type.params) {
        values.push_back(spec.parse(text_only ? spec.initial_for_text.value_or(spec.initial) : spec.initial));
    }
    for (const auto& [parameter, text] : request.params) assign(type, values, parameter, text);
    return values;
}

bool is_same(const EffectType& a, const EffectType& b) {
    return &a == &b || (a.source && b.source && *a.source == *b.source);
}

/// A shader takes new values without losing its buffers or its clock, once a fresh one has shown that they
/// work.
bool carries_on(Stage& old, const Stage& next) try {
    if (!next.effect || !next.type->precompile || !is_same(*old.type, *next.type)) return false;
    old.effect->configure(next.values);
    return true;
} catch (const Error&) {
    return false;
}

void end_events(Stage& stage) {
    bool fired = false;
    for (std::size_t i = 0; i < stage.values.size(); ++i) {
        if (stage.type->params[i].type == ParamType::event)
            fired |= std::exchange(std::get<bool>(stage.values[i]), false);
    }
    if (fired) stage.effect->configure(stage.values);
}

}  // namespace

struct Chain::Gpu {
    explicit Gpu(gl::Context& context)
        : upload(context), recolor(context), timers(context.is_hardware() ? max_effects : 0) {}

    gl::Uploader upload;
    gl::Downloader download;
    gl::Recolorer recolor;
    /// None on a software renderer, whose work they miss.
    std::vector<gl::Timer> timers;
};

Chain::Chain(std::span<const EffectRequest> effects, const ChainOptions& options, Host& host,
             std::span<const std::string> origins)
    : options_(options), host_(host), threads_(options.threads) {
    replace(effects, origins);
}

Chain::~Chain() = default;

void Chain::replace(std::span<const EffectRequest> effects, std::span<const std::string> origins) {
    if (effects.size() > max_effects) {
        fail<UsageError>("a chain of {} effects is past the limit of {}", effects.size(), max_effects);
    }
    const auto for_each_effect = [&](const auto& work) {
        for (std::size_t i = 0; i < effects.size(); ++i) {
            try {
                work(i);
            } catch (const Error& error) {
                if (i >= origins.size()) throw;
                // The fault is in a file, and not in how Gobo was called.
                fail("{}: {}", origins[i], error.what());
            }
        }
    };
    // Names and values are all checked before OpenGL or any file is touched.
    std::vector<const EffectType*> types;
    std::vector<Stage> stages;
    for_each_effect([&](std::size_t i) {
        const auto type = find_effect(options_.registry, effects[i].name);
        types.push_back(type.get());
        stages.push_back({.type = type,
                          .values = values_for(*type, effects[i], options_.text_only),
                          .request = effects[i]});
    });

    const std::vector<Place> places =
        place_effects(types, options_.backend, [&] { return host_.gl().is_hardware(); }, options_.gpu_ends);
    if (!gpu_ && std::ranges::count(places, Place::gl) > 0) gpu_ = std::make_unique<Gpu>(host_.gl());
    for_each_effect([&](std::size_t i) {
        Stage& stage = stages[i];
        stage.place = places[i];
        if (i < stages_.size() && is_same(*stages_[i].type, *stage.type) && stages_[i].place == stage.place &&
            stages_[i].values == stage.values) {
            return;
        }
        stage.effect = make_effect(stage);
    });

    for (std::size_t i = 0; i < stages.size(); ++i) {
        if (i < stages_.size() && carries_on(stages_[i], stages[i])) stages[i].effect.reset();
        if (!stages[i].effect) stages[i].effect = std::move(stages_[i].effect);
        if (gpu_ && !gpu_->timers.empty()) gpu_->timers[i] = {};
    }
    stages_ = std::move(stages);
    planned_for_.reset();
}

std::unique_ptr<Effect> Chain::make_effect(const Stage& stage) {
    auto effect = (stage.place == Place::gl ? stage.type->make_gl : stage.type->make_cpu)({host_, threads_});
    effect->configure(stage.values);
    if (last_size_) effect->prepare(*last_size_);
    return effect;
}

Stage& Chain::stage_at(std::size_t index) {
    if (index >= stages_.size()) fail<UsageError>("the chain has no effect at index {}", index);
    return stages_[index];
}

void Chain::set(std::size_t index, std::span<const Assignment> params) {
    Stage& stage = stage_at(index);
    Values values = stage.values;
    for (const auto& [parameter, text] : params) {
        const std::size_t at = find_param(*stage.type, parameter);
        // Only a frame ends an event.
        const bool fired = stage.type->params[at].type == ParamType::event && std::get<bool>(values[at]);
        if (!fired) assign(*stage.type, values, parameter, text);
    }
    if (values != stage.values) {
        stage.effect->configure(values);
        try {
            if (last_size_) stage.effect->prepare(*last_size_);
        } catch (const Error&) {
            stage.effect->configure(stage.values);
            throw;
        }
    }
    stage.values = std::move(values);
    for (const Assignment& change : params) {
        std::erase_if(stage.request.params, [&](const Assignment& old) { return old.first == change.first; });
        if (stage.type->params[find_param(*stage.type, change.first)].type != ParamType::event)
            stage.request.params.push_back(change);
    }
    planned_for_.reset();
}

void Chain::set(std::size_t index, const std::string& parameter, const std::string& value) {
    set(index, std::array{Assignment(parameter, value)});
}

void Chain::enable(std::size_t index, bool enabled) {
    stage_at(index).request.enabled = enabled;
    planned_for_.reset();
}

void Chain::reload(const std::shared_ptr<const EffectType>& shader) {
    std::vector<std::pair<Stage*, Stage>> fresh;
    for (Stage& old : stages_) {
        if (!old.type->source || old.type->source->path != shader->source->path ||
            is_same(*old.type, *shader))
            continue;
        Stage stage{.type = shader,
                    .place = old.place,
                    .values = values_for(*shader, {}, false),
                    .request = old.request};
        std::erase_if(stage.request.params, [&](const Assignment& param) {
            try {
                assign(*shader, stage.values, param.first, param.second);
                return false;
            } catch (const UsageError&) {
                return true;
            }
        });
        stage.effect = make_effect(stage);
        fresh.emplace_back(&old, std::move(stage));
    }
    for (auto& [old, stage] : fresh) *old = std::move(stage);
    planned_for_.reset();
}

void Chain::forget() {
    for (Stage& stage : stages_) {
        try {
            if (stage.type->make_cpu) stage.effect = make_effect(stage);
        } catch (const Error&) {
            // Its font or palette has gone since it was read, which is no reason to stop drawing.
            continue;
        }
    }
}

bool Chain::listens() const {
    return std::ranges::any_of(stages_, [](const Stage& stage) { return stage.type->listens; });
}

std::vector<EffectRequest> Chain::requests() const {
    std::vector<EffectRequest> all;
    std::ranges::transform(stages_, std::back_inserter(all), &Stage::request);
    return all;
}

const Stage* Chain::last_stage() const {
    const auto last = std::find_if(stages_.rbegin(), stages_.rend(),
                                   [](const Stage& stage) { return stage.request.enabled; });
    return last != stages_.rend() ? &*last : nullptr;
}

std::optional<Size> Chain::cell_size() const {
    return last_stage() != nullptr ? last_stage()->effect->cell_size() : std::nullopt;
}

std::vector<Step> Chain::plan_for(const FrameFormat& input) const {
    const bool on_gl = gpu_ && (options_.backend == Backend::gl || host_.gl().is_hardware());
    return plan_steps(stages_, input, {.recolor_on_gl = on_gl, .yuv_out = options_.yuv_out});
}

Frame Chain::convert(const Step& step, Frame frame) {
    if (step.place == Place::cpu)
        return reformat(frame, step.format, converted_[step.format.is_rgb() ? 0 : 1]);
    if (frame.format.is_rgb() != step.format.is_rgb()) return gpu_->recolor(frame, step.format);
    frame.format = step.format;
    return frame;
}

FrameFormat Chain::output_format(const FrameFormat& input) const {
    return last_stage() != nullptr ? plan_for(input).back().format : input;
}

std::string Chain::explain(const FrameFormat& input) const {
    return describe(plan_for(input), stages_);
}

Frame Chain::render(const Step& step, const Frame& frame, const Moment& moment, Needs needs) {
    gl::Timer* timer = step.place == Place::gl && !gpu_->timers.empty() ? &gpu_->timers[step.stage] : nullptr;
    Stage& stage = stages_[step.stage];
    ++stage.frames;
    const auto draw = [&] {
        Frame output = stage.effect->render(frame, moment, needs);
        end_events(stage);
        return output;
    };
    if (timer != nullptr) {
        const gl::Timer::Span span(*timer);
        return draw();
    }
    const auto began = std::chrono::steady_clock::now();
    Frame output = draw();
    if (step.place == Place::gl) glFinish();
    stage.clocked += std::chrono::steady_clock::now() - began;
    return output;
}

Chain::Pending Chain::start(Frame frame, const Moment& moment, Needs needs) {
    if (planned_for_ != frame.format) steps_ = plan_for(frame.format);
    planned_for_ = frame.format;
    last_size_ = frame.format.size;
    const std::shared_ptr<const Audio> audio = frame.audio;
    Moment now = moment;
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
    for (const Step& step : steps_) {
        switch (step.kind) {
            case Step::Kind::convert: frame = convert(step, frame); break;
            case Step::Kind::upload:
                if (!frame.texture || &step != &steps_.front()) frame = gpu_->upload(frame);
                break;
            case Step::Kind::render:
                frame = render(step, frame, now, &stages_[step.stage] == last_stage() ? drawn : Needs{});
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

std::vector<EffectTime> Chain::times() {
    std::vector<EffectTime> times;
    for (std::size_t i = 0; i < stages_.size(); ++i) {
        std::chrono::duration<double, std::milli> total = stages_[i].clocked;
        if (gpu_ && !gpu_->timers.empty()) total += gpu_->timers[i].total();
        times.push_back({stages_[i].type->name, stages_[i].place,
                         total.count() / std::max<double>(stages_[i].frames, 1)});
    }
    return times;
}

}  // namespace gobo
