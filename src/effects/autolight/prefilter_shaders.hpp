#pragma once

#include <array>
#include <memory>

#include "gl_canvas.hpp"
#include "gl_context.hpp"
#include "still_blocks.hpp"

namespace gobo {

/// The steps of Prefilter for frames in textures. They are fragment shaders, so that WebGL has them too.
class PrefilterShaders {
public:
    explicit PrefilterShaders(gl::Context& context) : context_(context) {}

    /// Waits for the GPU.
    void take_samples(const Frame& frame, FrameSamples& samples);
    Frame held(const Frame& input, const StillLimits& limits);
    Frame lit(const Frame& input, const Lighting& lighting);

private:
    /// As prefilter.glsl numbers them.
    enum Pass { sample, compare, hold, light, pass_count };

    /// Makes the pass current, with the frame as its picture.
    GLuint use(Pass pass, const Frame& frame);

    gl::Context& context_;
    gl::Canvas canvas_;
    std::array<std::shared_ptr<const gl::Handle>, pass_count> programs_;
    std::optional<gl::Texture> samples_;
    std::optional<gl::Texture> changed_;
    Frame held_;
};

/// Sets the uniforms of lighting.glsl in the current program.
void send_lighting(const Lighting& lighting);

}  // namespace gobo
