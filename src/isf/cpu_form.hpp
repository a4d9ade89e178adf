#pragma once

#include "isf_uniforms.hpp"

namespace gobo::isf {

/// Code that draws on the CPU what a built-in shader draws, from the same uniforms.
struct CpuForm {
    /// The frames have one size, and both have alpha or neither has. Each may have any layout.
    using Draw = std::function<void(const Uniforms&, const Frame& input, const Frame& output)>;

    Draw (*make)(ThreadPool&);
    /// Whether YUV stays YUV. Shared chroma would smear the colours of a look that draws fine lines.
    bool keeps_layout = false;
    /// See EffectType.
    bool prefers_gpu = true;
};

std::unique_ptr<Effect> make_cpu_effect(std::shared_ptr<const Document> document, const CpuForm& form,
                                        ThreadPool& threads);

}  // namespace gobo::isf
