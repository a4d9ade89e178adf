// "Gobo Studio.exe": runs `gobo studio` with no console, and shows in a box why that has failed, if it does.

#include <array>

#include "win32.hpp"

namespace {

using namespace gobo::win32;

/// The exit status, and what it has said.
std::pair<DWORD, std::string> run_studio(const wchar_t* arguments) {
    SECURITY_ATTRIBUTES inherited{.nLength = sizeof inherited, .bInheritHandle = TRUE};
    HANDLE reading = nullptr;
    HANDLE writing = nullptr;
    if (CreatePipe(&reading, &writing, &inherited, 1 << 16) == FALSE) return {1, error_text()};
    const Handle messages(reading);
    Handle theirs(writing);
    SetHandleInformation(reading, HANDLE_FLAG_INHERIT, 0);

    const std::filesystem::path program = program_path().replace_filename(L"gobo.exe");
    std::wstring line = L"\"" + program.native() + L"\" studio " + arguments;
    STARTUPINFOW start{
        .cb = sizeof start, .dwFlags = STARTF_USESTDHANDLES, .hStdOutput = writing, .hStdError = writing};
    PROCESS_INFORMATION started{};
    if (CreateProcessW(program.c_str(), line.data(), nullptr, nullptr, TRUE, DETACHED_PROCESS, nullptr,
                       nullptr, &start, &started) == FALSE) {
        return {1, "gobo.exe will not start (" + error_text() +
                       "). Unzip the whole folder, and start Gobo Studio there."};
    }
    const Handle process(started.hProcess);
    CloseHandle(started.hThread);
    AllowSetForegroundWindow(started.dwProcessId);
    theirs.reset();

    std::string said;
    std::array<char, 1024> bytes{};
    // The pipe may never end, since a program that the studio has started can inherit it.
    for (bool running = true; running;) {
        running = WaitForSingleObject(process.get(), 1000) == WAIT_TIMEOUT;
        DWORD count = 0;
        while (PeekNamedPipe(reading, nullptr, 0, nullptr, &count, nullptr) != FALSE && count > 0 &&
               ReadFile(reading, bytes.data(), bytes.size(), &count, nullptr) != FALSE) {
            said.append(bytes.data(), count);
            if (said.size() > 2 * bytes.size()) said.erase(0, said.size() - 2 * bytes.size());
        }
    }
    DWORD status = 1;
    GetExitCodeProcess(process.get(), &status);
    return {status, said};
}

}  // namespace

int WINAPI wWinMain(HINSTANCE /*program*/, HINSTANCE /*previous*/, wchar_t* lpCmdLine, int /*show*/) {
    const auto [status, said] = run_studio(lpCmdLine);
    if (status != 0) {
        MessageBoxW(nullptr,
                    wide(said.empty() ? "The studio has stopped: " + error_text(status) : said).c_str(),
                    L"Gobo Studio", MB_ICONERROR);
    }
    return static_cast<int>(status);
}
