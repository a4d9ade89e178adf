#include "midi_bindings.hpp"

#include <algorithm>
#include <cmath>

#include "fail.hpp"
#include "text.hpp"

namespace gobo::studio {
namespace {

/// The effect and its parameter, if this look has them.
std::optional<std::pair<const EffectSpec*, std::size_t>> resolve(const MidiTarget& target,
                                                                 const ChainSpec& chain) {
    std::size_t seen = 0;
    for (const EffectSpec& effect : chain) {
        if (effect.type->name != target.effect || seen++ != target.index) continue;
        for (std::size_t i = 0; i < effect.values.size(); ++i) {
            if (effect.param(i).name == target.param && MidiTarget::can_bind(effect.param(i)))
                return {{&effect, i}};
        }
    }
    return std::nullopt;
}

std::pair<double, double> range_of(const ParamSpec& spec) {
    return spec.is_number() ? std::pair(spec.min, spec.max)
                            : std::pair(0.0, static_cast<double>(spec.choices.size()) - 1);
}

Value value_at(const ParamSpec& spec, double share) {
    const auto [least, most] = range_of(spec);
    const double number = std::lerp(least, most, share);
    if (spec.type != ParamType::real) return static_cast<int>(std::lround(number));
    // With few digits, so that it reads well in a preset.
    return std::clamp(parse_number(fmt::format("{:.4g}", number)).value_or(number), least, most);
}

/// A pad switches, fires, steps through choices, or sets a number by how hard it is struck.
Value struck(const ParamSpec& spec, const Value& present, double velocity) {
    if (spec.type == ParamType::choice)
        return (std::get<int>(present) + 1) % static_cast<int>(spec.choices.size());
    return spec.is_number() ? value_at(spec, velocity) : Value(!std::get<bool>(present));
}

}  // namespace

MidiTarget MidiTarget::of_param(const ChainSpec& chain, const EffectSpec& effect, std::size_t param) {
    const auto before =
        std::count_if(chain.begin(), std::ranges::find(chain, effect.id, &EffectSpec::id),
                      [&](const EffectSpec& other) { return other.type->name == effect.type->name; });
    return {effect.type->name, effect.param(param).name, static_cast<std::size_t>(before)};
}

bool MidiTarget::can_bind(const ParamSpec& spec) {
    using enum ParamType;
    return spec.is_number() || spec.type == boolean || spec.type == event || spec.type == choice;
}

std::string MidiBinding::label() const {
    return fmt::format("{} {}", is_note ? "note" : "CC", number);
}

const MidiBinding* MidiBindings::find(const MidiTarget& target) const {
    const auto found = std::ranges::find(all, target, &MidiBinding::target);
    return found != all.end() ? &*found : nullptr;
}

void MidiBindings::forget(const MidiTarget& target) {
    std::erase_if(all, [&](const MidiBinding& binding) { return binding.target == target; });
}

/// A knob and its parameter may stand apart, after a change of look or a drag. Then the parameter moves from
/// where it is, by the share of its way that the knob covers of its own, so that they meet at either end.
std::optional<Value> MidiBindings::turned(Knob& knob, double position, const ParamSpec& spec,
                                          const Value& present) {
    if (!spec.is_number() && spec.type != ParamType::choice) return position >= 0.5;
    const auto [least, most] = range_of(spec);
    if (!knob.position || position == knob.position || most <= least) return std::nullopt;
    if (knob.value != present) {
        const auto* whole = std::get_if<int>(&present);
        knob.share = ((whole != nullptr ? *whole : std::get<double>(present)) - least) / (most - least);
    }
    const double from = *knob.position;
    knob.share = position > from ? std::lerp(knob.share, 1.0, (position - from) / (1 - from))
                                 : knob.share * position / from;
    return knob.value = value_at(spec, knob.share);
}

MidiBindings::Action MidiBindings::receive(const MidiMessage& message, const ChainSpec& chain,
                                           const ModulatorInputs& now) {
    const bool is_note = message.kind == MidiMessage::Kind::note;
    if (message.kind == MidiMessage::Kind::program) return {.key = message.number};
    if (is_note ? message.value == 0 : message.kind != MidiMessage::Kind::cc) return {};
    const auto is_its = [&](const MidiBinding& binding) {
        return binding.is_note == is_note && binding.number == message.number;
    };
    const auto binding = std::ranges::find_if(all, is_its);
    Action action;
    if (learning && (binding == all.end() || binding->target != learning)) {
        std::erase_if(all, is_its);
        forget(*learning);
        all.push_back({is_note, message.number, *learning});
    } else if (binding != all.end() && binding->target.effect.empty()) {
        // Some pads send a controller. A knob does so only as it passes the middle.
        if (is_note || (message.value >= 0.5 && knobs_[message.number].position < 0.5))
            action.key = binding->target.index;
    } else if (const auto found = binding != all.end() ? resolve(binding->target, chain) : std::nullopt) {
        const auto [effect, param] = *found;
        const Modulator* modulator = modulator_in(effect->values[param]);
        const Value present = modulator != nullptr ? modulator->value(now) : effect->value(param);
        const std::optional<Value> next =
            is_note ? struck(effect->param(param), present, message.value)
                    : turned(knobs_[message.number], message.value, effect->param(param), present);
        if (next) action.edits.emplace_back(edit::Set{effect->id, param, *next});
    }
    if (!is_note) knobs_[message.number].position = message.value;
    return action;
}

}  // namespace gobo::studio
