#pragma once

#include <wrl/client.h>

#include <filesystem>
#include <string>
#include <string_view>

#include "owners.hpp"

namespace gobo::win32 {

using Microsoft::WRL::ComPtr;

/// Between UTF-16 and a code page.
std::wstring wide(std::string_view text, UINT page = CP_UTF8);
std::string narrow(std::wstring_view text, UINT page = CP_UTF8);

/// Windows' own words for an error or an HRESULT, or else its number.
std::string error_text(DWORD code = GetLastError());

/// Throws "cannot <doing>: <cause>" if the call has failed.
void check(HRESULT result, std::string_view doing);

std::filesystem::path program_path();

/// Empty if this system has no such folder.
std::filesystem::path known_folder(const GUID& id);

/// Lets this thread use COM for as long as it lives. A thread that has COM already keeps its own kind.
class Apartment {
public:
    explicit Apartment(DWORD kind = COINIT_MULTITHREADED)
        : entered_(SUCCEEDED(CoInitializeEx(nullptr, kind))) {}
    ~Apartment() {
        if (entered_) CoUninitialize();
    }
    Apartment(const Apartment&) = delete;
    Apartment& operator=(const Apartment&) = delete;

private:
    bool entered_;
};

template <class Interface>
ComPtr<Interface> create(const CLSID& kind, std::string_view doing) {
    ComPtr<Interface> made;
    check(CoCreateInstance(kind, nullptr, CLSCTX_INPROC_SERVER, IID_PPV_ARGS(&made)), doing);
    return made;
}

}  // namespace gobo::win32
