#include <io.h>

#include <cstdio>

#include "fail.hpp"
#include "file_names.hpp"
#include "text.hpp"
#include "win32.hpp"

namespace gobo {

void check_file_name(const std::filesystem::path& path) {
    const std::string name = path.filename().string();
    // A colon would write a hidden stream of another file.
    if (const std::size_t at = name.find_first_of("<>:\"|?*"); at != std::string::npos)
        fail("cannot write '{}': Windows allows no {} in a file's name", path.string(), name[at]);
    const std::string stem = lower_case(name.substr(0, name.find('.')));
    const bool is_port = stem.size() == 4 && (stem.starts_with("com") || stem.starts_with("lpt")) &&
                         stem[3] >= '1' && stem[3] <= '9';
    if (is_port || stem == "con" || stem == "prn" || stem == "aux" || stem == "nul")
        fail("cannot write '{}': Windows keeps that name for a device; choose another", path.string());
}

std::filesystem::path in_one_case(const std::filesystem::path& path) {
    std::wstring text = path.native();
    CharUpperBuffW(text.data(), text.size());
    return text;
}

std::error_code rename_to_new(const std::filesystem::path& from, const std::filesystem::path& to) {
    if (MoveFileExW(from.c_str(), to.c_str(), 0) != FALSE) return {};
    const bool is_taken = GetLastError() == ERROR_ALREADY_EXISTS || GetLastError() == ERROR_FILE_EXISTS;
    return std::make_error_code(is_taken ? std::errc::file_exists : std::errc::permission_denied);
}

FileLock::FileLock(const std::filesystem::path& path) {
    HANDLE file =
        CreateFileW(path.c_str(), GENERIC_WRITE, FILE_SHARE_DELETE, nullptr, OPEN_ALWAYS, 0, nullptr);
    if (file != INVALID_HANDLE_VALUE) holder_.reset(file, win32::Close());
}

/// A file that is open cannot be removed, so the descriptors that hold it are first pointed elsewhere.
void remove_at_exit(const std::filesystem::path& path) {
    constexpr int most_descriptors = 2048;
    const win32::Owner<std::FILE*, std::fclose> nowhere(std::fopen("NUL", "wb"));
    std::wstring held(32'768, L'\0');
    for (int descriptor = 3; nowhere && descriptor < most_descriptors; ++descriptor) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr): the C library gives handles as integers.
        auto* const handle = reinterpret_cast<HANDLE>(_get_osfhandle(descriptor));
        if (handle == INVALID_HANDLE_VALUE || GetFileType(handle) != FILE_TYPE_DISK) continue;
        const std::wstring_view name(held.data(),
                                     GetFinalPathNameByHandleW(handle, held.data(), held.size(), 0));
        if (name.ends_with(path.filename().native())) _dup2(_fileno(nowhere.get()), descriptor);
    }
    DeleteFileW(path.c_str());
}

}  // namespace gobo
