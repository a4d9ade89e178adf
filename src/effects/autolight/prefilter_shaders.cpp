#include "prefilter_shaders.hpp"

#include <fmt/core.h>

#include "gl_dialect.hpp"
#include "lighting_glsl.hpp"
#include "prefilter_glsl.hpp"

namespace gobo {
namespace {

void bind_sampler(GLuint program, const char* name, int unit, const gl::Texture& texture) {
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(GL_TEXTURE_2D, texture.name());
    glUniform1i(glGetUniformLocation(program, name), unit);
}

const gl::Texture& sized(std::optional<gl::Texture>& texture, Size size) {
    return texture && texture->size() == size ? *texture : texture.emplace(size);
}

}  // namespace

GLuint PrefilterShaders::use(Pass pass, const Frame& frame) {
    if (!programs_.at(pass)) {
        const std::string head = fmt::format(
            "#version {}\nprecision highp float;\nprecision highp int;\n#define PASS {}\n"
            "#define mul_q15(value, fraction) (((value) * (fraction) + 16384) >> 15)\n",
            gl::glsl_versions().front(), static_cast<int>(pass));
        programs_.at(pass) = context_.programs().build(
            head +
                "void main() { gl_Position = vec4(2 * ivec2(gl_VertexID & 1, gl_VertexID >> 1) - 1, 0, 1); }",
            fmt::format("{}{}{}", head, embedded::lighting_glsl, embedded::prefilter_glsl));
    }
    const GLuint program = programs_.at(pass)->get();
    const Size shared = frame.format.subsampling(1);
    glUseProgram(program);
    glUniform1i(glGetUniformLocation(program, "is_rgb"), frame.format.is_rgb() ? 1 : 0);
    glUniform2i(glGetUniformLocation(program, "shared_by"), shared.width, shared.height);
    bind_sampler(program, "picture", 0, *frame.texture);
    return program;
}

void PrefilterShaders::take_samples(const Frame& frame, FrameSamples& samples) {
    samples.prepare(frame.format);
    const auto [width, height] = samples.size;
    const gl::Texture& target = sized(samples_, samples.size);
    glUniform2i(glGetUniformLocation(use(sample, frame), "sample_count"), width, height);
    canvas_.draw_quad(target);
    canvas_.read_from(target);
    gl::Fence().wait();
    glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, samples.pixels.data());
}

Frame PrefilterShaders::held(const Frame& input, const StillLimits& limits) {
    Frame output = context_.textures().make(input.format);
    if (held_.format != input.format) {
        canvas_.copy(*input.texture, *output.texture, true);
        return held_ = output;
    }
    const Size bytes = input.format.plane_size(0);
    const gl::Texture& changed = sized(
        changed_, {ceil_div(bytes.width, StillLimits::side), ceil_div(bytes.height, StillLimits::side)});
    GLuint program = use(compare, input);
    bind_sampler(program, "held", 1, *held_.texture);
    glUniform3i(glGetUniformLocation(program, "limits"), limits.total, limits.sum, limits.peak);
    canvas_.draw_quad(changed);

    program = use(hold, input);
    bind_sampler(program, "held", 1, *held_.texture);
    bind_sampler(program, "changed", 2, changed);
    canvas_.draw_quad(*output.texture);
    return held_ = output;
}

Frame PrefilterShaders::lit(const Frame& input, const Lighting& lighting) {
    Frame output = context_.textures().make(input.format);
    use(light, input);
    send_lighting(lighting);
    canvas_.draw_quad(*output.texture);
    return output;
}

void send_lighting(const Lighting& lighting) {
    GLint program = 0;
    glGetIntegerv(GL_CURRENT_PROGRAM, &program);
    const auto at = [&](const char* name) { return glGetUniformLocation(program, name); };
    glUniform2i(at("light_levels"), lighting.levels.black, lighting.levels.white);
    glUniform2i(at("light_nodes"), lighting.nodes.width, lighting.nodes.height);
    glUniform4iv(at("light_knots"), Lighting::knot_count / 4, lighting.knots.data());
    glUniform4iv(at("light_bends"), static_cast<GLsizei>(lighting.bends.size() / 4), lighting.bends.data());
    glUniform3iv(at("light_cast"), 1, lighting.cast.data());
}

}  // namespace gobo
