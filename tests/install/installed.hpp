#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <sstream>

#include "process.hpp"

namespace gobo::test {

inline std::vector<std::string> lines_of(const std::string& text) {
    std::vector<std::string> lines;
    std::istringstream stream(text);
    for (std::string line; std::getline(stream, line);) lines.push_back(line);
    return lines;
}

/// Installs Gobo and then moves it. Shell commands run in an empty folder, and find it at $PREFIX and on the
/// PATH.
class Installed : public testing::Test {
protected:
    Installed() {
        output_of({"cmake", "--install", GOBO_BUILD_DIR, "--prefix", place / "first"});
        std::filesystem::rename(place / "first", prefix);
    }

    Command shell(const std::string& script) const {
        return {"bash",
                "-euo",
                "pipefail",
                "-c",
                "export PREFIX=$0 SOURCE=$1 PATH=$0/bin:$PATH LC_ALL=C.UTF-8\n" + script,
                prefix,
                GOBO_SOURCE_DIR};
    }

    Outcome attempt(const std::string& script) const { return run(shell(script), here); }

    /// The standard output of a script that must succeed.
    std::string sh(const std::string& script) const { return output_of(shell(script), here); }

    TempDir place;
    std::string prefix = place / "moved here";
    TempDir folder;
    Launch here{.folder = folder.path().string()};
};

}  // namespace gobo::test
