#include "gl_objects.hpp"

#include <bit>

#include "fail.hpp"
#include "gl_dialect.hpp"

namespace gobo::gl {

GLuint generate(PFNGLGENBUFFERSPROC function) {
    GLuint name = 0;
    function(1, &name);
    return name;
}

GLint64 limit(GLenum name) {
    GLint64 value = 0;
    glGetInteger64v(name, &value);
    return value;
}

void check_errors(const char* doing) {
    const GLenum error = glGetError();
    if (error == GL_OUT_OF_MEMORY) fail("the GPU ran out of memory while {}; use a smaller --size", doing);
    if (error != GL_NO_ERROR) fail("OpenGL error {:#x} while {}; try --backend cpu", error, doing);
}

Handle new_framebuffer() {
    return {generate(glGenFramebuffers), [](GLuint name) { glDeleteFramebuffers(1, &name); }};
}

Texture::Texture(Size size, GLenum format, Levels levels)
    : handle_(generate(glGenTextures), [](GLuint name) { glDeleteTextures(1, &name); }),
      size_(size),
      format_(format) {
    if (const GLint64 most = limit(GL_MAX_TEXTURE_SIZE); size.width > most || size.height > most) {
        fail("a picture of {}x{} is past this GPU's limit of {} pixels a side; use a smaller --size",
             size.width, size.height, most);
    }
    glBindTexture(GL_TEXTURE_2D, name());
    const auto count =
        levels == Levels::all ? std::bit_width(static_cast<unsigned>(std::max(size.width, size.height))) : 1;
    glTexStorage2D(GL_TEXTURE_2D, static_cast<GLsizei>(count), stored_as(format), size.width, size.height);
    const GLint filter = format == GL_RGBA32UI || format == GL_DEPTH_COMPONENT32F ? GL_NEAREST : GL_LINEAR;
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, count > 1 ? GL_LINEAR_MIPMAP_NEAREST : filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    check_errors("making a texture");
}

void Texture::write(const void* texels, GLenum type, int row_length) const {
    glBindTexture(GL_TEXTURE_2D, name());
    glPixelStorei(GL_UNPACK_ROW_LENGTH, row_length);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, size_.width, size_.height, GL_RGBA, type, texels);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
}

void Texture::write_rows(int top, int count, const void* texels, GLenum layout, GLenum type) const {
    glBindTexture(GL_TEXTURE_2D, name());
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, top, size_.width, count, layout, type, texels);
}

Frame TexturePool::make(const FrameFormat& format) {
    if (std::exchange(size_, format.size) != format.size) textures_.clear();
    return {.format = format, .texture = textures_.lend(format.size)};
}

Buffer::Buffer() : handle_(generate(glGenBuffers), [](GLuint name) { glDeleteBuffers(1, &name); }) {}

}  // namespace gobo::gl
