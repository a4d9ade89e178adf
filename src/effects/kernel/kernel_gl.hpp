#pragma once

#include <span>

#include "gaussian.hpp"
#include "gl_context.hpp"
#include "gl_program.hpp"

namespace gobo {

/// Makes the output frame, and binds it and the input as kernel.glsl's `target` and `source`.
inline Frame bind_images(gl::Context& context, const Frame& input, const FrameFormat& format) {
    Frame output = context.textures().make(format);
    input.texture->bind_image(0, GL_READ_ONLY);
    output.texture->bind_image(1, GL_WRITE_ONLY);
    return output;
}

/// Makes current a shader that includes gaussian.glsl, to blur squares of `side` samples.
inline void use_with_blurs(gl::Kernel& kernel, const GaussianPair& blurs, int side, gl::Constants constants) {
    constants.insert(constants.end(),
                     {{"NARROW", blurs.narrow.radius}, {"WIDE", blurs.wide.radius}, {"BLURRED", side}});
    kernel.use(constants);
    kernel.set("narrow_weights", std::span(blurs.narrow.weights).first(blurs.narrow.radius + 1));
    kernel.set("wide_weights", std::span(blurs.wide.weights).first(blurs.wide.radius + 1));
}

}  // namespace gobo
