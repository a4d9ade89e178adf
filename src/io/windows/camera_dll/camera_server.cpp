// What COM and regsvr32 call in Gobo Camera's DLL.

#include "camera_filter.hpp"
#include "channel.hpp"

namespace gobo::vcam {
namespace {

class Factory final : public dshow::Counted<IClassFactory> {
public:
    STDMETHODIMP QueryInterface(REFIID id, void** result) override {
        return dshow::return_interface<IClassFactory>(
            id == IID_IUnknown || id == IID_IClassFactory ? this : nullptr, result);
    }

    STDMETHODIMP CreateInstance(IUnknown* outer, REFIID id, void** result) override {
        if (FAILED(dshow::give<void*>(nullptr, result))) return E_POINTER;
        return outer != nullptr ? CLASS_E_NOAGGREGATION : make_camera_filter(id, result);
    }

    STDMETHODIMP LockServer(BOOL /*lock*/) override { return S_OK; }
};

std::array<wchar_t, 96> class_key(const wchar_t* below) {
    std::array<wchar_t, 96> key{};
    wsprintfW(key.data(), L"Software\\Classes\\CLSID\\%s%s", camera_id_text, below);
    return key;
}

LSTATUS set_text(const wchar_t* below, const wchar_t* name, const wchar_t* text) {
    return RegSetKeyValueW(HKEY_LOCAL_MACHINE, class_key(below).data(), name, REG_SZ, text,
                           (lstrlenW(text) + 1) * sizeof(wchar_t));
}

HRESULT register_class() {
    HMODULE self = nullptr;
    std::array<wchar_t, 1024> path{};
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                       camera_name, &self);
    if (self == nullptr || GetModuleFileNameW(self, path.data(), path.size()) == path.size()) return E_FAIL;
    LSTATUS status = set_text(L"", nullptr, camera_name);
    if (status == ERROR_SUCCESS) status = set_text(L"\\InprocServer32", nullptr, path.data());
    if (status == ERROR_SUCCESS) status = set_text(L"\\InprocServer32", L"ThreadingModel", L"Both");
    return HRESULT_FROM_WIN32(status);
}

/// In the list of cameras.
HRESULT set_listed(bool listed) {
    const HRESULT entered = CoInitialize(nullptr);
    dshow::ComPtr<IFilterMapper2> mapper;
    HRESULT result =
        CoCreateInstance(CLSID_FilterMapper2, nullptr, CLSCTX_INPROC_SERVER, IID_IFilterMapper2, &mapper);
    if (SUCCEEDED(result)) {
        const REGPINTYPES type{&MEDIATYPE_Video, &MEDIASUBTYPE_YUY2};
        const REGFILTERPINS pin{.bOutput = TRUE, .nMediaTypes = 1, .lpMediaType = &type};
        // With that merit, no graph takes it unasked.
        REGFILTER2 filter{.dwVersion = 1, .dwMerit = MERIT_DO_NOT_USE};
        filter.cPins = 1;
        filter.rgPins = &pin;
        const CLSID* cameras = &CLSID_VideoInputDeviceCategory;
        result =
            listed ? mapper->RegisterFilter(camera_id, camera_name, nullptr, cameras, camera_id_text, &filter)
                   : mapper->UnregisterFilter(cameras, camera_id_text, camera_id);
    }
    mapper.Reset();
    if (SUCCEEDED(entered)) CoUninitialize();
    return result;
}

}  // namespace
}  // namespace gobo::vcam

using namespace gobo::vcam;

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the declaration is Windows'.
STDAPI DllGetClassObject(REFCLSID kind, REFIID id, void** result) {
    if (FAILED(gobo::dshow::give<void*>(nullptr, result))) return E_POINTER;
    if (kind != camera_id) return CLASS_E_CLASSNOTAVAILABLE;
    auto* factory = new Factory;
    if (factory == nullptr) return E_OUTOFMEMORY;
    const HRESULT found = factory->QueryInterface(id, result);
    factory->Release();
    return found;
}

/// It is small, and a DLL that stays can never be unloaded under one of its own threads.
STDAPI DllCanUnloadNow() {
    return S_FALSE;
}

STDAPI DllRegisterServer() {
    const HRESULT result = register_class();
    return FAILED(result) ? result : set_listed(true);
}

STDAPI DllUnregisterServer() {
    set_listed(false);
    const LSTATUS status = RegDeleteTreeW(HKEY_LOCAL_MACHINE, class_key(L"").data());
    return status == ERROR_FILE_NOT_FOUND ? S_OK : HRESULT_FROM_WIN32(status);
}

/// libstdc++'s own would bring its exceptions and its name demangler along.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" void __cxa_pure_virtual() {
    __builtin_trap();
}
