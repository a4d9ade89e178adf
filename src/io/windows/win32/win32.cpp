#include "win32.hpp"

#include <shlobj.h>

#include <array>

#include "fail.hpp"

namespace gobo::win32 {

// NOLINTBEGIN(bugprone-suspicious-stringview-data-usage): they are given the length.
std::wstring wide(std::string_view text, UINT page) {
    const auto length = static_cast<int>(text.size());
    std::wstring result(length, L'\0');
    result.resize(MultiByteToWideChar(page, 0, text.data(), length, result.data(), length));
    return result;
}

std::string narrow(std::wstring_view text, UINT page) {
    const auto length = static_cast<int>(text.size());
    std::string result(4 * text.size(), '\0');
    result.resize(
        WideCharToMultiByte(page, 0, text.data(), length, result.data(), 4 * length, nullptr, nullptr));
    return result;
}
// NOLINTEND(bugprone-suspicious-stringview-data-usage)

std::string error_text(DWORD code) {
    std::array<wchar_t, 512> words{};
    const DWORD length = FormatMessageW(
        FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK, nullptr,
        code, 0, words.data(), words.size(), nullptr);
    std::string text = narrow({words.data(), length});
    text.erase(text.find_last_not_of(". \r\n") + 1);
    return text.empty() ? fmt::format("error {:#x}", code) : text;
}

void check(HRESULT result, std::string_view doing) {
    if (FAILED(result)) fail("cannot {}: {}", doing, error_text(result));
}

std::filesystem::path program_path() {
    std::wstring path(32'768, L'\0');
    path.resize(GetModuleFileNameW(nullptr, path.data(), path.size()));
    return path;
}

std::filesystem::path known_folder(const GUID& id) {
    wchar_t* found = nullptr;
    const HRESULT result = SHGetKnownFolderPath(id, KF_FLAG_DONT_VERIFY, nullptr, &found);
    const Owner<wchar_t*, CoTaskMemFree> path(found);
    return SUCCEEDED(result) ? found : L"";
}

}  // namespace gobo::win32
