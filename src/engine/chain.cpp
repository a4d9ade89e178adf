#include "chain.hpp"

#include <algorithm>

#include "fail.hpp"
#include "gl_transfer.hpp"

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

/// To 4:4:4 by repeating shared chroma, as an upload does, so that both back ends see the same pixels.
Frame with_full_chroma(const Frame& frame, const FrameFormat& format, FramePool& pool) {
    Frame full = pool.make(format);
    for (int plane = 0; plane < format.plane_count(); ++plane) {
        const Size shared = frame.format.subsampling(plane);
        if (shared.width == 1) {
            copy_plane(frame, full, plane);
            continue;
        }
        const int samples = frame.format.plane_size(plane).width;
        for (int y = 0; y < format.size.height; ++y) {
            const std::uint8_t* from = frame.planes[plane].row(y / shared.height);
            std::uint8_t* to = full.planes[plane].row(y);
            for (int x = 0; x < samples; ++x) to[2 * x] = to[2 * x + 1] = from[x];
        }
    }
    return full;
}

}  // namespace

struct Chain::Gpu {
    explicit Gpu(gl::Context& context) : upload(context), timers(context.is_hardware() ? max_effects : 0) {}

    gl::Uploader upload;
    gl::Downloader download;
    /// None on a software renderer, which does the work inside the calls that ask for it.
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
        const EffectType& type = *types.emplace_back(&find_effect(options_.registry, effects[i].name));
        stages.push_back({.type = &type,
                          .values = values_for(type, effects[i], options_.text_only),
                          .request = effects[i]});
    });

    const std::vector<Place> places =
        place_effects(types, options_.backend, [&] { return host_.gl().is_hardware(); });
    if (!gpu_ && std::ranges::count(places, Place::gl) > 0) gpu_ = std::make_unique<Gpu>(host_.gl());
    for_each_effect([&](std::size_t i) {
        Stage& stage = stages[i];
        stage.place = places[i];
        if (i < stages_.size() && stages_[i].type == stage.type && stages_[i].place == stage.place &&
            stages_[i].values == stage.values) {
            return;
        }
        stage.effect =
            (stage.place == Place::gl ? stage.type->make_gl : stage.type->make_cpu)({host_, threads_});
        stage.effect->configure(stage.values);
    });

    for (std::size_t i = 0; i < stages.size(); ++i) {
        if (!stages[i].effect) stages[i].effect = std::move(stages_[i].effect);
        if (gpu_ && !gpu_->timers.empty()) gpu_->timers[i] = {};
    }
    stages_ = std::move(stages);
    planned_for_.reset();
}

Stage& Chain::stage_at(std::size_t index) {
    if (index >= stages_.size()) fail<UsageError>("the chain has no effect at index {}", index);
    return stages_[index];
}

void Chain::set(std::size_t index, std::span<const Assignment> params) {
    Stage& stage = stage_at(index);
    Values values = stage.values;
    for (const auto& [parameter, text] : params) assign(*stage.type, values, parameter, text);
    if (values != stage.values) stage.effect->configure(values);
    stage.values = std::move(values);
    for (const Assignment& change : params) {
        std::erase_if(stage.request.params, [&](const Assignment& old) { return old.first == change.first; });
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

FrameFormat Chain::output_format(const FrameFormat& input) const {
    return last_stage() != nullptr ? plan_steps(stages_, input).back().format : input;
}

std::string Chain::explain(const FrameFormat& input) const {
    return describe(plan_steps(stages_, input), stages_);
}

Frame Chain::render(const Step& step, const Frame& frame, const Moment& moment, Needs needs) {
    gl::Timer* timer = step.place == Place::gl && !gpu_->timers.empty() ? &gpu_->timers[step.stage] : nullptr;
    Stage& stage = stages_[step.stage];
    ++stage.frames;
    const auto draw = [&] { return stage.effect->render(frame, moment, needs); };
    if (timer != nullptr) {
        const gl::Timer::Span span(*timer);
        return draw();
    }
    const auto began = std::chrono::steady_clock::now();
    Frame output = draw();
    stage.clocked += std::chrono::steady_clock::now() - began;
    return output;
}

Chain::Pending Chain::start(Frame frame, const Moment& moment, Needs needs) {
    if (planned_for_ != frame.format) steps_ = plan_steps(stages_, frame.format);
    planned_for_ = frame.format;
    const Ticks pts = frame.pts;
    const Ticks duration = frame.duration;
    Pending download;
    for (const Step& step : steps_) {
        switch (step.kind) {
            case Step::Kind::convert:
                if (step.place == Place::cpu) frame = with_full_chroma(frame, step.format, converted_);
                frame.format = step.format;
                break;
            case Step::Kind::upload: frame = gpu_->upload(frame); break;
            case Step::Kind::render:
                frame = render(step, frame, moment, &stages_[step.stage] == last_stage() ? needs : Needs{});
                break;
            case Step::Kind::download:
                if (&step != &steps_.back()) {
                    frame = gpu_->download.start(frame)();
                } else if (needs.pixels) {
                    download = gpu_->download.start(frame);
                }
                frame.texture.reset();
                break;
        }
    }
    return [frame = std::move(frame), download = std::move(download), pts, duration] {
        Frame finished = download ? download() : frame;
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
