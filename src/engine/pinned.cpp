#include "pinned.hpp"

#include <algorithm>

namespace gobo {
namespace {

bool is_pinned(const EffectSpec& effect) {
    return std::get<bool>(effect.value("layer.pinned"));
}

/// With no look between them, this tells a backdrop from a logo.
bool is_masked(const EffectSpec& effect) {
    return effect.mask().kind != MaskChoice::Kind::none;
}

}  // namespace

ChainSpec with_pinned(const ChainSpec& running, ChainSpec look) {
    // A look that was saved with them does not bring them a second time.
    std::erase_if(look, [&](const EffectSpec& effect) {
        return is_pinned(effect) && std::ranges::any_of(running, [&](const EffectSpec& held) {
                   return is_same_type(*held.type, *effect.type) && held.values == effect.values;
               });
    });
    const auto rest =
        std::ranges::find_if_not(running, std::ranges::all_of(running, is_pinned) ? is_masked : is_pinned);
    look.insert(look.begin(), running.begin(), rest);
    std::copy_if(rest, running.end(), std::back_inserter(look), is_pinned);
    return look;
}

ChainSpec without_pinned(ChainSpec chain) {
    std::erase_if(chain, is_pinned);
    return chain;
}

}  // namespace gobo
