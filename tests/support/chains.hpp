#pragma once

#include <map>

#include "renderer.hpp"

namespace gobo::test {

/// Names and values as they are typed.
using Params = decltype(EffectRequest::params);

inline void set(Renderer& renderer, std::size_t index, const Params& params) {
    std::vector<ChainEdit> edits;
    for (const auto& [name, text] : params)
        edits.emplace_back(parse_edit(effect_at(renderer.chain(), index), name, text));
    renderer.apply(edits);
}

inline void set(Renderer& renderer, std::size_t index, const std::string& name, const std::string& text) {
    set(renderer, index, Params{{name, text}});
}

/// Those that have been set, as text.
inline std::map<std::string, std::string> params_of(const EffectSpec& effect) {
    std::map<std::string, std::string> params;
    for (std::size_t i = 0; i < effect.values.size(); ++i) {
        const ParamSpec& spec = effect.param(i);
        if (effect.values[i]) params[spec.name] = spec.format(*effect.values[i]);
    }
    return params;
}

/// A chain of one effect that is in no registry.
inline ChainSpec chain_of(EffectType type) {
    const std::string name = type.name;
    return {{std::make_shared<EffectType>(std::move(type)), name}};
}

}  // namespace gobo::test
