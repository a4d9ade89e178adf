#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "media.hpp"
#include "text_sinks.hpp"

// What the names of inputs and outputs mean.

namespace gobo {

struct OutputRequest {
    std::string name;
    std::optional<std::string> codec;
    std::optional<double> crf;
};

struct OutputOptions {
    bool overwrite = false;
    int threads = 1;
    TermOptions term;
};

/// Whether the input has no end of its own: `demo`, or with no name, blank frames.
bool is_endless(const std::optional<std::string>& input);

bool is_terminal(const std::string& output);
bool uses_standard_output(const std::string& output);

/// Throws if two outputs would go to one place, or one would replace the input.
void check_no_clash(const std::optional<std::string>& input, std::span<const std::string> outputs);

/// Warns if the output is a sequence in which files from a longer run follow the `frames` just written.
void warn_of_leftovers(const std::string& output, std::int64_t frames, const Warn& warn);

/// Checks the request, and touches nothing.
std::unique_ptr<Sink> make_sink(const OutputRequest& request, const OutputOptions& options, Host& host,
                                const StopFlag& stop, const Warn& warn);

std::unique_ptr<Source> open_source(const std::optional<std::string>& input, const SourceOptions& options,
                                    const StopFlag& stop, const Warn& warn);

}  // namespace gobo
