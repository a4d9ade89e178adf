#include <fcntl.h>
#include <linux/magic.h>
#include <sys/inotify.h>
#include <sys/vfs.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <optional>
#include <set>

#include "descriptor.hpp"
#include "fail.hpp"
#include "write_monitor.hpp"

namespace gobo {
namespace {

/// The kernel grants a read lease only while nobody has the file open for writing. It gives no answer for
/// another user's file, and on a network file system a refusal may be the server's.
std::optional<bool> is_open_for_writing(const std::filesystem::path& path) {
    const Descriptor file(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
    if (!file) return false;
    struct statfs system{};
    // Headers before Linux 5.17 have no names for the last two, CIFS and SMB2.
    constexpr std::array<decltype(system.f_type), 3> networks{NFS_SUPER_MAGIC, 0xff534d42, 0xfe534d42};
    if (fstatfs(file.get(), &system) != 0 || std::ranges::count(networks, system.f_type) > 0)
        return std::nullopt;
    // A writer that comes before the file is closed again causes a signal. This one is ignored.
    if (fcntl(file.get(), F_SETSIG, SIGURG) != 0) return std::nullopt;
    if (fcntl(file.get(), F_SETLEASE, F_RDLCK) == 0) return false;
    return errno == EAGAIN ? std::optional(true) : std::nullopt;
}

}  // namespace

// For files of which a lease tells nothing. Folders are watched, since many editors save to a new file.
struct WriteMonitor::State {
    /// A folder's watch, and a name in it.
    using File = std::pair<int, std::string>;

    void read_events() {
        std::array<char, 4096> bytes{};
        for (ssize_t count = 0; (count = read(inotify.get(), bytes.data(), bytes.size())) > 0;) {
            inotify_event event{};
            for (std::size_t at = 0; std::cmp_less(at, count); at += sizeof event + event.len) {
                std::memcpy(&event, &bytes.at(at), sizeof event);
                if (event.len == 0) continue;
                const File file(event.wd, &bytes.at(at + sizeof event));
                (event.mask & IN_MODIFY) != 0 ? void(open.insert(file)) : void(open.erase(file));
            }
        }
    }

    Descriptor inotify;
    int error = 0;
    std::vector<File> watched;
    /// Changed, and not closed since.
    std::set<File> open;
};

WriteMonitor::WriteMonitor(std::vector<std::filesystem::path> files)
    : files_(std::move(files)), state_(std::make_unique<State>()) {
    update();
}

WriteMonitor::~WriteMonitor() = default;

void WriteMonitor::update() {
    State& state = *state_;
    if (!state.inotify) state.inotify = Descriptor(inotify_init1(IN_NONBLOCK | IN_CLOEXEC));
    state.error = state.inotify ? 0 : errno;
    if (!state.inotify) return;
    state.watched.clear();
    for (const std::filesystem::path& file : files_) {
        std::error_code missing;
        const auto real =
            std::filesystem::weakly_canonical(std::filesystem::absolute(file, missing), missing);
        constexpr unsigned events = IN_MODIFY | IN_CLOSE_WRITE | IN_MOVE | IN_DELETE | IN_EXCL_UNLINK;
        const int watch = inotify_add_watch(state.inotify.get(), real.parent_path().c_str(), events);
        if (watch < 0 && errno != ENOENT) state.error = errno;
        state.watched.emplace_back(watch, real.filename());
    }
    state.read_events();
}

bool WriteMonitor::has_writer() {
    update();
    for (std::size_t i = 0; i < files_.size(); ++i) {
        const std::optional<bool> known = is_open_for_writing(files_[i]);
        if (!known && state_->error != 0) {
            fail("cannot tell when '{}' has been saved: {}{}", files_[i].string(), errno_text(state_->error),
                 state_->error == EACCES ? "" : "; raise the limits of fs.inotify with sysctl");
        }
        if (known ? *known : state_->open.contains(state_->watched.at(i))) return true;
    }
    return false;
}

}  // namespace gobo
