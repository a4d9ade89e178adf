#include "state_file.hpp"

#include "basic_host.hpp"
#include "fail.hpp"
#include "output_file.hpp"

namespace gobo::studio {

namespace fs = std::filesystem;

SavedState StateFile::read() {
    constexpr unsigned most_mebibytes = 16;
    if (std::error_code missing; !fs::exists(path_, missing)) return {};
    try {
        const Bytes bytes = read_regular_file(path_.string(), most_mebibytes, "the studio's state");
        written_.assign(bytes.begin(), bytes.end());
        return parse_state(written_);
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
    worker_.post([this, text, complain] {
        try {
            // It may hold the password of a stream.
            if (fs::create_directories(path_.parent_path()))
                fs::permissions(path_.parent_path(), fs::perms::owner_all);
            OutputFile file(path_, true);
            file.write(text);
            file.commit();
        } catch (const std::exception& error) {
            complain(error.what());
        }
    });
}

}  // namespace gobo::studio
