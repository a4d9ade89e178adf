#pragma once

#include <glm/mat4x4.hpp>

#include "gl_context.hpp"
#include "gl_program.hpp"
#include "mesh.hpp"

namespace gobo::skin {

/// One of the effect's programs. Its text is both shaders, told apart by VERTEX.
class Shader {
public:
    /// It is compiled when it is first used, and again for other constants.
    Shader(gl::Context& context, std::string_view text) : context_(context), text_(text) {}

    /// What is compiled, for a GLSL version such as "300 es".
    static std::string source(std::string_view text, const gl::Constants& constants, bool vertex,
                              std::string_view version);

    /// Makes this the current program. Call it before set().
    void use(const gl::Constants& constants = {});

    void set(const char* uniform, float value) const;
    void set(const char* uniform, mesh::vec2 value) const;
    void set(const char* uniform, mesh::vec3 value) const;
    void set(const char* uniform, mesh::vec4 value) const;
    void set(const char* uniform, const glm::mat4& value) const;
    /// Binds it to the next unit.
    void set(const char* uniform, const gl::Texture& texture);

private:
    GLint find(const char* uniform) const { return glGetUniformLocation(current_, uniform); }

    gl::Context& context_;
    std::string_view text_;
    std::map<gl::Constants, std::shared_ptr<const gl::Handle>> programs_;
    GLuint current_ = 0;
    int units_ = 0;
};

}  // namespace gobo::skin
