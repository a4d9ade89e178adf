#include "shared_texture.hpp"

#include <climits>

#include "fail.hpp"
#include "texel_formats.hpp"

namespace gobo::spout {
namespace {

using win32::check;
using win32::ComPtr;

constexpr UINT drawn_and_sampled = D3D11_BIND_RENDER_TARGET | D3D11_BIND_SHADER_RESOURCE;

std::wstring count_name(const std::string& sender) {
    return win32::wide(sender + "_Count_Semaphore");
}

HRESULT make_device(IDXGIAdapter* adapter, ComPtr<ID3D11Device>& device,
                    ComPtr<ID3D11DeviceContext>& context) {
    return D3D11CreateDevice(adapter, adapter != nullptr ? D3D_DRIVER_TYPE_UNKNOWN : D3D_DRIVER_TYPE_HARDWARE,
                             nullptr, D3D11_CREATE_DEVICE_BGRA_SUPPORT, nullptr, 0, D3D11_SDK_VERSION,
                             device.ReleaseAndGetAddressOf(), nullptr, context.ReleaseAndGetAddressOf());
}

}  // namespace

SharedTexture::SharedTexture(Size size)
    : about_{.Width = static_cast<UINT>(size.width),
             .Height = static_cast<UINT>(size.height),
             .MipLevels = 1,
             .ArraySize = 1,
             .Format = DXGI_FORMAT_B8G8R8A8_UNORM,
             .SampleDesc = {.Count = 1},
             .BindFlags = drawn_and_sampled,
             .MiscFlags = D3D11_RESOURCE_MISC_SHARED} {
    check(make_device(nullptr, device_, context_), "start Direct3D 11, which Spout needs");
    check(device_->CreateTexture2D(&about_, nullptr, &texture_),
          fmt::format("make a texture of {}x{} for Spout", size.width, size.height));
}

SharedTexture::SharedTexture(const Sender& sender) {
    if (sender.sender_info.handle == 0)
        fail("the Spout sender '{}' shares no texture; turn its memory-share mode off", sender.name);
    ComPtr<IDXGIFactory1> factory;
    check(CreateDXGIFactory1(IID_PPV_ARGS(&factory)), "start Direct3D 11, which Spout needs");
    // NOLINTNEXTLINE(performance-no-int-to-ptr): a handle is kept in 32 bits, with its sign.
    HANDLE handle = LongToHandle(static_cast<LONG>(sender.sender_info.handle));
    HRESULT result = DXGI_ERROR_NOT_FOUND;
    ComPtr<IDXGIAdapter> adapter;
    for (UINT index = 0;
         !texture_ && SUCCEEDED(factory->EnumAdapters(index, adapter.ReleaseAndGetAddressOf())); ++index) {
        result = make_device(adapter.Get(), device_, context_);
        if (SUCCEEDED(result)) result = device_->OpenSharedResource(handle, IID_PPV_ARGS(&texture_));
    }
    if (!texture_) {
        fail(
            "the texture of the Spout sender '{}' will not open ({}), as when it is on another GPU; in "
            "Windows' "
            "Graphics settings, give that program and Gobo the same GPU",
            sender.name, win32::error_text(result));
    }
    // What the sender says of its size and format is not relied on.
    texture_->GetDesc(&about_);
    check_frame_size(about_.Width, about_.Height);
    if (find_texel_format(about_.Format) == nullptr || about_.SampleDesc.Count != 1) {
        fail("the Spout sender '{}' has DXGI format {}{}, which Gobo does not read; set it to 8-bit RGBA",
             sender.name, static_cast<int>(about_.Format),
             about_.SampleDesc.Count != 1 ? " with multisampling" : "");
    }
    if ((about_.MiscFlags & D3D11_RESOURCE_MISC_SHARED_KEYEDMUTEX) != 0) texture_.As(&keyed_);
    guard_as(sender.name);
}

SenderInfo SharedTexture::sender_info() const {
    ComPtr<IDXGIResource> resource;
    HANDLE handle = nullptr;
    check(texture_.As(&resource), "share a texture through Spout");
    check(resource->GetSharedHandle(&handle), "share a texture through Spout");
    return {HandleToULong(handle), about_.Width, about_.Height, about_.Format};
}

void SharedTexture::guard_as(const std::string& name) {
    access_.reset(CreateMutexW(nullptr, FALSE, win32::wide(name + "_SpoutAccessMutex").c_str()));
    if (!access_) fail("cannot take turns with the Spout sender '{}': {}", name, win32::error_text());
}

Texture SharedTexture::make(D3D11_USAGE usage, UINT binding, UINT access) const {
    const D3D11_TEXTURE2D_DESC about{about_.Width, about_.Height, 1,       1,     about_.Format,
                                     {.Count = 1}, usage,         binding, access};
    Texture made;
    check(device_->CreateTexture2D(&about, nullptr, &made), "make a texture for Spout");
    return made;
}

Texture SharedTexture::make_twin() const {
    return make(D3D11_USAGE_DEFAULT, drawn_and_sampled, 0);
}

bool SharedTexture::copy(ID3D11Texture2D* to, ID3D11Texture2D* from) {
    if (const HRESULT lost = device_->GetDeviceRemovedReason(); FAILED(lost))
        fail("Spout's GPU has been reset or removed ({})", win32::error_text(lost));
    std::optional<win32::MutexLock> turn;
    if (keyed_ ? keyed_->AcquireSync(0, timeout) != S_OK : !turn.emplace(access_.get(), timeout))
        return false;
    // The sender's may have mipmaps.
    context_->CopySubresourceRegion(to, 0, 0, 0, 0, from, 0, nullptr);
    context_->Flush();
    if (keyed_) keyed_->ReleaseSync(0);
    return true;
}

bool SharedTexture::copy_from(const Texture& twin) {
    return copy(texture_.Get(), twin.Get());
}

bool SharedTexture::copy_to(const Texture& twin) {
    return copy(twin.Get(), texture_.Get());
}

void SharedTexture::map_staging(D3D11_MAP way, const Rows& row) {
    D3D11_MAPPED_SUBRESOURCE mapped{};
    check(context_->Map(staging_.Get(), 0, way, 0, &mapped), "copy a Spout texture");
    for (int y = 0; y < size().height; ++y)
        row(y, static_cast<std::uint8_t*>(mapped.pData) + std::size_t{mapped.RowPitch} * y);
    context_->Unmap(staging_.Get(), 0);
}

bool SharedTexture::write(const Rows& row) {
    if (!staging_) staging_ = make(D3D11_USAGE_STAGING, 0, D3D11_CPU_ACCESS_WRITE);
    map_staging(D3D11_MAP_WRITE, row);
    return copy_from(staging_);
}

void SharedTexture::read(const Texture& twin, const Rows& row) {
    if (!staging_) staging_ = make(D3D11_USAGE_STAGING, 0, D3D11_CPU_ACCESS_READ);
    context_->CopyResource(staging_.Get(), twin.Get());
    map_staging(D3D11_MAP_READ, row);
}

FrameCount::FrameCount(const std::string& name)
    : semaphore_(CreateSemaphoreW(nullptr, 1, LONG_MAX, count_name(name).c_str())) {}

/// The count is read by taking one and giving it back, so the sender gives back two.
void FrameCount::advance() const {
    ReleaseSemaphore(semaphore_.get(), WaitForSingleObject(semaphore_.get(), 0) == WAIT_OBJECT_0 ? 2 : 1,
                     nullptr);
}

std::optional<long> FrameCount::of(const std::string& name) {
    const win32::Handle semaphore(
        OpenSemaphoreW(SYNCHRONIZE | SEMAPHORE_MODIFY_STATE, FALSE, count_name(name).c_str()));
    long count = 0;
    if (semaphore && WaitForSingleObject(semaphore.get(), 0) == WAIT_OBJECT_0)
        ReleaseSemaphore(semaphore.get(), 1, &count);
    return count > 0 ? std::optional(count) : std::nullopt;
}

}  // namespace gobo::spout
