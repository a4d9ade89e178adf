#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <csignal>
#include <cstdlib>
#include <mutex>
#include <thread>

#include "descriptor.hpp"
#include "native_dialog.hpp"

// GNOME's and KDE's dialogs, through the small programs that each desktop has for showing them.

namespace gobo::studio {
namespace {

using Words = std::vector<std::string>;
using Purpose = FileRequest::Purpose;

std::string patterns(const FileRequest& request) {
    std::string list;
    for (std::string extension : request.extensions) {
        list.append(list.empty() ? "*" : " *").append(extension);
        for (char& letter : extension) letter = static_cast<char>(std::toupper(letter));
        list.append(" *").append(extension);
    }
    return list;
}

Words zenity(const FileRequest& request) {
    Words words{"zenity", "--file-selection", "--title=" + request.title,
                "--filename=" + (request.folder / request.name).string()};
    if (request.purpose == Purpose::save) words.insert(words.end(), {"--save", "--confirm-overwrite"});
    if (request.purpose == Purpose::folder) words.emplace_back("--directory");
    if (!request.extensions.empty())
        words.insert(words.end(),
                     {"--file-filter=Suitable files | " + patterns(request), "--file-filter=All files | *"});
    return words;
}

Words kdialog(const FileRequest& request) {
    constexpr std::array options{"--getopenfilename", "--getsavefilename", "--getexistingdirectory"};
    Words words{"kdialog", "--title", request.title, options.at(static_cast<int>(request.purpose)),
                (request.folder / request.name).string()};
    if (!request.extensions.empty()) words.push_back(patterns(request) + "|Suitable files\n*|All files");
    return words;
}

/// 0 if there is no such program.
pid_t spawn(Words words, int output) {
    std::vector<char*> arguments;
    arguments.reserve(words.size() + 1);
    for (std::string& word : words) arguments.push_back(word.data());
    arguments.push_back(nullptr);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    // It must not hold a camera or a recording open.
    std::error_code unlisted;
    for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd", unlisted)) {
        if (const int held = std::stoi(entry.path().filename()); held > STDERR_FILENO)
            posix_spawn_file_actions_addclose(&actions, held);
    }
    // Gobo blocks the signals that end a program, and a child would inherit that.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    pid_t child = 0;
    const int error = posix_spawnp(&child, arguments[0], &actions, &attributes, arguments.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error == 0 ? child : 0;
}

class DialogProgram final : public NativeDialog {
public:
    DialogProgram(pid_t child, Descriptor output, std::function<void()> answered)
        : child_(child), output_(std::move(output)), reader_([this, answered = std::move(answered)] {
              listen();
              answered();
          }) {}

    ~DialogProgram() override {
        const std::scoped_lock lock(mutex_);
        if (!answer_) kill(child_, SIGKILL);
    }

    std::optional<Answer> answer() override {
        const std::scoped_lock lock(mutex_);
        return answer_;
    }

private:
    void listen() {
        // The child keeps its number until it is collected, so kill() can reach no other process. A path is
        // too short to fill the pipe.
        siginfo_t end{};
        waitid(P_PID, child_, &end, WEXITED | WNOWAIT);
        std::string path(PATH_MAX + 1, '\0');
        fcntl(output_.get(), F_SETFL, O_NONBLOCK);
        path.resize(std::max<ssize_t>(read(output_.get(), path.data(), path.size()), 0));
        if (path.ends_with('\n')) path.pop_back();
        const std::scoped_lock lock(mutex_);
        waitpid(child_, nullptr, 0);
        // Both programs end with 1 when cancelled.
        const bool failed = end.si_code != CLD_EXITED || end.si_status > 1;
        answer_ = {end.si_status == 0 ? path : "", failed};
    }

    pid_t child_;
    Descriptor output_;
    std::mutex mutex_;
    std::optional<Answer> answer_;
    std::jthread reader_;
};

}  // namespace

std::unique_ptr<NativeDialog> NativeDialog::open(const FileRequest& request, std::function<void()> answered) {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) return nullptr;
    Descriptor reading(ends[0]);
    const Descriptor writing(ends[1]);
    std::array programs{zenity(request), kdialog(request)};
    const char* desktop = std::getenv("XDG_CURRENT_DESKTOP");
    if (desktop != nullptr && std::string_view(desktop).find("KDE") != std::string_view::npos)
        std::swap(programs[0], programs[1]);
    for (const Words& words : programs) {
        if (const pid_t child = spawn(words, writing.get()); child != 0)
            return std::make_unique<DialogProgram>(child, std::move(reading), std::move(answered));
    }
    return nullptr;
}

}  // namespace gobo::studio
