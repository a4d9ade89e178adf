#pragma once

#include <d3d11.h>

#include <functional>
#include <optional>

#include "frame.hpp"
#include "sender_list.hpp"

namespace gobo::spout {

using Texture = win32::ComPtr<ID3D11Texture2D>;

/// A sender's Direct3D 11 texture, at either end, with a device that is on its GPU. For one thread at a time.
class SharedTexture {
public:
    /// A new one, in BGRA, on the default GPU.
    explicit SharedTexture(Size size);

    /// Another program's, on whichever GPU has it. Throws if none has, or if it is not a plain picture.
    explicit SharedTexture(const Sender& sender);

    Size size() const { return {static_cast<int>(about_.Width), static_cast<int>(about_.Height)}; }
    DXGI_FORMAT format() const { return about_.Format; }
    SenderInfo sender_info() const;
    ID3D11Device* device() const { return device_.Get(); }

    /// Takes the mutex of the sender that has this name around each copy.
    void guard_as(const std::string& name);

    /// One of the same size and format, on the GPU, that no other program sees.
    Texture make_twin() const;

    /// These two are false if another program kept the texture for too long. Each throws if the GPU is lost.
    bool copy_from(const Texture& twin);
    bool copy_to(const Texture& twin);

    /// Through a staging texture. `row` is called for each, from the top.
    using Rows = std::function<void(int y, std::uint8_t* texels)>;
    bool write(const Rows& row);
    void read(const Texture& twin, const Rows& row);

private:
    bool copy(ID3D11Texture2D* to, ID3D11Texture2D* from);
    Texture make(D3D11_USAGE usage, UINT binding, UINT access) const;
    void map_staging(D3D11_MAP way, const Rows& row);

    win32::ComPtr<ID3D11Device> device_;
    win32::ComPtr<ID3D11DeviceContext> context_;
    Texture texture_;
    Texture staging_;
    D3D11_TEXTURE2D_DESC about_{};
    win32::ComPtr<IDXGIKeyedMutex> keyed_;
    win32::Handle access_;
};

/// The semaphore by which a sender tells its receivers of each new frame.
class FrameCount {
public:
    explicit FrameCount(const std::string& name);

    void advance() const;

    /// Nothing if the sender does not count, or is doing so at this moment.
    static std::optional<long> of(const std::string& name);

private:
    win32::Handle semaphore_;
};

}  // namespace gobo::spout
