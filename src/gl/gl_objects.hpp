#pragma once

#include <glad/gl.h>

#include <chrono>
#include <cstddef>
#include <deque>
#include <span>
#include <utility>

#include "frame.hpp"

namespace gobo::gl {

/// Owns the name of one GL object. Like all of these classes, it lives and dies on the render thread.
class Handle {
public:
    using Deleter = void (*)(GLuint);

    Handle(GLuint name, Deleter deleter) : name_(name), deleter_(deleter) {}
    Handle(Handle&& other) noexcept : name_(std::exchange(other.name_, 0)), deleter_(other.deleter_) {}
    Handle& operator=(Handle&& other) noexcept {
        std::swap(name_, other.name_);
        std::swap(deleter_, other.deleter_);
        return *this;
    }
    ~Handle() {
        if (name_ != 0) deleter_(name_);
    }

    GLuint get() const { return name_; }

private:
    GLuint name_;
    Deleter deleter_;
};

/// Throws if GL has recorded an error since the last check.
void check_errors(const char* doing);

/// Makes one object with a function such as glGenBuffers.
GLuint generate(PFNGLGENBUFFERSPROC function);

Handle new_framebuffer();

/// Four channels a texel, with row 0 at the top. A YUV frame is held as Y, Cb, Cr and alpha at every pixel.
/// It is sampled linearly, unless it holds depths or integers, and clamped at its edges.
class Texture {
public:
    enum class Levels { one, all };

    /// Throws past what the GPU allows.
    explicit Texture(Size size, GLenum format = GL_RGBA8, Levels levels = Levels::one);

    GLuint name() const { return handle_.get(); }
    Size size() const { return size_; }
    GLenum format() const { return format_; }
    void bind_image(int unit, GLenum access) const;

    /// Fills it from RGBA texels of this type, whose rows begin `row_length` texels apart.
    void write(const void* texels, GLenum type, int row_length) const;

    /// Fills some whole rows. `layout` is GL_RGBA or GL_RGBA_INTEGER.
    void write_rows(int top, int count, const void* texels, GLenum layout, GLenum type) const;

private:
    Handle handle_;
    Size size_;
    GLenum format_;
};

/// Makes frames on the GPU, and reuses the textures of those that have been dropped.
class TexturePool {
public:
    /// The pixels are undefined.
    Frame make(const FrameFormat& format);

private:
    Pool<Texture> textures_;
    Size size_;
};

class Buffer {
public:
    Buffer();

    GLuint name() const { return handle_.get(); }

    /// The contents are undefined after a change of size. Throws past what the GPU allows.
    void resize(std::size_t bytes, GLenum usage = GL_DYNAMIC_COPY);
    void bind_storage(int index) const;

    template <class T>
    void write(std::span<const T> items) {
        resize(items.size_bytes(), GL_STATIC_DRAW);
        glBufferSubData(GL_COPY_WRITE_BUFFER, 0, static_cast<GLsizeiptr>(items.size_bytes()), items.data());
    }

    /// Calls `use` with the buffer's memory. Reading waits for the GPU; writing discards the old contents.
    template <class Use>
    void map(GLenum access, Use use) const {
        const Handle mapping(name(), unmap);
        use(start_mapping(access));
    }

private:
    std::uint8_t* start_mapping(GLenum access) const;
    static void unmap(GLuint name);

    Handle handle_;
    std::size_t bytes_ = 0;
};

/// Marks the commands that have been given so far, and sends them to the GPU.
class Fence {
public:
    Fence();

    /// Sleeps until they are done. Call it before a read from the GPU, in which NVIDIA's driver would keep a
    /// core busy for all that time. It does nothing in a browser, or on Windows, where a sleep can take 16
    /// ms.
    void wait() const;

private:
    std::shared_ptr<void> sync_;
};

/// Adds up the GPU's time over spans of commands, without making the CPU wait for it.
class Timer {
public:
    /// Times the commands given while it lives. Spans cannot nest.
    class Span {
    public:
        explicit Span(Timer& timer) { timer.begin(); }
        ~Span() { glEndQuery(GL_TIME_ELAPSED); }
        Span(const Span&) = delete;
        Span& operator=(const Span&) = delete;
    };

    /// Waits for the spans that are still running.
    std::chrono::nanoseconds total();

private:
    void begin();
    Handle collect_oldest();

    std::deque<Handle> running_;
    std::chrono::nanoseconds total_{};
};

}  // namespace gobo::gl
