// WebGL2 has no compute shaders, mapped buffers or timers, so frames are RGB and transfers are plain calls.
// gl_desktop.cpp, gl_program.cpp and gl_transfer.cpp are its counterparts.
#include <array>
#include <cstring>

#include "fail.hpp"
#include "gl_dialect.hpp"
#include "gl_transfer.hpp"

namespace gobo::gl {
namespace {

bool has_extension(const char* name) {
    return std::strstr(reinterpret_cast<const char*>(glGetString(GL_EXTENSIONS)), name) != nullptr;
}

}  // namespace

Context::Context(GLADloadfunc /*find*/)
    : renderer_(reinterpret_cast<const char*>(glGetString(GL_RENDERER))) {}

void Context::bind_cancel_flag() const {}

std::span<const char* const> glsl_versions() {
    static constexpr std::array versions{"300 es"};
    return versions;
}

// Many phones filter only half floats.
GLenum stored_as(GLenum format) {
    if (format != GL_RGBA32F) return format;
    if (has_extension("EXT_color_buffer_float"))
        return has_extension("OES_texture_float_linear") ? GL_RGBA32F : GL_RGBA16F;
    if (has_extension("EXT_color_buffer_half_float")) return GL_RGBA16F;
    fail("this effect draws into float textures, which this browser's WebGL2 cannot do");
}

Fence::Fence() = default;

void Fence::wait() const {}

void Timer::begin() {}

std::chrono::nanoseconds Timer::total() {
    return total_;
}

Kernel::Kernel(std::string name, std::initializer_list<std::string_view> sources)
    : name_(std::move(name)), sources_(sources) {}

Uploader::Uploader(Context& context) : context_(context), unpack_("unpack", {}) {}

Frame Uploader::operator()(const Frame& frame) {
    Frame uploaded = context_.textures().make(frame.format);
    uploaded.texture->write(frame.planes[0].data, GL_UNSIGNED_BYTE,
                            static_cast<int>(frame.planes[0].stride / 4));
    return uploaded;
}

Downloader::Downloader() : pack_("pack", {}) {}

std::function<Frame()> Downloader::start(const Frame& frame) {
    const Frame downloaded = frames_.make(frame.format);
    const Handle source = new_framebuffer();
    glBindFramebuffer(GL_READ_FRAMEBUFFER, source.get());
    glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, frame.texture->name(),
                           0);
    glPixelStorei(GL_PACK_ROW_LENGTH, static_cast<GLint>(downloaded.planes[0].stride / 4));
    glReadPixels(0, 0, frame.format.size.width, frame.format.size.height, GL_RGBA, GL_UNSIGNED_BYTE,
                 downloaded.planes[0].data);
    glPixelStorei(GL_PACK_ROW_LENGTH, 0);
    return [downloaded] { return Frame(downloaded); };
}

Recolorer::Recolorer(Context& context) : context_(context), recolor_("recolor", {}) {}

Frame Recolorer::operator()(const Frame& frame, const FrameFormat& to) {
    fail("{} has no way to convert {} to {}", context_.renderer(), describe(frame.format), describe(to));
}

}  // namespace gobo::gl
