#include "plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "text.hpp"

namespace gobo {

const char* backend_name(Device device) {
    return device == Device::gl ? "gl" : "cpu";
}

Prefilter::Settings Stage::prefilter_settings() const {
    const auto value = [&](std::string_view name) -> const Value& {
        return values[std::ranges::find(type->params, name, &ParamSpec::name) - type->params.begin()];
    };
    const double amount = std::get<double>(value("autolight"));
    const bool lines = type->prefiltering == EffectType::Prefiltering::lines;
    return {.light = {.amount = amount, .contrast = type->local_contrast},
            .holds = lines ? std::get<bool>(value("stable")) : amount > 0,
            .color = !lines};
}

std::vector<Device> assign_devices(std::span<const EffectType* const> types, Backend backend,
                                   const std::function<bool()>& has_hardware_gpu, GpuEnds ends,
                                   bool seeks_gpu) {
    std::vector<Device> devices;
    for (const EffectType* type : types) {
        devices.push_back(type->make_gl && (backend == Backend::gl || !type->make_cpu) ? Device::gl
                                                                                       : Device::cpu);
    }
    if (backend != Backend::automatic) return devices;

    const auto join = [&](std::size_t stage, bool gains) {
        if (devices[stage] == Device::cpu && gains && types[stage]->make_gl && has_hardware_gpu())
            devices[stage] = Device::gl;
    };
    for (std::size_t i = 0; i < devices.size(); ++i)
        join(i, (seeks_gpu && types[i]->prefers_gpu) || (i == 0 ? ends.input : devices[i - 1] == Device::gl));
    for (std::size_t i = devices.size(); i > 0; --i)
        join(i - 1, i == devices.size() ? ends.output : devices[i] == Device::gl);
    return devices;
}

std::vector<Step> plan_steps(std::span<const Stage> stages, FrameFormat input, PlanOptions options) {
    std::vector<Step> steps;
    Step step{.device = Device::cpu, .format = input};
    const auto add = [&](Step::Kind kind) {
        step.kind = kind;
        steps.push_back(step);
    };
    const auto move_to = [&](Device device) {
        if (std::exchange(step.device, device) != device)
            add(device == Device::gl ? Step::Kind::upload : Step::Kind::download);
    };
    if (std::ranges::any_of(stages,
                            [](const Stage& stage) { return stage.enabled && stage.layer->needs_source(); }))
        add(Step::Kind::analyse);
    bool needed_rgb = false;
    for (; step.stage < stages.size(); ++step.stage) {
        const Stage& stage = stages[step.stage];
        if (!stage.enabled) continue;
        const bool needs_rgb = !stage.effect->takes(Layout::yuv444);
        needed_rgb |= needs_rgb || stage.effect->can_write_yuv420();
        const bool is_plain = stage.layer->is_plain();
        const FrameFormat before = step.format;
        if (!is_plain) {
            move_to(Device::cpu);
            add(Step::Kind::mask);
        }
        if (stage.prefilter) {
            if (stage.device == Device::cpu) move_to(Device::cpu);
            const bool stays_yuv = !needs_rgb || step.format.is_rgb() || options.recolor_on_gl;
            if (stage.device == Device::gl && options.prefilter_on_gl && stays_yuv) move_to(Device::gl);
            add(Step::Kind::prefilter);
        }
        // On the GPU a frame has full chroma whatever its layout says, so going to 4:4:4 there costs nothing.
        if (stage.device == Device::gl && (!needs_rgb || options.recolor_on_gl)) move_to(Device::gl);
        // A chain converts as late as it can, and every effect takes RGB.
        if (!stage.effect->takes(step.format.layout)) {
            step.format.layout = needs_rgb ? Layout::rgb : Layout::yuv444;
            if (needs_rgb) step.format.tags.range = Range::full;
            add(Step::Kind::convert);
        }
        move_to(stage.device);
        step.format = stage.effect->output_format(step.format);
        add(Step::Kind::render);
        if (is_plain) continue;
        move_to(Device::cpu);
        step.format = stage.layer->output_format(before, step.format);
        add(Step::Kind::merge);
    }
    if (needed_rgb && options.yuv_out && step.format.is_rgb()) {
        if (!options.recolor_on_gl) move_to(Device::cpu);
        step.format.layout = Layout::yuv420;
        step.format.tags.range = Range::limited;
        if (input.is_rgb()) step.format.tags.matrix = Matrix::bt709;
        if (Step& last = steps.back();
            last.kind == Step::Kind::render && stages[last.stage].effect->can_write_yuv420()) {
            last.format = step.format;
        } else {
            add(Step::Kind::convert);
        }
    }
    move_to(Device::cpu);
    return steps;
}

std::string describe(std::span<const Step> steps, std::span<const Stage> stages) {
    std::string text;
    for (const Step& step : steps) {
        const std::string format = describe(step.format);
        const char* device = backend_name(step.device);
        switch (step.kind) {
            case Step::Kind::convert: text += fmt::format("convert   on {}: {}\n", device, format); break;
            case Step::Kind::upload: text += fmt::format("upload    {}\n", format); break;
            case Step::Kind::download: text += fmt::format("download  {}\n", format); break;
            case Step::Kind::analyse:
            case Step::Kind::mask: break;
            case Step::Kind::merge:
                text += fmt::format("layer     {}: {}\n", stages[step.stage].layer->describe(), format);
                break;
            case Step::Kind::prefilter:
                if (const auto settings = stages[step.stage].prefilter_settings(); settings.light.amount > 0)
                    text += fmt::format("autolight on {}: {}\n", device, format);
                break;
            case Step::Kind::render:
                text += fmt::format("effect    {} on {}: {}\n", printable(stages[step.stage].type->name),
                                    device, format);
                break;
        }
    }
    return text;
}

}  // namespace gobo
