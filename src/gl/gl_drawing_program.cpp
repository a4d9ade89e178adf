#include "gl_drawing_program.hpp"

#include <array>

namespace gobo::gl {
namespace {

void check_built(GLuint name, BuildError::Step step) {
    const bool linked = step == BuildError::Step::link;
    GLint built = GL_FALSE;
    (linked ? glGetProgramiv : glGetShaderiv)(name, linked ? GL_LINK_STATUS : GL_COMPILE_STATUS, &built);
    if (built == GL_TRUE) return;
    std::array<char, 16'384> log{};
    (linked ? glGetProgramInfoLog : glGetShaderInfoLog)(name, log.size(), nullptr, log.data());
    throw BuildError(step, log.data());
}

void attach(const Handle& program, BuildError::Step step, const std::string& source) {
    const Handle shader(
        glCreateShader(step == BuildError::Step::vertex ? GL_VERTEX_SHADER : GL_FRAGMENT_SHADER),
        [](GLuint name) { glDeleteShader(name); });
    const char* text = source.c_str();
    glShaderSource(shader.get(), 1, &text, nullptr);
    glCompileShader(shader.get());
    check_built(shader.get(), step);
    glAttachShader(program.get(), shader.get());
}

}  // namespace

std::shared_ptr<const Handle> ProgramCache::build(const std::string& vertex, const std::string& fragment) {
    const std::string key = vertex + '\0' + fragment;
    {
        const std::scoped_lock lock(mutex_);
        std::erase_if(programs_, [](const auto& entry) { return entry.second.expired(); });
        if (auto built = programs_[key].lock()) return built;
    }
    auto program =
        std::make_shared<const Handle>(glCreateProgram(), [](GLuint name) { glDeleteProgram(name); });
    attach(*program, BuildError::Step::fragment, fragment);
    attach(*program, BuildError::Step::vertex, vertex);
    glLinkProgram(program->get());
    check_built(program->get(), BuildError::Step::link);
    // Another context may use an object only once the commands that made it have finished.
    glFinish();
    const std::scoped_lock lock(mutex_);
    programs_[key] = program;
    return program;
}

}  // namespace gobo::gl
