#include "state_file.hpp"

#include "basic_host.hpp"
#include "clock.hpp"
#include "fail.hpp"
#include "output_file.hpp"

namespace gobo::studio {

namespace fs = std::filesystem;

SavedState StateFile::parse_file() const {
    constexpr unsigned most_mebibytes = 16;
    const Bytes bytes = read_regular_file(path_.string(), most_mebibytes, "the studio's state");
    return parse_state(std::string(bytes.begin(), bytes.end()));
}

SavedState StateFile::read() {
    std::error_code ignored;
    if (!fs::exists(path_, ignored)) return {};
    // It may hold the password of a stream.
    fs::permissions(path_, fs::perms::group_all | fs::perms::others_all, fs::perm_options::remove, ignored);
    try {
        return base_ = parse_file();
    } catch (const NewerState& error) {
        is_ours_ = false;
        notices_.add(Notice::Kind::warning, fmt::format("the last state is from a newer Gobo ({}); '{}' is "
                                                        "left as it is, and nothing will be remembered",
                                                        error.what(), path_.string()));
    } catch (const Error& error) {
        set_aside(error.what());
    }
    return {};
}

void StateFile::set_aside(const std::string& cause) {
    std::error_code error;
    fs::path aside = path_.string() + ".damaged";
    for (int number = 2; fs::exists(aside, error); ++number)
        aside = fmt::format("{}.damaged-{}", path_.string(), number);
    fs::rename(path_, aside, error);
    is_ours_ = !error;
    notices_.add(Notice::Kind::warning, fmt::format("the last state is damaged ({}); it is kept as '{}'",
                                                    cause, (error ? path_ : aside).string()));
}

void StateFile::write(const SavedState& state) {
    const std::string text = format_state(state);
    if (!is_ours_ || std::exchange(written_, text) == text) return;
    const auto complain = tasks_.deferred([this](const std::string& cause) {
        if (!std::exchange(has_failed_, true))
            notices_.add(Notice::Kind::warning, "the state cannot be remembered: " + cause);
    });
    worker_.post([this, state, complain] {
        if (const std::exception_ptr error = error_from([&] { merge(state); })) complain(message_of(error));
    });
}

void StateFile::merge(const SavedState& state) {
    if (fs::create_directories(path_.parent_path()))
        fs::permissions(path_.parent_path(), fs::perms::owner_all);
    // Where a file system has no locks, it goes on without one.
    std::optional<FileLock> lock;
    for (int tries = 0; !lock.emplace(path_.string() + ".lock").is_held() && tries < 20; ++tries)
        std::this_thread::sleep_for(poll_interval);
    OutputFile file(path_, true, OutputFile::Check::at_once, OutputFile::Readers::owner);
    file.write(format_state(fs::exists(path_) ? merge_states(base_, state, parse_file()) : state));
    file.commit();
    base_ = state;
}

}  // namespace gobo::studio
