#include "plan.hpp"

#include <fmt/core.h>

#include <utility>

#include "text.hpp"

namespace gobo {

const char* place_name(Place place) {
    return place == Place::gl ? "gl" : "cpu";
}

std::vector<Place> place_effects(std::span<const EffectType* const> types, Backend backend,
                                 const std::function<bool()>& has_hardware_gpu, GpuEnds ends) {
    std::vector<Place> places;
    for (const EffectType* type : types) {
        places.push_back(type->make_gl && (backend == Backend::gl || !type->make_cpu) ? Place::gl
                                                                                      : Place::cpu);
    }
    if (backend != Backend::automatic) return places;

    const auto join = [&](std::size_t stage, bool beside_gpu) {
        if (places[stage] == Place::cpu && beside_gpu && types[stage]->make_gl && has_hardware_gpu())
            places[stage] = Place::gl;
    };
    for (std::size_t i = 0; i < places.size(); ++i) join(i, i == 0 ? ends.input : places[i - 1] == Place::gl);
    for (std::size_t i = places.size(); i > 0; --i)
        join(i - 1, i == places.size() ? ends.output : places[i] == Place::gl);
    return places;
}

std::vector<Step> plan_steps(std::span<const Stage> stages, FrameFormat input, PlanOptions options) {
    std::vector<Step> steps;
    Step step{.place = Place::cpu, .format = input};
    const auto add = [&](Step::Kind kind) {
        step.kind = kind;
        steps.push_back(step);
    };
    const auto move_to = [&](Place place) {
        if (std::exchange(step.place, place) != place)
            add(place == Place::gl ? Step::Kind::upload : Step::Kind::download);
    };
    bool needed_rgb = false;
    for (; step.stage < stages.size(); ++step.stage) {
        const Stage& stage = stages[step.stage];
        if (!stage.request.enabled) continue;
        const bool needs_rgb = !stage.effect->takes(Layout::yuv444);
        needed_rgb |= needs_rgb;
        // On the GPU a frame has full chroma whatever its layout says, so going to 4:4:4 there costs nothing.
        if (stage.place == Place::gl && (!needs_rgb || options.recolor_on_gl)) move_to(Place::gl);
        // A chain converts as late as it can, and every effect takes RGB.
        if (!stage.effect->takes(step.format.layout)) {
            step.format.layout = needs_rgb ? Layout::rgb : Layout::yuv444;
            if (needs_rgb) step.format.tags.range = Range::full;
            add(Step::Kind::convert);
        }
        move_to(stage.place);
        step.format = stage.effect->output_format(step.format);
        add(Step::Kind::render);
    }
    if (needed_rgb && options.yuv_out) {
        if (!options.recolor_on_gl) move_to(Place::cpu);
        step.format.layout = Layout::yuv420;
        step.format.tags.range = Range::limited;
        if (input.is_rgb()) step.format.tags.matrix = Matrix::bt709;
        add(Step::Kind::convert);
    }
    move_to(Place::cpu);
    return steps;
}

std::string describe(std::span<const Step> steps, std::span<const Stage> stages) {
    std::string text;
    for (const Step& step : steps) {
        const std::string format = describe(step.format);
        const char* place = place_name(step.place);
        switch (step.kind) {
            case Step::Kind::convert: text += fmt::format("convert   on {}: {}\n", place, format); break;
            case Step::Kind::upload: text += fmt::format("upload    {}\n", format); break;
            case Step::Kind::download: text += fmt::format("download  {}\n", format); break;
            case Step::Kind::render:
                text += fmt::format("effect    {} on {}: {}\n", printable(stages[step.stage].type->name),
                                    place, format);
                break;
        }
    }
    return text;
}

}  // namespace gobo
