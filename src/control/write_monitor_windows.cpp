#include <algorithm>

#include "win32.hpp"
#include "write_monitor.hpp"

namespace gobo {

struct WriteMonitor::State {};

WriteMonitor::WriteMonitor(std::vector<std::filesystem::path> files) : files_(std::move(files)) {}

WriteMonitor::~WriteMonitor() = default;

void WriteMonitor::update() {}

// A file that is open for writing cannot be opened by one who does not share that.
bool WriteMonitor::has_writer() {
    return std::ranges::any_of(files_, [](const std::filesystem::path& path) {
        HANDLE file = CreateFileW(path.c_str(), GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_DELETE, nullptr,
                                  OPEN_EXISTING, 0, nullptr);
        if (file == INVALID_HANDLE_VALUE) return GetLastError() == ERROR_SHARING_VIOLATION;
        CloseHandle(file);
        return false;
    });
}

}  // namespace gobo
