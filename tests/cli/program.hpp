#pragma once

#include <gmock/gmock.h>

#include <sstream>

#include "process.hpp"

namespace gobo::test {

inline std::vector<std::string> split(const std::string& text, char separator) {
    std::vector<std::string> parts;
    std::istringstream stream(text);
    for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
    return parts;
}

/// Runs the real program in an empty folder. Arguments are split at spaces, and `more` follow as they are.
class Cli : public testing::Test {
protected:
    static Command command(const std::string& arguments, const Command& more = {}) {
        Command words{GOBO_PROGRAM};
        for (const std::string& word : split(arguments, ' ')) words.push_back(word);
        words.insert(words.end(), more.begin(), more.end());
        return words;
    }

    Outcome gobo(const std::string& arguments, const Command& more = {}) {
        return run(command(arguments, more), here);
    }

    /// The standard output of a run that must succeed.
    std::string ok(const std::string& arguments, const Command& more = {}) {
        return output_of(command(arguments, more), here);
    }

    /// FFmpeg's count of the frames that decode, or -1 if it has any complaint about the file.
    int frames_in(const std::string& name) {
        const Outcome probe =
            run({"ffprobe", "-v", "error", "-count_frames", "-select_streams", "v", "-show_entries",
                 "stream=nb_read_frames", "-of", "csv=p=0", folder / name});
        return probe.status == 0 && probe.err.empty() ? std::stoi(probe.out) : -1;
    }

    static std::string awkward(const std::string& name) { return GOBO_AWKWARD_DIR "/" + name; }

    TempDir folder;
    Launch here{.folder = folder.path().string()};
};

}  // namespace gobo::test
