#include "chain_edit.hpp"

#include <algorithm>
#include <cmath>

#include "fail.hpp"
#include "text.hpp"

namespace gobo {
namespace {

struct EditVisitor {
    ChainSpec::iterator find(int id) const {
        const auto effect = std::ranges::find(chain, id, &EffectSpec::id);
        // A file dialog may answer after its effect has gone.
        if (effect == chain.end()) fail("that effect is no longer in the chain");
        return effect;
    }

    void operator()(const edit::Set& set) const {
        EffectSpec& effect = *find(set.id);
        const ParamSpec& spec = effect.param(set.param);
        at_origin(effect.type->name, [&] { spec.check(set.value); });
        // Only a frame ends an event, so a button's release does not take back its press.
        if (spec.type != ParamType::event || std::get<bool>(set.value)) effect.values[set.param] = set.value;
        effect.origin.clear();
    }

    void operator()(const edit::Enable& enable) const { find(enable.id)->enabled = enable.enabled; }
    void operator()(const edit::Reset& reset) const {
        std::ranges::fill(find(reset.id)->values, std::nullopt);
    }
    void operator()(const edit::Remove& remove) const { chain.erase(find(remove.id)); }

    void operator()(const edit::Append& append) const {
        check_chain_length(chain.size() + 1);
        chain.push_back(append.effect);
    }

    void operator()(const edit::Move& move) const {
        const auto from = find(move.id);
        const auto to = chain.begin() + static_cast<std::ptrdiff_t>(std::min(move.index, chain.size() - 1));
        from < to ? std::rotate(from, from + 1, to + 1) : std::rotate(to, from, from + 1);
    }

    void operator()(const edit::Reload& reload) const {
        ChainSpec next = chain;
        for (EffectSpec& effect : next) {
            if (!effect.type->source || effect.type->source->path != reload.shader->source->path) continue;
            const EffectSpec old = effect;
            effect.type = reload.shader;
            effect.values.assign(param_count(*effect.type), std::nullopt);
            effect.origin.clear();
            for (std::size_t i = 0; i < old.values.size(); ++i) carry_value(old, i, effect);
        }
        chain = std::move(next);
    }

    void operator()(const edit::Replace& replace) const {
        check_chain_length(replace.chain.size());
        chain = replace.chain;
    }

    ChainSpec& chain;
};

}  // namespace

void apply_edit(ChainSpec& chain, const ChainEdit& change) {
    std::visit(EditVisitor{chain}, change);
}

ChainSpec edited(ChainSpec chain, std::span<const ChainEdit> edits) {
    for (const ChainEdit& change : edits) apply_edit(chain, change);
    return chain;
}

edit::Set parse_edit(const EffectSpec& effect, std::string_view param, std::string_view text) {
    const std::size_t index = find_param(*effect.type, param);
    return {effect.id, index,
            at_origin(effect.type->name, [&] { return effect.param(index).parse_setting(text); })};
}

void carry_value(const EffectSpec& from, std::size_t param, EffectSpec& to) {
    const ParamSpec& old = from.param(param);
    if (!from.values[param] || old.type == ParamType::event) return;
    if (const std::size_t own = from.type->params.size(); param >= own) {
        to.values[to.type->params.size() + param - own] = from.values[param];
        return;
    }
    // By way of text, since a choice's number or the parameter's type may have changed.
    const std::string text = old.format(*from.values[param]);
    try {
        const std::size_t index = find_param(*to.type, old.name);
        if (index >= to.type->params.size()) fail("the shader no longer has it");
        const ParamSpec& spec = to.param(index);
        const std::optional<double> number =
            old.is_number() && spec.is_number() ? parse_number(text) : std::nullopt;
        if (!number) {
            to.values[index] = spec.parse_setting(text);
        } else if (const double held = std::clamp(*number, spec.min, spec.max);
                   spec.type == ParamType::real) {
            to.values[index] = held;
        } else {
            to.values[index] = static_cast<int>(std::lround(held));
        }
    } catch (const Error& error) {
        fail("{}: {}={} cannot be carried over: {}", to.name, old.name, text, error.what());
    }
}

const EffectSpec& effect_at(const ChainSpec& chain, std::size_t index) {
    if (index >= chain.size()) fail<UsageError>("the chain has no effect at index {}", index);
    return chain[index];
}

}  // namespace gobo
