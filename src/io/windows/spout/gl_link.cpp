#include "gl_link.hpp"

#include "fail.hpp"

namespace gobo::spout {
namespace {

template <class Function>
Function find_wgl(const char* name) {
    const PROC function = wglGetProcAddress(name);
    if (function == nullptr) fail("this driver has no WGL_NV_DX_interop");
    return reinterpret_cast<Function>(reinterpret_cast<void (*)()>(function));
}

}  // namespace

GlLink::GlLink(ID3D11Device* device, Texture texture)
    : close_device_(find_wgl<decltype(close_device_)>("wglDXCloseDeviceNV")),
      unregister_(find_wgl<decltype(unregister_)>("wglDXUnregisterObjectNV")),
      lock_(find_wgl<decltype(lock_)>("wglDXLockObjectsNV")),
      unlock_(find_wgl<decltype(unlock_)>("wglDXUnlockObjectsNV")),
      texture_(std::move(texture)),
      name_(gl::generate(glGenTextures), [](GLuint name) { glDeleteTextures(1, &name); }) {
    constexpr GLenum read_and_write = 1;
    const auto enrol =
        find_wgl<HANDLE(WINAPI*)(HANDLE, void*, GLuint, GLenum, GLenum)>("wglDXRegisterObjectNV");
    device_ = find_wgl<HANDLE(WINAPI*)(void*)>("wglDXOpenDeviceNV")(device);
    if (device_ == nullptr) fail("OpenGL cannot use Spout's GPU");
    object_ = enrol(device_, texture_.Get(), name_.get(), GL_TEXTURE_2D, read_and_write);
    if (object_ != nullptr) return;
    close_device_(device_);
    fail("OpenGL cannot use Spout's texture");
}

GlLink::~GlLink() {
    unregister_(device_, object_);
    close_device_(device_);
}

void GlLink::copy(GLuint from, GLuint to, Size size) {
    // A compute shader may have written the other texture.
    glMemoryBarrier(GL_FRAMEBUFFER_BARRIER_BIT);
    if (lock_(device_, 1, &object_) == FALSE) fail("OpenGL cannot lock Spout's texture");
    const auto attach = [](GLenum target, const gl::Handle& framebuffer, GLuint texture) {
        glBindFramebuffer(target, framebuffer.get());
        glFramebufferTexture2D(target, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    };
    attach(GL_READ_FRAMEBUFFER, reading_, from);
    attach(GL_DRAW_FRAMEBUFFER, drawing_, to);
    glBlitFramebuffer(0, 0, size.width, size.height, 0, 0, size.width, size.height, GL_COLOR_BUFFER_BIT,
                      GL_NEAREST);
    // It has no storage in OpenGL once it is unlocked.
    attach(GL_READ_FRAMEBUFFER, reading_, 0);
    attach(GL_DRAW_FRAMEBUFFER, drawing_, 0);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    unlock_(device_, 1, &object_);
    gl::check_errors("copying Spout's texture");
}

std::string interop_failure(const std::exception& error) {
    return fmt::format("--spout-interop does not work here ({}); frames go through memory instead",
                       error.what());
}

}  // namespace gobo::spout
