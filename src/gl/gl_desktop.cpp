// What OpenGL has and WebGL2 lacks. gl_webgl.cpp is its counterpart.
#include <algorithm>
#include <array>
#include <atomic>
#include <thread>

#include "fail.hpp"
#include "gl_context.hpp"
#include "gl_dialect.hpp"

namespace gobo::gl {

Context::Context(GLADloadfunc find) {
    const int version = gladLoadGL(find);
    has_compute_ = version >= GLAD_MAKE_VERSION(4, 3);
    if (version < GLAD_MAKE_VERSION(3, 3) || (!has_compute_ && GLAD_GL_ARB_texture_storage == 0))
        fail("shaders need OpenGL 3.3 with ARB_texture_storage; update the graphics driver");
    renderer_ = reinterpret_cast<const char*>(glGetString(GL_RENDERER));
    if (is_hardware() || GLAD_GL_ARB_buffer_storage == 0) return;

    // A uniform would be copied when the draw is queued. A buffer texture is read where it lies.
    cancel_flag_ = {{generate(glGenBuffers), [](GLuint name) { glDeleteBuffers(1, &name); }},
                    {generate(glGenTextures), [](GLuint name) { glDeleteTextures(1, &name); }}};
    constexpr GLbitfield access = GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    constexpr unsigned unset = 0;
    glBindBuffer(GL_TEXTURE_BUFFER, cancel_flag_->buffer.get());
    glBufferStorage(GL_TEXTURE_BUFFER, sizeof unset, &unset, access);
    cancel_flag_->memory =
        static_cast<unsigned*>(glMapBufferRange(GL_TEXTURE_BUFFER, 0, sizeof unset, access));
    bind_cancel_flag();
    glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA8, cancel_flag_->buffer.get());
    check_errors("starting OpenGL");
}

void Context::bind_cancel_flag() const {
    glBindTexture(GL_TEXTURE_BUFFER, cancel_flag_->texture.get());
}

void Context::cancel() {
    if (cancel_flag_) std::atomic_ref(*cancel_flag_->memory) = ~0U;
}

// Each version refuses some real shaders: 4.30 has more keywords, and 3.30 fewer conversions.
std::span<const char* const> glsl_versions() {
    static constexpr std::array versions{"330", "430"};
    return std::span(versions).first(GLAD_GL_VERSION_4_3 != 0 ? 2 : 1);
}

GLenum stored_as(GLenum format) {
    return format;
}

void Texture::bind_image(int unit, GLenum access) const {
    glBindImageTexture(unit, name(), 0, GL_FALSE, 0, access, format_);
}

void Buffer::resize(std::size_t bytes, GLenum usage) {
    glBindBuffer(GL_COPY_WRITE_BUFFER, name());
    if (bytes == bytes_) return;
    const GLint64 most = GLAD_GL_VERSION_4_3 != 0 ? limit(GL_MAX_SHADER_STORAGE_BLOCK_SIZE) : INT64_MAX;
    if (std::cmp_greater(bytes, most)) {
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

Fence::Fence() {
    if constexpr (GOBO_HAS_SHORT_SLEEPS != 0)
        sync_.reset(glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0), [](GLsync sync) { glDeleteSync(sync); });
    glFlush();
}

void Fence::wait() const {
    if (!sync_) return;
    using Clock = std::chrono::steady_clock;
    const Clock::time_point began = Clock::now();
    while (glClientWaitSync(static_cast<GLsync>(sync_.get()), 0, 0) == GL_TIMEOUT_EXPIRED)
        std::this_thread::sleep_for(
            std::max<Clock::duration>(std::chrono::microseconds(50), (Clock::now() - began) / 16));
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
