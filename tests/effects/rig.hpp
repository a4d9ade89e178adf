#pragma once

#include "chain.hpp"
#include "gl_host.hpp"

namespace gobo::test {

inline Rgba grey(int level) {
    const auto byte = static_cast<std::uint8_t>(std::clamp(level, 0, 255));
    return {byte, byte, byte};
}

/// One context for all the tests of a process, since only one can be current.
inline GlHost& host() {
    static GlHost* const shared = new GlHost;
    return *shared;
}

inline Values values_of(const EffectRequest& request) {
    const EffectType& type = *find_effect(builtin_effects(), request.name);
    Values values;
    for (const ParamSpec& spec : type.params) values.push_back(spec.parse(spec.initial));
    for (const auto& [name, text] : request.params) {
        values[find_param(type, name)] = type.params[find_param(type, name)].parse(text);
    }
    return values;
}

/// A chain of one effect, whose frames come with their cells.
class Rig {
public:
    explicit Rig(const EffectRequest& request, Backend backend = Backend::cpu, int threads = 1)
        : chain({&request, 1}, {.backend = backend, .threads = threads}, host()) {}

    Frame operator()(const Frame& input) { return chain.start(input, {}, {.cells = true})(); }

    Chain chain;
};

}  // namespace gobo::test
