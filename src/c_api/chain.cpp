#include "chain.hpp"

#include <algorithm>
#include <cmath>

#include "chain_edit.hpp"
#include "guarded.hpp"
#include "preset.hpp"
#include "shader_files.hpp"
#include "text.hpp"

using namespace gobo;
using namespace gobo::c_api;

namespace {

static_assert(GOBO_TYPE_COLOR == static_cast<int>(ParamType::color) &&
              GOBO_TYPE_EVENT == static_cast<int>(ParamType::event));

ChainSpec effects_named(const std::string& name) {
    if (lower_case(name).ends_with(".toml")) return load_preset(name);
    if (!is_shader_path(name)) {
        const std::string lower = lower_case(name);
        std::vector<std::string> known;
        std::ranges::transform(builtin_effects(), std::back_inserter(known), &EffectType::name);
        if (std::ranges::count(known, lower) > 0) return make_chain({{lower}});
        std::ranges::transform(builtin_presets(), std::back_inserter(known), &BuiltinPreset::name);
        if (std::ranges::count(known, lower) > 0) return load_builtin_preset(lower);
        if (!find_installed_shader(name))
            fail<UsageError>("there is no effect or preset '{}'; {}", name, suggest(name, known));
    }
    return make_chain({{name}});
}

std::array<double, 4> numbers_of(const Value& value) {
    return std::visit(
        []<class Held>(const Held& held) -> std::array<double, 4> {
            if constexpr (std::is_arithmetic_v<Held>) return {static_cast<double>(held)};
            if constexpr (std::is_same_v<Held, Point>) return {held.x, held.y};
            if constexpr (std::is_same_v<Held, Rgba>)
                return {1.0 * held.r, 1.0 * held.g, 1.0 * held.b, 1.0 * held.a};
            return {};
        },
        value);
}

Value number_for(const ParamSpec& spec, double number) {
    if (spec.type == ParamType::boolean || spec.type == ParamType::event) return number != 0;
    // What no int holds stays a double, which the parameter then refuses.
    const bool is_whole = spec.type == ParamType::integer || spec.type == ParamType::choice;
    return is_whole && std::abs(number) < 2e9 ? Value(static_cast<int>(std::lround(number))) : Value(number);
}

/// `value_for` is given the parameter's spec.
template <class ValueFor>
gobo_status set_value(gobo_chain* chain, size_t index, const char* name, ValueFor value_for) {
    return guarded([&] {
        const EffectSpec& effect = effect_at(given(chain, "chain")->spec, index);
        const std::size_t param = find_param(*effect.type, given(name, "name"));
        apply_edit(chain->spec, edit::Set{effect.id, param, value_for(effect.param(param))});
    });
}

}  // namespace

gobo_chain* gobo_chain_create() {
    return guarded_value([] { return std::make_unique<gobo_chain>().release(); });
}

void gobo_chain_destroy(gobo_chain* chain) {
    std::default_delete<gobo_chain>()(chain);
}

gobo_status gobo_chain_append(gobo_chain* chain, const char* name) {
    return guarded([&] {
        const ChainSpec more = effects_named(given(name, "name"));
        check_chain_length(given(chain, "chain")->spec.size() + more.size());
        chain->spec.insert(chain->spec.end(), more.begin(), more.end());
    });
}

const gobo_info* gobo_chain_effect(gobo_chain* chain, size_t effect) {
    return guarded_value([&]() -> const gobo_info* {
        if (effect >= given(chain, "chain")->spec.size()) return nullptr;
        const EffectType& type = *chain->spec[effect].type;
        chain->info = {type.name.c_str(), type.description.c_str()};
        return &chain->info;
    });
}

const gobo_parameter* gobo_chain_parameter(gobo_chain* chain, size_t effect, size_t index) {
    return guarded_value([&]() -> const gobo_parameter* {
        const EffectSpec& owner = effect_at(given(chain, "chain")->spec, effect);
        if (index >= owner.values.size()) return nullptr;
        const ParamSpec& spec = owner.param(index);
        chain->text = spec.format(owner.setting(index));
        chain->choices.clear();
        for (const std::string& choice : spec.choices) chain->choices.push_back(choice.c_str());
        chain->choices.push_back(nullptr);
        chain->parameter = {.name = spec.name.c_str(),
                            .label = (spec.label.empty() ? spec.name : spec.label).c_str(),
                            .help = spec.help.c_str(),
                            .unit = spec.unit.c_str(),
                            .type = static_cast<gobo_type>(spec.type),
                            .min = spec.min,
                            .max = spec.max,
                            .choices = chain->choices.data(),
                            .is_continuous = static_cast<int>(spec.is_continuous()),
                            .is_of_layer = static_cast<int>(index >= owner.type->params.size()),
                            .is_modulated = static_cast<int>(modulator_in(owner.values[index]) != nullptr),
                            .text = chain->text.c_str()};
        std::ranges::copy(numbers_of(owner.value(index)), std::begin(chain->parameter.value));
        return &chain->parameter;
    });
}

gobo_status gobo_chain_set_number(gobo_chain* chain, size_t effect, const char* name, double value) {
    return set_value(chain, effect, name, [&](const ParamSpec& spec) { return number_for(spec, value); });
}

gobo_status gobo_chain_set_color(gobo_chain* chain, size_t effect, const char* name, uint8_t red,
                                 uint8_t green, uint8_t blue, uint8_t alpha) {
    return set_value(chain, effect, name, [&](const ParamSpec&) { return Rgba{red, green, blue, alpha}; });
}

gobo_status gobo_chain_set_point(gobo_chain* chain, size_t effect, const char* name, double x, double y) {
    return set_value(chain, effect, name, [&](const ParamSpec&) { return Point{x, y}; });
}

gobo_status gobo_chain_set_text(gobo_chain* chain, size_t effect, const char* name, const char* text) {
    return set_value(chain, effect, name,
                     [&](const ParamSpec& spec) { return spec.parse_setting(given(text, "text")); });
}

gobo_status gobo_chain_enable(gobo_chain* chain, size_t effect, int enabled) {
    return guarded([&] {
        ChainSpec& spec = given(chain, "chain")->spec;
        apply_edit(spec, edit::Enable{effect_at(spec, effect).id, enabled != 0});
    });
}
