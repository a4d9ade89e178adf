#pragma once

#include "gl_objects.hpp"
#include "shared_texture.hpp"

namespace gobo::spout {

/// A Direct3D texture as OpenGL sees it through WGL_NV_DX_interop. Row 0 is at the top in both. It belongs to
/// the render thread, and nobody else may use the texture's device during a call.
class GlLink {
public:
    /// Throws if the driver lacks the extension, or has OpenGL on another GPU.
    GlLink(ID3D11Device* device, Texture texture);
    ~GlLink();
    GlLink(const GlLink&) = delete;
    GlLink& operator=(const GlLink&) = delete;

    const Texture& texture() const { return texture_; }

    /// The other texture is RGBA, and of the same size.
    void copy_from(const gl::Texture& other) { copy(other.name(), name_.get(), other.size()); }
    void copy_to(const gl::Texture& other) { copy(name_.get(), other.name(), other.size()); }

private:
    void copy(GLuint from, GLuint to, Size size);

    BOOL(WINAPI* close_device_)(HANDLE);
    BOOL(WINAPI* unregister_)(HANDLE, HANDLE);
    BOOL(WINAPI* lock_)(HANDLE, GLint, HANDLE*);
    BOOL(WINAPI* unlock_)(HANDLE, GLint, HANDLE*);
    Texture texture_;
    gl::Handle name_;
    gl::Handle reading_ = gl::new_framebuffer();
    gl::Handle drawing_ = gl::new_framebuffer();
    HANDLE device_ = nullptr;
    HANDLE object_ = nullptr;
};

/// The warning when a link has failed.
std::string interop_failure(const std::exception& error);

}  // namespace gobo::spout
