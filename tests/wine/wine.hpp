#pragma once

#include <fmt/format.h>

#include "on_air.hpp"

namespace gobo::test {

/// Runs the programs of the Windows zip, in the Wine that scripts/wine.sh has set up. The calls that it
/// inherits run the Linux program.
class Wine : public OnAir {
protected:
    void SetUp() override { ASSERT_NE(std::getenv("GOBO_ZIP"), nullptr) << "run scripts/test-windows"; }

    static std::string in(const char* variable, const std::string& name) {
        return std::getenv(variable) + ("/" + name);
    }

    Running start_exe(const std::string& program, const std::string& arguments, const Command& more = {}) {
        Command words = command(arguments, more);
        words.front() = program;
        words.insert(words.begin(), "wine");
        return std::make_unique<Process>(words, here);
    }

    Running start_zip(const std::string& arguments, const Command& more = {}) {
        return start_exe(in("GOBO_ZIP", "gobo.exe"), arguments, more);
    }

    /// With shared textures.
    Running start_doubled(const std::string& arguments) {
        return start_exe(in("GOBO_DOUBLED", "gobo.exe"), arguments);
    }

    /// The standard output of a run that must succeed.
    static std::string finished(const Running& run) {
        const Outcome outcome = run->wait();
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        return outcome.out;
    }

    std::string zip(const std::string& arguments, const Command& more = {}) {
        return finished(start_zip(arguments, more));
    }

    /// A file's pixels, as Linux's FFmpeg reads them.
    std::string pixels_of(const std::string& name, const std::string& format = "rgba") {
        return output_of(
            {"ffmpeg", "-v", "error", "-i", "file:" + name, "-f", "rawvideo", "-pix_fmt", format, "-"}, here);
    }

    /// Of the bytes; 256 if there are none, or their numbers differ.
    static double mean_difference(const std::string& a, const std::string& b) {
        if (a.empty() || a.size() != b.size()) return 256;
        double sum = 0;
        for (std::size_t i = 0; i < a.size(); ++i)
            sum += std::abs(static_cast<std::uint8_t>(a[i]) - static_cast<std::uint8_t>(b[i]));
        return sum / static_cast<double>(a.size());
    }

    bool exists(const std::string& name) const { return std::filesystem::exists(folder / name); }
};

}  // namespace gobo::test
