#include "chain.hpp"

#include <algorithm>

#include "fail.hpp"
#include "gl_transfer.hpp"

namespace gobo {
namespace {

void assign(const EffectType& type, Values& values, std::string_view parameter, std::string_view text) {
    const std::size_t index = find_param(type, parameter);
    try {
        values[index] = type.params[index].parse(text);
    } catch (const UsageError& error) {
        fail<UsageError>("{}: {}", type.name, error.what());
    }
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
    Gpu(gl::Context& context, std::size_t stages)
        : upload(context), timers(context.is_hardware() ? stages : 0) {}

    gl::Uploader upload;
    gl::Downloader download;
    /// None on a software renderer, which does the work inside the calls that ask for it.
    std::vector<gl::Timer> timers;
};

Chain::Chain(std::span<const EffectRequest> effects, const ChainOptions& options, Host& host)
    : threads_(effects.empty() ? 1 : options.threads), clocked_(effects.size()) {
    if (effects.size() > max_effects) {
        fail<UsageError>("a chain of {} effects is past the limit of {}", effects.size(), max_effects);
    }
    // Names and values are all checked before OpenGL or any file is touched.
    std::vector<const EffectType*> types;
    for (const EffectRequest& request : effects) {
        const EffectType& type = find_effect(options.registry, request.name);
        types.push_back(&type);
        stages_.push_back({.type = &type, .values = values_for(type, request, options.text_only)});
    }

    const std::vector<Place> places =
        place_effects(types, options.backend, [&] { return host.gl().is_hardware(); });
    if (std::ranges::count(places, Place::gl) > 0) gpu_ = std::make_unique<Gpu>(host.gl(), stages_.size());
    for (std::size_t i = 0; i < stages_.size(); ++i) {
        Stage& stage = stages_[i];
        stage.place = places[i];
        stage.effect =
            (stage.place == Place::gl ? stage.type->make_gl : stage.type->make_cpu)({host, threads_});
        stage.effect->configure(stage.values);
    }
}

Chain::~Chain() = default;

void Chain::set(std::size_t index, std::string_view parameter, std::string_view value) {
    if (index >= stages_.size()) fail<UsageError>("the chain has no effect at index {}", index);
    Stage& stage = stages_[index];
    Values values = stage.values;
    assign(*stage.type, values, parameter, value);
    stage.effect->configure(values);
    stage.values = std::move(values);
    planned_for_.reset();
}

std::optional<Size> Chain::cell_size() const {
    return stages_.empty() ? std::nullopt : stages_.back().effect->cell_size();
}

FrameFormat Chain::output_format(const FrameFormat& input) const {
    return stages_.empty() ? input : plan_steps(stages_, input).back().format;
}

std::string Chain::explain(const FrameFormat& input) const {
    return describe(plan_steps(stages_, input), stages_);
}

Frame Chain::render(const Step& step, const Frame& frame, const Moment& moment, Needs needs) {
    gl::Timer* timer = step.place == Place::gl && !gpu_->timers.empty() ? &gpu_->timers[step.stage] : nullptr;
    const auto draw = [&] { return stages_[step.stage].effect->render(frame, moment, needs); };
    if (timer != nullptr) {
        const gl::Timer::Span span(*timer);
        return draw();
    }
    const auto began = std::chrono::steady_clock::now();
    Frame output = draw();
    clocked_[step.stage] += std::chrono::steady_clock::now() - began;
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
                frame = render(step, frame, moment, step.stage + 1 == stages_.size() ? needs : Needs{});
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
    ++frames_;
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
        std::chrono::duration<double, std::milli> total = clocked_[i];
        if (gpu_ && !gpu_->timers.empty()) total += gpu_->timers[i].total();
        times.push_back(
            {stages_[i].type->name, stages_[i].place, total.count() / std::max<double>(frames_, 1)});
    }
    return times;
}

}  // namespace gobo
