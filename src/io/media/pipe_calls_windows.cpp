#include <fcntl.h>
#include <io.h>

#include <random>

#include "av.hpp"
#include "clock.hpp"
#include "fail.hpp"
#include "pipe_calls.hpp"
#include "win32.hpp"

namespace gobo::media {
namespace {

void end_timer(TP_TIMER* timer) {
    SetThreadpoolTimer(timer, nullptr, 0, 0);
    WaitForThreadpoolTimerCallbacks(timer, TRUE);
    CloseThreadpoolTimer(timer);
}

}  // namespace

int open_pipe(const std::string& name) {
    return name == "-" ? _dup(0) : _wopen(win32::wide(name).c_str(), _O_RDONLY | _O_BINARY | _O_NOINHERIT);
}

/// A pipe cannot be waited for, so a timer breaks into the read.
int read_pipe(int descriptor, void* bytes, int size, const StopFlag& stop) {
    struct Watch {
        HANDLE file;
        const StopFlag& stop;
        // NOLINTNEXTLINE(performance-no-int-to-ptr): the C library gives handles as integers.
    } watch{reinterpret_cast<HANDLE>(_get_osfhandle(descriptor)), stop};
    const auto look = [](TP_CALLBACK_INSTANCE*, void* data, TP_TIMER*) {
        const Watch& watched = *static_cast<Watch*>(data);
        if (watched.stop) CancelIoEx(watched.file, nullptr);
    };
    const win32::Owner<TP_TIMER*, end_timer> timer(allocated(CreateThreadpoolTimer(look, &watch, nullptr)));
    // A negative time is a delay, in units of 100 ns.
    FILETIME delay{static_cast<DWORD>(-10'000 * poll_interval.count()), ~DWORD{0}};
    SetThreadpoolTimer(timer.get(), &delay, poll_interval.count(), 0);
    while (!stop) {
        DWORD count = 0;
        if (ReadFile(watch.file, bytes, size, &count, nullptr) == FALSE) {
            if (GetLastError() == ERROR_OPERATION_ABORTED) continue;
            return GetLastError() == ERROR_BROKEN_PIPE ? AVERROR_EOF : AVERROR(EIO);
        }
        return count > 0 ? static_cast<int>(count) : AVERROR_EOF;
    }
    return AVERROR_EXIT;
}

/// tmpfile() would want the root of the drive.
std::FILE* open_scratch_file() {
    const std::filesystem::path path =
        std::filesystem::temp_directory_path() / fmt::format("gobo-{:08x}.part", std::random_device()());
    return _wfopen(path.c_str(), L"w+bTD");
}

}  // namespace gobo::media
