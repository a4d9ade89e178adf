#pragma once

#include <d3d11.h>

#include <cstring>
#include <string>
#include <vector>

#include "win32.hpp"

// Spout's other end, written from the protocol and sharing no code with Gobo's.

namespace gobo::test {

class SpoutMap {
public:
    SpoutMap(const std::wstring& name, DWORD size)
        : memory_(CreateFileMappingW(INVALID_HANDLE_VALUE, nullptr, PAGE_READWRITE, 0, size, name.c_str()),
                  size) {}

    char* text() const { return reinterpret_cast<char*>(memory_.bytes().data()); }
    std::uint32_t* words() const { return reinterpret_cast<std::uint32_t*>(text()); }

private:
    win32::SharedMemory memory_;
};

struct SpoutList {
    std::vector<std::string> names() const {
        std::vector<std::string> found;
        for (const char* slot = map.text(); found.size() < 64 && *slot > 0; slot += 256)
            found.emplace_back(slot);
        return found;
    }

    void set(const std::vector<std::string>& names) const {
        std::memset(map.text(), 0, 64 * 256);
        for (std::size_t i = 0; i < names.size(); ++i) names[i].copy(map.text() + 256 * i, 255);
    }

    void activate(const std::string& name) const { lstrcpynA(active.text(), name.c_str(), 256); }

    SpoutMap map{L"SpoutSenderNames", 64 * 256};
    SpoutMap active{L"ActiveSenderName", 256};
};

struct PeerDevice {
    PeerDevice() {
        win32::check(D3D11CreateDevice(nullptr, D3D_DRIVER_TYPE_HARDWARE, nullptr, 0, nullptr, 0,
                                       D3D11_SDK_VERSION, &device, nullptr, &context),
                     "start Direct3D");
    }

    win32::ComPtr<ID3D11Device> device;
    win32::ComPtr<ID3D11DeviceContext> context;
};

/// It does not list itself.
struct PeerSender : PeerDevice {
    explicit PeerSender(const std::wstring& name) : record(name, 280) {}

    template <class Channel>
    void send(UINT width, UINT height, DXGI_FORMAT format, const std::vector<Channel>& texels) {
        const D3D11_TEXTURE2D_DESC about{width,
                                         height,
                                         1,
                                         1,
                                         format,
                                         {1, 0},
                                         D3D11_USAGE_DEFAULT,
                                         D3D11_BIND_SHADER_RESOURCE,
                                         0,
                                         D3D11_RESOURCE_MISC_SHARED};
        const D3D11_SUBRESOURCE_DATA data{texels.data(),
                                          static_cast<UINT>(texels.size() * sizeof(Channel) / height)};
        win32::ComPtr<ID3D11Texture2D> texture;
        win32::ComPtr<IDXGIResource> resource;
        HANDLE handle = nullptr;
        win32::check(device->CreateTexture2D(&about, &data, &texture), "make a texture");
        texture.As(&resource);
        win32::check(resource->GetSharedHandle(&handle), "share it");
        context->Flush();
        const std::array<std::uint32_t, 4> words{HandleToULong(handle), width, height, format};
        std::memcpy(record.words(), words.data(), sizeof words);
    }

    void send_flat(UINT width, UINT height, std::uint32_t rgba) {
        send(width, height, DXGI_FORMAT_R8G8B8A8_UNORM, std::vector(width * height, rgba));
    }

    SpoutMap record;
};

/// The BGRA words of a sender's texture, row by row.
inline std::vector<std::uint32_t> peer_receive(const std::wstring& name) {
    const PeerDevice gpu;
    const SpoutMap record(name, 280);
    const std::uint32_t* words = record.words();
    const D3D11_TEXTURE2D_DESC about{words[1],
                                     words[2],
                                     1,
                                     1,
                                     static_cast<DXGI_FORMAT>(words[3]),
                                     {1, 0},
                                     D3D11_USAGE_STAGING,
                                     0,
                                     D3D11_CPU_ACCESS_READ};
    win32::ComPtr<ID3D11Texture2D> shared;
    win32::ComPtr<ID3D11Texture2D> staging;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    win32::check(gpu.device->OpenSharedResource(LongToHandle(words[0]), IID_PPV_ARGS(&shared)),
                 "open the texture");
    win32::check(gpu.device->CreateTexture2D(&about, nullptr, &staging), "make a texture");
    gpu.context->CopyResource(staging.Get(), shared.Get());
    D3D11_MAPPED_SUBRESOURCE mapped{};
    win32::check(gpu.context->Map(staging.Get(), 0, D3D11_MAP_READ, 0, &mapped), "read it");
    std::vector<std::uint32_t> texels(about.Width * about.Height);
    for (UINT y = 0; y < about.Height; ++y)
        std::memcpy(&texels[y * about.Width], static_cast<char*>(mapped.pData) + y * mapped.RowPitch,
                    4 * about.Width);
    gpu.context->Unmap(staging.Get(), 0);
    return texels;
}

}  // namespace gobo::test
