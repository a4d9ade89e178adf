#include "gl_objects.hpp"

#include <bit>

#include "fail.hpp"

namespace gobo::gl {
namespace {

GLint64 limit(GLenum name) {
    GLint64 value = 0;
    glGetInteger64v(name, &value);
    return value;
}

}  // namespace

GLuint generate(PFNGLGENBUFFERSPROC function) {
    GLuint name = 0;
    function(1, &name);
    return name;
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
    glTexStorage2D(GL_TEXTURE_2D, static_cast<GLsizei>(count), format, size.width, size.height);
    const GLint filter = format == GL_RGBA32UI || format == GL_DEPTH_COMPONENT32F ? GL_NEAREST : GL_LINEAR;
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, count > 1 ? GL_LINEAR_MIPMAP_NEAREST : filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    check_errors("making a texture");
}

void Texture::bind_image(int unit, GLenum access) const {
    glBindImageTexture(unit, name(), 0, GL_FALSE, 0, access, format_);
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

void Buffer::resize(std::size_t bytes, GLenum usage) {
    glBindBuffer(GL_COPY_WRITE_BUFFER, name());
    if (bytes == bytes_) return;
    if (const GLint64 most = limit(GL_MAX_SHADER_STORAGE_BLOCK_SIZE); std::cmp_greater(bytes, most)) {
        fail("this picture is past this GPU's limit of {} MiB a buffer; try --backend cpu", most >> 20);
    }
    glBufferData(GL_COPY_WRITE_BUFFER, static_cast<GLsizeiptr>(bytes), nullptr, usage);
    check_errors("making a buffer");
    bytes_ = bytes;
}

void Buffer::bind_storage(int index) const {
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, index, name());
}

std::uint8_t* Buffer::start_mapping(GLenum access) const {
    const GLbitfield flags =
        access == GL_READ_ONLY ? GL_MAP_READ_BIT : GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT;
    glBindBuffer(GL_COPY_WRITE_BUFFER, name());
    void* memory = glMapBufferRange(GL_COPY_WRITE_BUFFER, 0, static_cast<GLsizeiptr>(bytes_), flags);
    if (memory == nullptr) fail("cannot reach the GPU's memory; try --backend cpu");
    return static_cast<std::uint8_t*>(memory);
}

void Buffer::unmap(GLuint name) {
    glBindBuffer(GL_COPY_WRITE_BUFFER, name);
    glUnmapBuffer(GL_COPY_WRITE_BUFFER);
}

void Timer::begin() {
    // A span from this many frames ago has finished, so its query can be read at once and used again.
    constexpr std::size_t depth = 4;
    if (running_.size() == depth) {
        running_.push_back(collect_oldest());
    } else {
        running_.emplace_back(generate(glGenQueries), [](GLuint name) { glDeleteQueries(1, &name); });
    }
    glBeginQuery(GL_TIME_ELAPSED, running_.back().get());
}

std::chrono::nanoseconds Timer::total() {
    while (!running_.empty()) collect_oldest();
    return total_;
}

Handle Timer::collect_oldest() {
    Handle query = std::move(running_.front());
    running_.pop_front();
    GLuint64 nanoseconds = 0;
    glGetQueryObjectui64v(query.get(), GL_QUERY_RESULT, &nanoseconds);
    total_ += std::chrono::nanoseconds(nanoseconds);
    return query;
}

}  // namespace gobo::gl
