#include "gl_interop.hpp"

#include <d3d11.h>
#include <wrl/client.h>
// After windows.h, which they need.
#include <GL/gl.h>
#include <GL/glext.h>

#include <cstdio>
#include <string_view>
#include <vector>

namespace {

using Microsoft::WRL::ComPtr;

/// As with a real driver, OpenGL's texture has pixels only while it is locked.
struct Link {
    ID3D11Texture2D* texture;
    GLuint name;
    D3D11_TEXTURE2D_DESC about{};
    ComPtr<ID3D11Texture2D> staging;
    ComPtr<ID3D11DeviceContext> context;

    GLenum request() const { return about.Format == DXGI_FORMAT_B8G8R8A8_UNORM ? GL_BGRA : GL_RGBA; }
};

/// Binds the link's texture, with plain transfers, and puts the program's state back afterwards.
class Bound {
public:
    explicit Bound(const Link& link) {
        glGetIntegerv(GL_TEXTURE_BINDING_2D, &before_);
        glBindTexture(GL_TEXTURE_2D, link.name);
        const auto bind = reinterpret_cast<PFNGLBINDBUFFERPROC>(
            reinterpret_cast<void (*)()>(wglGetProcAddress("glBindBuffer")));
        bind(GL_PIXEL_PACK_BUFFER, 0);
        bind(GL_PIXEL_UNPACK_BUFFER, 0);
    }
    ~Bound() {
        glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
        glBindTexture(GL_TEXTURE_2D, before_);
    }
    Bound(const Bound&) = delete;
    Bound& operator=(const Bound&) = delete;

private:
    GLint before_ = 0;
};

HANDLE WINAPI open_device(void* device) {
    return device;
}

BOOL WINAPI close_device(HANDLE /*device*/) {
    return TRUE;
}

HANDLE WINAPI enrol(HANDLE device, void* texture, GLuint name, GLenum /*target*/, GLenum /*access*/) {
    auto* link = new Link{static_cast<ID3D11Texture2D*>(texture), name};
    link->texture->GetDesc(&link->about);
    D3D11_TEXTURE2D_DESC about = link->about;
    about.Usage = D3D11_USAGE_STAGING;
    about.BindFlags = 0;
    about.CPUAccessFlags = D3D11_CPU_ACCESS_READ;
    static_cast<ID3D11Device*>(device)->CreateTexture2D(&about, nullptr, &link->staging);
    static_cast<ID3D11Device*>(device)->GetImmediateContext(&link->context);
    std::fputs("double: a texture is linked to OpenGL\n", stderr);
    std::fflush(stderr);
    return link;
}

BOOL WINAPI unregister(HANDLE /*device*/, HANDLE link) {
    delete static_cast<Link*>(link);
    return TRUE;
}

BOOL WINAPI lock(HANDLE /*device*/, GLint /*count*/, HANDLE* links) {
    const Link& link = *static_cast<Link*>(*links);
    D3D11_MAPPED_SUBRESOURCE mapped{};
    link.context->CopyResource(link.staging.Get(), link.texture);
    if (FAILED(link.context->Map(link.staging.Get(), 0, D3D11_MAP_READ, 0, &mapped))) return FALSE;
    const Bound bound(link);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, static_cast<GLint>(mapped.RowPitch / 4));
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, link.about.Width, link.about.Height, 0, link.request(),
                 GL_UNSIGNED_BYTE, mapped.pData);
    link.context->Unmap(link.staging.Get(), 0);
    return TRUE;
}

BOOL WINAPI unlock(HANDLE /*device*/, GLint /*count*/, HANDLE* links) {
    const Link& link = *static_cast<Link*>(*links);
    std::vector<BYTE> texels(std::size_t{4} * link.about.Width * link.about.Height);
    const Bound bound(link);
    glGetTexImage(GL_TEXTURE_2D, 0, link.request(), GL_UNSIGNED_BYTE, texels.data());
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 0, 0, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
    link.context->UpdateSubresource(link.texture, 0, nullptr, texels.data(), 4 * link.about.Width, 0);
    return TRUE;
}

void* WINAPI find_function(const char* name) {
    const std::string_view wanted = name;
    if (wanted == "wglDXOpenDeviceNV") return reinterpret_cast<void*>(open_device);
    if (wanted == "wglDXCloseDeviceNV") return reinterpret_cast<void*>(close_device);
    if (wanted == "wglDXRegisterObjectNV") return reinterpret_cast<void*>(enrol);
    if (wanted == "wglDXUnregisterObjectNV") return reinterpret_cast<void*>(unregister);
    if (wanted == "wglDXLockObjectsNV") return reinterpret_cast<void*>(lock);
    if (wanted == "wglDXUnlockObjectsNV") return reinterpret_cast<void*>(unlock);
    return reinterpret_cast<void*>(wglGetProcAddress(name));
}

}  // namespace

void offer_gl_interop() {
    auto* program = reinterpret_cast<BYTE*>(GetModuleHandleW(nullptr));
    const auto& header = *reinterpret_cast<IMAGE_NT_HEADERS*>(
        program + reinterpret_cast<IMAGE_DOS_HEADER*>(program)->e_lfanew);
    const IMAGE_DATA_DIRECTORY& imports = header.OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IAT];
    auto** table = reinterpret_cast<void**>(program + imports.VirtualAddress);
    DWORD before = 0;
    VirtualProtect(static_cast<void*>(table), imports.Size, PAGE_READWRITE, &before);
    auto* real =
        reinterpret_cast<void*>(GetProcAddress(GetModuleHandleW(L"opengl32.dll"), "wglGetProcAddress"));
    for (DWORD i = 0; i < imports.Size / sizeof(void*); ++i) {
        if (table[i] == real) table[i] = reinterpret_cast<void*>(find_function);
    }
}
