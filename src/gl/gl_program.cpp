#include "gl_program.hpp"

#include <array>

#include "fail.hpp"

namespace gobo::gl {

Kernel::Kernel(std::string name, std::initializer_list<std::string_view> sources)
    : name_(std::move(name)), sources_(sources) {}

Handle Kernel::compile(const Constants& constants) const {
    std::string source = "#version 430 core\n";
    for (const auto& [name, value] : constants) source += fmt::format("#define {} {}\n", name, value);
    for (const std::string_view part : sources_) source.append("#line 1\n").append(part);

    const char* text = source.c_str();
    Handle program(glCreateShaderProgramv(GL_COMPUTE_SHADER, 1, &text),
                   [](GLuint name) { glDeleteProgram(name); });
    GLint linked = GL_FALSE;
    glGetProgramiv(program.get(), GL_LINK_STATUS, &linked);
    if (linked == GL_FALSE) {
        std::array<char, 1024> log{};
        glGetProgramInfoLog(program.get(), log.size(), nullptr, log.data());
        const std::string_view cause = log.data();
        fail<KernelError>("this GPU's driver refuses the {} shader ({})", name_,
                          cause.substr(0, cause.find('\n')));
    }
    return program;
}

void Kernel::use(const Constants& constants) {
    auto found = programs_.find(constants);
    if (found == programs_.end()) found = programs_.emplace(constants, compile(constants)).first;
    current_ = found->second.get();
    glUseProgram(current_);
}

void Kernel::set(const char* uniform, int value) const {
    glUniform1i(glGetUniformLocation(current_, uniform), value);
}

void Kernel::set(const char* uniform, Size value) const {
    glUniform2i(glGetUniformLocation(current_, uniform), value.width, value.height);
}

void Kernel::set(const char* uniform, std::span<const Channels> values) const {
    std::vector<GLint> numbers;
    for (const Channels& value : values) numbers.insert(numbers.end(), value.begin(), value.end());
    glUniform4iv(glGetUniformLocation(current_, uniform), static_cast<GLsizei>(values.size()),
                 numbers.data());
}

void Kernel::set(const char* uniform, std::span<const int> values) const {
    glUniform1iv(glGetUniformLocation(current_, uniform), static_cast<GLsizei>(values.size()), values.data());
}

void Kernel::dispatch(Size work, Size tile) const {
    glDispatchCompute(ceil_div(work.width, tile.width), ceil_div(work.height, tile.height), 1);
    glMemoryBarrier(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT | GL_SHADER_STORAGE_BARRIER_BIT |
                    GL_TEXTURE_FETCH_BARRIER_BIT | GL_TEXTURE_UPDATE_BARRIER_BIT |
                    GL_BUFFER_UPDATE_BARRIER_BIT | GL_FRAMEBUFFER_BARRIER_BIT);
}

}  // namespace gobo::gl
