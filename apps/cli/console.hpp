#pragma once

#include <chrono>
#include <mutex>
#include <string>
#include <string_view>

#include "run_stats.hpp"
#include "stream.hpp"

namespace gobo::cli {

enum class Verbosity { quiet, normal, verbose };

/// To standard output, as it is. Throws if it cannot be written.
void print(std::string_view text);

/// To standard error, as one line that no file name can turn into terminal commands.
void print_message(std::string_view message);

/// Standard error during a run: messages from any thread, above a progress bar if it is a terminal.
class Console {
public:
    /// While a picture is playing in the terminal, there is no bar, and messages wait until this is
    /// destroyed.
    Console(Verbosity verbosity, bool terminal_in_use);
    ~Console();
    Console(const Console&) = delete;
    Console& operator=(const Console&) = delete;

    void say(Verbosity least, const std::string& message);
    void show(const Progress& progress);

    Warn warner() {
        return [this](const std::string& line) { say(Verbosity::normal, "warning: " + line); };
    }

private:
    using Clock = std::chrono::steady_clock;

    void clear_bar();

    std::mutex mutex_;
    Verbosity verbosity_;
    bool holding_;
    std::vector<std::string> held_;
    bool has_bar_;
    bool bar_shown_ = false;
    std::optional<Clock::time_point> began_;
    Clock::time_point shown_at_;
};

}  // namespace gobo::cli
