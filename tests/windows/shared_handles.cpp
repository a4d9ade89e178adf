// A d3d11.dll that passes all to Wine's, and adds GetSharedHandle() and OpenSharedResource(). A shared
// texture is copied to a named mapping at each Flush(), and from it before each copy that reads the texture.

#define CINTERFACE
#define COBJMACROS
#define D3D11_NO_HELPERS
#include <d3d11.h>

#include <cstring>
#include <map>
#include <mutex>
#include <string>

#include "gl_interop.hpp"

namespace {

struct Carrier {
    D3D11_TEXTURE2D_DESC about;
    UINT pitch;

    BYTE* texels() { return reinterpret_cast<BYTE*>(this + 1); }
};

struct Export {
    ID3D11DeviceContext* context;
    ID3D11Texture2D* staging;
    Carrier* carrier;
    ULONG handle;
};

std::recursive_mutex mutex;
/// No texture in these is ever released, so no address is used twice.
std::map<ID3D11Texture2D*, Export> exports;
std::map<void*, Carrier*> imports;

ID3D11DeviceContextVtbl real_context;

std::wstring mapping_name(ULONG handle) {
    return L"GoboTestTexture" + std::to_wstring(handle);
}

HRESULT WINAPI get_shared_handle(IDXGIResource* resource, HANDLE* handle) {
    const std::scoped_lock lock(mutex);
    ID3D11Texture2D* texture = nullptr;
    IDXGIResource_QueryInterface(resource, IID_ID3D11Texture2D, reinterpret_cast<void**>(&texture));
    if (!exports.contains(texture)) {
        D3D11_TEXTURE2D_DESC about{};
        ID3D11Texture2D_GetDesc(texture, &about);
        if ((about.MiscFlags & D3D11_RESOURCE_MISC_SHARED) == 0) return E_INVALIDARG;
        // Real handles have their top bits set too.
        Export made{.handle =
                        0xc0000000 | GetCurrentProcessId() << 12 | static_cast<ULONG>(exports.size()) << 2};
        const UINT pitch = 16 * about.Width;
        HANDLE mapping =
            CreateFileMappingW(INVALID_HANDLE_VALUE, nullptr, PAGE_READWRITE, 0,
                               sizeof(Carrier) + pitch * about.Height, mapping_name(made.handle).c_str());
        made.carrier = static_cast<Carrier*>(MapViewOfFile(mapping, FILE_MAP_WRITE, 0, 0, 0));
        *made.carrier = {about, pitch};
        ID3D11Device* device = nullptr;
        ID3D11Texture2D_GetDevice(texture, &device);
        ID3D11Device_GetImmediateContext(device, &made.context);
        about = {about.Width, about.Height,         1, 1, about.Format, {1, 0}, D3D11_USAGE_STAGING,
                 0,           D3D11_CPU_ACCESS_READ};
        ID3D11Device_CreateTexture2D(device, &about, nullptr, &made.staging);
        exports[texture] = made;
    }
    *handle = LongToHandle(static_cast<LONG>(exports[texture].handle));  // NOLINT(performance-no-int-to-ptr)
    return S_OK;
}

HRESULT WINAPI open_shared_resource(ID3D11Device* device, HANDLE handle, REFIID id, void** result) {
    const std::scoped_lock lock(mutex);
    *result = nullptr;
    HANDLE mapping = OpenFileMappingW(FILE_MAP_READ, FALSE, mapping_name(HandleToULong(handle)).c_str());
    if (mapping == nullptr) return E_INVALIDARG;
    auto* carrier = static_cast<Carrier*>(MapViewOfFile(mapping, FILE_MAP_READ, 0, 0, 0));
    CloseHandle(mapping);
    ID3D11Texture2D* texture = nullptr;
    if (FAILED(ID3D11Device_CreateTexture2D(device, &carrier->about, nullptr, &texture))) return E_INVALIDARG;
    imports[texture] = carrier;
    return ID3D11Texture2D_QueryInterface(texture, id, result);
}

void WINAPI flush(ID3D11DeviceContext* context) {
    const std::scoped_lock lock(mutex);
    for (const auto& [texture, shared] : exports) {
        if (shared.context != context) continue;
        auto* staging = reinterpret_cast<ID3D11Resource*>(shared.staging);
        real_context.CopyResource(context, staging, reinterpret_cast<ID3D11Resource*>(texture));
        D3D11_MAPPED_SUBRESOURCE mapped{};
        if (FAILED(ID3D11DeviceContext_Map(context, staging, 0, D3D11_MAP_READ, 0, &mapped))) continue;
        Carrier& carrier = *shared.carrier;
        carrier.pitch = std::min(mapped.RowPitch, carrier.pitch);
        for (UINT y = 0; y < carrier.about.Height; ++y)
            std::memcpy(carrier.texels() + y * carrier.pitch,
                        static_cast<BYTE*>(mapped.pData) + y * mapped.RowPitch, carrier.pitch);
        ID3D11DeviceContext_Unmap(context, staging, 0);
    }
    real_context.Flush(context);
}

void refresh(ID3D11DeviceContext* context, ID3D11Resource* texture) {
    const std::scoped_lock lock(mutex);
    if (const auto found = imports.find(texture); found != imports.end())
        ID3D11DeviceContext_UpdateSubresource(context, texture, 0, nullptr, found->second->texels(),
                                              found->second->pitch, 0);
}

void WINAPI copy_resource(ID3D11DeviceContext* context, ID3D11Resource* to, ID3D11Resource* from) {
    refresh(context, from);
    real_context.CopyResource(context, to, from);
}

void WINAPI copy_region(ID3D11DeviceContext* context, ID3D11Resource* to, UINT to_part, UINT x, UINT y,
                        UINT z, ID3D11Resource* from, UINT from_part, const D3D11_BOX* box) {
    refresh(context, from);
    real_context.CopySubresourceRegion(context, to, to_part, x, y, z, from, from_part, box);
}

template <class Table>
Table& writable(const Table* table) {
    DWORD before = 0;
    VirtualProtect(const_cast<Table*>(table), sizeof(Table), PAGE_EXECUTE_READWRITE, &before);
    return *const_cast<Table*>(table);
}

void patch_methods(ID3D11Device* device) {
    writable(device->lpVtbl).OpenSharedResource = open_shared_resource;

    ID3D11DeviceContext* context = nullptr;
    ID3D11Device_GetImmediateContext(device, &context);
    real_context = *context->lpVtbl;
    ID3D11DeviceContextVtbl& methods = writable(context->lpVtbl);
    methods.Flush = flush;
    methods.CopyResource = copy_resource;
    methods.CopySubresourceRegion = copy_region;
    ID3D11DeviceContext_Release(context);

    const D3D11_TEXTURE2D_DESC about{1, 1, 1, 1, DXGI_FORMAT_B8G8R8A8_UNORM, {1, 0}};
    ID3D11Texture2D* texture = nullptr;
    IDXGIResource* resource = nullptr;
    ID3D11Device_CreateTexture2D(device, &about, nullptr, &texture);
    ID3D11Texture2D_QueryInterface(texture, IID_IDXGIResource, reinterpret_cast<void**>(&resource));
    writable(resource->lpVtbl).GetSharedHandle = get_shared_handle;
    IDXGIResource_Release(resource);
    ID3D11Texture2D_Release(texture);
}

template <class Function>
Function wines_own(const char* name) {
    static HMODULE library = LoadLibraryW(L"C:\\windows\\system32\\d3d11.dll");
    return reinterpret_cast<Function>(reinterpret_cast<void (*)()>(GetProcAddress(library, name)));
}

}  // namespace

/// Wine's DXGI looks for this in the first d3d11.dll that was loaded.
extern "C" HRESULT WINAPI D3D11CoreRegisterLayers() {
    return wines_own<HRESULT(WINAPI*)()>("D3D11CoreRegisterLayers")();
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the declaration is Windows'.
extern "C" HRESULT WINAPI D3D11CreateDevice(IDXGIAdapter* adapter, D3D_DRIVER_TYPE type, HMODULE software,
                                            UINT flags, const D3D_FEATURE_LEVEL* levels, UINT level_count,
                                            UINT version, ID3D11Device** device, D3D_FEATURE_LEVEL* level,
                                            ID3D11DeviceContext** context) {
    static const auto real = wines_own<PFN_D3D11_CREATE_DEVICE>("D3D11CreateDevice");
    const HRESULT result =
        real(adapter, type, software, flags, levels, level_count, version, device, level, context);
    const std::scoped_lock lock(mutex);
    if (SUCCEEDED(result) && device != nullptr && real_context.Flush == nullptr) {
        patch_methods(*device);
        if (GetEnvironmentVariableW(L"GOBO_TEST_INTEROP", nullptr, 0) > 0) offer_gl_interop();
    }
    return result;
}

namespace {

/// The textures that are never released keep their devices, and so Wine's Direct3D threads, until the exit.
/// Those are killed just before this runs, and must let go of their GL contexts before libglvnd is unloaded.
const struct ExitDelay {
    ~ExitDelay() { Sleep(500); }
} exit_delay;

}  // namespace
