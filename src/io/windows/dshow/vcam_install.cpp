#include <shlobj.h>

#include <random>

#include "cameras.hpp"
#include "channel.hpp"
#include "fail.hpp"
#include "win32.hpp"

// After windows.h, which it needs.
#include <shellapi.h>

namespace gobo {
namespace vcam {
namespace {

namespace fs = std::filesystem;

constexpr const char* only_64_bits =
    "32-bit programs cannot run here, so only 64-bit ones will see Gobo Camera";

/// Every program that lists cameras loads these, so they go where only an administrator can change them.
fs::path installed_folder() {
    return win32::known_folder(FOLDERID_ProgramFiles) / "Gobo Camera";
}

std::string library_name(int bits) {
    return fmt::format("gobo-camera-{}.dll", bits);
}

/// Its exit status, or nothing if it will not start.
std::optional<DWORD> run_hidden(const wchar_t* verb, const fs::path& program, const std::wstring& arguments) {
    SHELLEXECUTEINFOW start{.cbSize = sizeof start,
                            .fMask = SEE_MASK_NOCLOSEPROCESS | SEE_MASK_NOASYNC | SEE_MASK_FLAG_NO_UI,
                            .lpVerb = verb,
                            .lpFile = program.c_str(),
                            .lpParameters = arguments.c_str(),
                            .nShow = SW_HIDE};
    if (ShellExecuteExW(&start) == FALSE || start.hProcess == nullptr) return std::nullopt;
    const win32::Handle process(start.hProcess);
    DWORD status = 1;
    WaitForSingleObject(process.get(), INFINITE);
    GetExitCodeProcess(process.get(), &status);
    return status;
}

/// Through the regsvr32 of the same width, since each has a registry of its own.
bool set_registered(int bits, bool registered) {
    const fs::path program =
        win32::known_folder(bits == 64 ? FOLDERID_System : FOLDERID_SystemX86) / "regsvr32.exe";
    const fs::path library = installed_folder() / library_name(bits);
    return run_hidden(nullptr, program, (registered ? L"/s \"" : L"/s /u \"") + library.native() + L"\"") ==
           0;
}

/// One that a program has loaded can only be moved, and goes at the next restart.
void discard(const fs::path& library) {
    std::error_code error;
    fs::remove(library, error);
    if (!error) return;
    const fs::path aside = library.parent_path() / fmt::format("{:08x}.old", std::random_device()());
    fs::rename(library, aside, error);
    if (error)
        fail("cannot remove '{}': {}; close the programs that use the camera", library.string(),
             error.message());
    MoveFileExW(aside.c_str(), nullptr, MOVEFILE_DELAY_UNTIL_REBOOT);
}

void copy_libraries() {
    std::error_code error;
    fs::create_directories(installed_folder(), error);
    for (const int bits : {64, 32}) {
        const fs::path from = win32::program_path().replace_filename(library_name(bits));
        const fs::path to = installed_folder() / library_name(bits);
        if (!fs::exists(from, error)) fail("'{}' is missing; unzip the whole folder again", from.string());
        if (fs::equivalent(from, to, error)) continue;
        discard(to);
        if (CopyFileW(from.c_str(), to.c_str(), TRUE) == FALSE)
            fail("cannot write '{}': {}", to.string(), win32::error_text());
    }
}

/// With User Account Control off, Windows would start the same process again, for ever.
bool may_be_raised() {
    DWORD enabled = 1;
    DWORD size = sizeof enabled;
    RegGetValueW(HKEY_LOCAL_MACHINE, L"Software\\Microsoft\\Windows\\CurrentVersion\\Policies\\System",
                 L"EnableLUA", RRF_RT_REG_DWORD, nullptr, &enabled, &size);
    return enabled != 0;
}

bool has_32_bit_class() {
    DWORD size = 0;
    return RegGetValueW(HKEY_LOCAL_MACHINE,
                        (std::wstring(L"Software\\Classes\\CLSID\\") + camera_id_text).c_str(), nullptr,
                        RRF_RT_ANY | RRF_SUBKEY_WOW6432KEY, nullptr, nullptr, &size) == ERROR_SUCCESS;
}

void change_as_administrator(bool installed, const Warn& warn) {
    // Each DLL removes its own entries, so one that has been deleted by hand is put back first.
    std::error_code error;
    if (installed || !fs::exists(installed_folder() / library_name(64), error)) copy_libraries();
    if (!set_registered(64, installed))
        fail("Windows would not {} Gobo Camera", installed ? "register" : "unregister");
    if (!set_registered(32, installed)) {
        warn(installed ? only_64_bits
                       : "32-bit programs cannot run here, so only the 64-bit Gobo Camera was unregistered");
    }
    if (installed || fs::equivalent(installed_folder(), win32::program_path().parent_path(), error)) return;
    for (const int bits : {64, 32}) discard(installed_folder() / library_name(bits));
    fs::remove(installed_folder(), error);
}

}  // namespace
}  // namespace vcam

std::string vcam_commands() {
    return ".\\gobo vcam install";
}

std::string set_vcam_installed(bool installed, const Warn& warn) {
    const win32::Apartment apartment(COINIT_APARTMENTTHREADED);
    const std::string action = installed ? "install" : "uninstall";
    if (IsUserAnAdmin() != FALSE) {
        vcam::change_as_administrator(installed, warn);
    } else {
        const std::optional<DWORD> status =
            vcam::may_be_raised()
                ? vcam::run_hidden(L"runas", win32::program_path(), win32::wide("vcam " + action))
                : std::nullopt;
        if (status != 0) {
            fail("Gobo Camera was not {}ed; {}run gobo vcam {} in a terminal opened as administrator", action,
                 status ? "to see why, " : "allow the change when Windows asks, or ", action);
        }
        if (installed && !vcam::has_32_bit_class()) warn(vcam::only_64_bits);
    }
    return installed ? "Gobo Camera is installed. Restart a program that is open for it to see the camera."
                     : "Gobo Camera is removed.";
}

}  // namespace gobo
