#include "shader.hpp"

#include <fmt/core.h>

#include "gl_dialect.hpp"
#include "skin_glsl.hpp"

namespace gobo::skin {

std::string Shader::source(std::string_view text, const gl::Constants& constants, bool vertex,
                           std::string_view version) {
    // A file with no vertex shader of its own covers its whole target.
    if (vertex && text.find("#if VERTEX") == std::string_view::npos)
        text = "void main() { gl_Position = vec4(quad_corner() * 2.0 - 1.0, 0.0, 1.0); }";
    std::string whole = fmt::format("#version {}\n#define VERTEX {:d}\n", version, vertex);
    for (const auto& [name, value] : constants) whole += fmt::format("#define {} {}\n", name, value);
    return whole.append(embedded::skin_glsl).append("#line 1\n").append(text);
}

void Shader::use(const gl::Constants& constants) {
    auto& program = programs_[constants];
    const char* version = gl::glsl_versions().back();
    if (!program)
        program = context_.programs().build(source(text_, constants, true, version),
                                            source(text_, constants, false, version));
    current_ = program->get();
    units_ = 0;
    glUseProgram(current_);
}

void Shader::set(const char* uniform, float value) const {
    glUniform1f(find(uniform), value);
}

void Shader::set(const char* uniform, mesh::vec2 value) const {
    glUniform2fv(find(uniform), 1, &value[0]);
}

void Shader::set(const char* uniform, mesh::vec3 value) const {
    glUniform3fv(find(uniform), 1, &value[0]);
}

void Shader::set(const char* uniform, mesh::vec4 value) const {
    glUniform4fv(find(uniform), 1, &value[0]);
}

void Shader::set(const char* uniform, const glm::mat4& value) const {
    glUniformMatrix4fv(find(uniform), 1, GL_FALSE, &value[0][0]);
}

void Shader::set(const char* uniform, const gl::Texture& texture) {
    if (find(uniform) < 0) return;
    glActiveTexture(GL_TEXTURE0 + units_);
    glBindTexture(GL_TEXTURE_2D, texture.name());
    glUniform1i(find(uniform), units_++);
}

}  // namespace gobo::skin
