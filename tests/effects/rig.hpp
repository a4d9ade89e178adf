#pragma once

#include "chains.hpp"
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
    const EffectSpec effect(request);
    Values values;
    while (values.size() < effect.type->params.size()) values.push_back(effect.value(values.size()));
    return values;
}

/// A chain of one effect, whose frames come with their cells.
class Rig {
public:
    explicit Rig(const EffectRequest& request, Backend backend = Backend::cpu, int threads = 1)
        : renderer(make_chain({request}), {.backend = backend, .threads = threads}, host()) {}

    Frame operator()(const Frame& input) { return renderer.start(input, {}, {.cells = true})(); }

    Renderer renderer;
};

}  // namespace gobo::test
