#include "preset_merge.hpp"

#include <algorithm>
#include <map>

#include "chain_edit.hpp"

namespace gobo {
namespace {

/// By name and as text, since a shader's parameters may have changed between two specs.
std::map<std::string, std::string> set_values(const EffectSpec& effect) {
    std::map<std::string, std::string> values;
    for (std::size_t i = 0; i < effect.values.size(); ++i) {
        const ParamSpec& spec = effect.param(i);
        if (effect.values[i]) values[spec.name] = "=" + spec.format(*effect.values[i]);
    }
    return values;
}

bool is_unchanged(const EffectSpec& a, const EffectSpec& b) {
    return a.type->name == b.type->name && a.enabled == b.enabled && set_values(a) == set_values(b);
}

/// For each saved effect, its index in `before`, if it was there. Among several of one name, those that are
/// unchanged are paired first.
std::vector<std::optional<std::size_t>> pair_effects(const ChainSpec& before, const ChainSpec& saved) {
    std::vector<std::optional<std::size_t>> pairs(saved.size());
    const auto pair_where = [&](const auto& fits) {
        for (std::size_t now = 0; now < saved.size(); ++now) {
            for (std::size_t old = 0; old < before.size() && !pairs[now]; ++old) {
                if (std::count(pairs.begin(), pairs.end(), old) == 0 && fits(old, now)) pairs[now] = old;
            }
        }
    };
    pair_where([&](auto old, auto now) { return old == now && is_unchanged(before[old], saved[now]); });
    pair_where([&](auto old, auto now) { return is_unchanged(before[old], saved[now]); });
    pair_where([&](auto old, auto now) { return before[old].type->name == saved[now].type->name; });
    return pairs;
}

void keep_live_changes(const EffectSpec& before, const EffectSpec& running, EffectSpec& saved) {
    if (saved.enabled == before.enabled) saved.enabled = running.enabled;
    auto then = set_values(before);
    auto now = set_values(saved);
    for (std::size_t i = 0; i < running.values.size(); ++i) {
        const std::string& name = running.param(i).name;
        if (then[name] == now[name]) carry_value(running, i, saved);
    }
    for (std::size_t i = 0; i < saved.values.size(); ++i) {
        const ParamSpec& spec = saved.param(i);
        if (spec.type == ParamType::event && then[spec.name] == now[spec.name]) saved.values[i].reset();
    }
}

}  // namespace

ChainSpec merge_preset(const ChainSpec& before, const ChainSpec& running, ChainSpec saved) {
    const auto pairs = pair_effects(before, saved);
    for (std::size_t i = 0; i < saved.size(); ++i) {
        if (pairs[i]) keep_live_changes(before[*pairs[i]], running[*pairs[i]], saved[i]);
    }
    return saved;
}

bool has_same_settings(const ChainSpec& a, const ChainSpec& b) {
    return has_same_effects(a, b) && std::ranges::equal(a, b, is_unchanged);
}

}  // namespace gobo
