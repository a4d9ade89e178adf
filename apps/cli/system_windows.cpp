#include <fcntl.h>
#include <io.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdlib>

#include "fail.hpp"
#include "pipe_writer.hpp"
#include "system.hpp"
#include "win32.hpp"

// After windows.h, which they need.
#include <shellapi.h>
#include <timeapi.h>

// A laptop with two GPUs then runs Gobo on the fast one, as it does the games and mixers at Spout's other
// end.
extern "C" {
__declspec(dllexport) DWORD NvOptimusEnablement = 1;
__declspec(dllexport) DWORD AmdPowerXpressRequestHighPerformance = 1;
}

namespace gobo::cli {
namespace {

/// The console is the shell's too, and gets its settings back.
class ConsoleSettings {
public:
    ConsoleSettings() {
        SetConsoleOutputCP(CP_UTF8);
        for (const DWORD stream : {STD_OUTPUT_HANDLE, STD_ERROR_HANDLE}) {
            HANDLE handle = GetStdHandle(stream);
            if (DWORD mode = 0; GetConsoleMode(handle, &mode) != FALSE) {
                modes_.emplace(modes_.begin(), handle, mode);
                SetConsoleMode(handle, mode | ENABLE_PROCESSED_OUTPUT | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
            }
        }
    }
    ~ConsoleSettings() { restore(); }
    ConsoleSettings(const ConsoleSettings&) = delete;
    ConsoleSettings& operator=(const ConsoleSettings&) = delete;

    void restore() const {
        for (const auto& [handle, mode] : modes_) SetConsoleMode(handle, mode);
        SetConsoleOutputCP(page_);
    }

private:
    UINT page_ = GetConsoleOutputCP();
    std::vector<std::pair<HANDLE, DWORD>> modes_;
};

const ConsoleSettings& console_settings() {
    static const ConsoleSettings settings;
    return settings;
}

StopFlag stop_flag = false;
std::atomic<bool> interrupted = false;
void (*abandon_work)() = nullptr;

/// Windows calls this on a new thread.
BOOL WINAPI hear_interrupt(DWORD event) {
    if (abandon_work == nullptr) pass_interrupt_on();
    static const auto first = std::chrono::steady_clock::now();
    interrupted = true;
    stop_flag = true;
    PipeWriter::limit_waits();
    if (event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT) {
        if (std::chrono::steady_clock::now() - first < std::chrono::milliseconds(500)) return TRUE;
    } else {
        // The console is closing. The process has until this returns, and 5 s at most, to finish its files.
        Sleep(4500);
    }
    abandon_work();
    pass_interrupt_on();
}

/// Whether the console was made for this process alone, as it is by a double click.
bool owns_console() {
    std::array<DWORD, 2> users{};
    return GetConsoleProcessList(users.data(), users.size()) == 1 && terminal_columns(stderr);
}

}  // namespace

std::vector<std::string> begin_process(int /*count*/, char** /*arguments*/) {
    // The manifest asks for this, and FreeType and the C library open files by it.
    if (GetACP() != CP_UTF8) fail("Gobo needs Windows 10 version 1903 or later");
    // Waits would otherwise end on a tick of 15.6 ms. Windows 11 ignores the request of a program that it
    // thinks idle, and slows that too, unless it is told not to.
    timeBeginPeriod(1);
    constexpr ULONG speed_and_timers = 0x1 | 0x4;
    PROCESS_POWER_THROTTLING_STATE throttling{.Version = 1, .ControlMask = speed_and_timers, .StateMask = 0};
    SetProcessInformation(GetCurrentProcess(), ProcessPowerThrottling, &throttling, sizeof throttling);

    int count = 0;
    const win32::Owner<wchar_t**, LocalFree> words(CommandLineToArgvW(GetCommandLineW(), &count));
    std::vector<std::string> given;
    for (int i = 1; i < count; ++i) given.push_back(win32::narrow(words.get()[i]));
    if (given.empty() && owns_console()) {
        const std::filesystem::path studio = win32::program_path().replace_filename(GOBO_STUDIO_PROGRAM);
        if (reinterpret_cast<INT_PTR>(
                ShellExecuteW(nullptr, nullptr, studio.c_str(), nullptr, nullptr, SW_SHOW)) > 32)
            std::exit(0);
    }
    for (std::FILE* stream : {stdin, stdout, stderr}) _setmode(_fileno(stream), _O_BINARY);
    std::setvbuf(stderr, nullptr, _IONBF, 0);
    console_settings();
    SetConsoleCtrlHandler(hear_interrupt, TRUE);
    return given;
}

std::vector<std::string> expand_wildcards(const std::string& name) {
    WIN32_FIND_DATAW found{};
    HANDLE first = name.find_first_of("*?") == std::string::npos
                       ? INVALID_HANDLE_VALUE
                       : FindFirstFileW(win32::wide(name).c_str(), &found);
    if (first == INVALID_HANDLE_VALUE) return {name};
    const win32::Owner<HANDLE, FindClose> search(first);
    const std::string folder = name.substr(0, name.find_last_of("/\\:") + 1);
    std::vector<std::string> files;
    do {
        if (found.cFileName[0] != L'.' &&
            (found.dwFileAttributes & (FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_HIDDEN)) == 0)
            files.push_back(folder + win32::narrow(found.cFileName));
    } while (FindNextFileW(first, &found) != FALSE);
    std::ranges::sort(files);
    return files.empty() ? std::vector{name} : files;
}

std::optional<int> terminal_columns(std::FILE* stream) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the C library gives handles as integers.
    auto* const handle = reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(stream)));
    if (DWORD mode = 0; GetConsoleMode(handle, &mode) == FALSE) return std::nullopt;
    CONSOLE_SCREEN_BUFFER_INFO about{};
    return GetConsoleScreenBufferInfo(handle, &about) != FALSE
               ? about.srWindow.Right - about.srWindow.Left + 1
               : 80;
}

StopFlag& catch_interrupts(void (*abandon)()) {
    abandon_work = abandon;
    return stop_flag;
}

bool was_interrupted() {
    return interrupted;
}

/// With the status from which cmd.exe knows to offer to stop its script too.
void pass_interrupt_on() {
    console_settings().restore();
    TerminateProcess(GetCurrentProcess(), STATUS_CONTROL_C_EXIT);
    std::abort();
}

}  // namespace gobo::cli
