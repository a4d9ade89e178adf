#include "chain_spec.hpp"

#include <algorithm>
#include <atomic>

#include "chain_edit.hpp"
#include "fail.hpp"
#include "text.hpp"

namespace gobo {

EffectSpec::EffectSpec(std::shared_ptr<const EffectType> found, std::string known_as)
    : type(std::move(found)), name(std::move(known_as)), values(param_count(*type)) {
    static std::atomic<int> last_id = 0;
    id = ++last_id;
}

EffectSpec::EffectSpec(const EffectRequest& request) : EffectSpec(find_effect(request.name), request.name) {
    enabled = request.enabled;
    for (const auto& [called, text] : request.params) {
        edit::Set set = parse_edit(*this, called, text);
        values[set.param] = std::move(set.value);
    }
}

Value EffectSpec::value(std::size_t index) const {
    const Modulator* modulator = modulator_in(values.at(index));
    return modulator != nullptr ? modulator->resting_value() : setting(index);
}

Value EffectSpec::setting(std::size_t index) const {
    return values.at(index) ? *values[index] : param(index).parse(param(index).initial);
}

std::vector<std::string> EffectSpec::files() const {
    std::vector<std::string> paths;
    for (std::size_t i = 0; i < values.size(); ++i) {
        const auto* text = values[i] ? std::get_if<std::string>(&*values[i]) : nullptr;
        if (text != nullptr && param(i).names_file(*text)) paths.push_back(*text);
    }
    return paths;
}

ChainSpec make_chain(const std::vector<EffectRequest>& requests) {
    check_chain_length(requests.size());
    return ChainSpec(requests.begin(), requests.end());
}

void check_chain_length(std::size_t effects) {
    if (effects > max_effects)
        fail<UsageError>("a chain of {} effects is past the limit of {}", effects, max_effects);
}

bool is_same_type(const EffectType& a, const EffectType& b) {
    return &a == &b || (a.source && b.source && *a.source == *b.source);
}

bool has_same_effects(const ChainSpec& a, const ChainSpec& b) {
    return std::ranges::equal(a, b,
                              [](const auto& x, const auto& y) { return is_same_type(*x.type, *y.type); });
}

void check_inputs(const ChainSpec& chain, std::span<const std::string> names) {
    for (const EffectSpec& effect : chain) {
        for (std::size_t i = 0; i < effect.values.size(); ++i) {
            const auto* text = effect.values[i] ? std::get_if<std::string>(&*effect.values[i]) : nullptr;
            const auto name =
                text != nullptr && effect.param(i).takes_input ? input_name(*text) : std::nullopt;
            if (name == "") fail<UsageError>("{}: write an input's name after @", effect.type->name);
            if (!name || std::ranges::count(names, *name) > 0) continue;
            fail<UsageError>(
                "{}: there is no input '{}'; {}", effect.type->name, *name,
                names.empty() ? fmt::format("give it with --input {}=SOURCE", *name) : suggest(*name, names));
        }
    }
}

bool has_modulator(const ChainSpec& chain, const std::function<bool(const Modulator&)>& fits) {
    return std::ranges::any_of(chain, [&](const EffectSpec& effect) {
        return std::ranges::any_of(effect.values, [&](const std::optional<Value>& setting) {
            const Modulator* modulator = modulator_in(setting);
            return modulator != nullptr && fits(*modulator);
        });
    });
}

bool needs_audio(const ChainSpec& chain) {
    return has_modulator(chain, &Modulator::follows_audio) ||
           std::ranges::any_of(chain, [](const EffectSpec& effect) { return effect.type->needs_audio; });
}

std::optional<Size> natural_size(const ChainSpec& chain) {
    std::optional<Size> size;
    for (const EffectSpec& effect : chain) {
        if (!effect.enabled || effect.type->natural_size == nullptr) continue;
        Values values;
        while (values.size() < effect.type->params.size()) values.push_back(effect.value(values.size()));
        if (const std::optional<Size> own = effect.type->natural_size(values)) size = own;
    }
    return size;
}

bool clear_events(ChainSpec& chain) {
    bool any = false;
    for (EffectSpec& effect : chain) {
        for (std::size_t i = 0; i < effect.values.size(); ++i) {
            if (effect.param(i).type == ParamType::event)
                any |= std::exchange(effect.values[i], std::nullopt) == Value(true);
        }
    }
    return any;
}

}  // namespace gobo
