#include "endpoints.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

#include "fail.hpp"
#include "generated.hpp"
#include "sequence_pattern.hpp"
#include "text.hpp"

namespace gobo {
namespace {

namespace fs = std::filesystem;

class NullSink final : public Sink {
public:
    void open(const StreamInfo& /*info*/) override {}
    std::string describe() const override { return "null: nothing is written"; }
    void write(const Frame& /*frame*/) override {}
};

/// Devices' names are never read as files, so that a script keeps its meaning on a build that has them.
void refuse_device(const std::string& name, std::string_view role,
                   std::initializer_list<std::string_view> devices) {
    const std::string kind = name.substr(0, name.find(':'));
    if (std::ranges::count(devices, kind) > 0) {
        fail<UsageError>("this version of Gobo has no {} {}; for a file of that name, write ./{}", kind, role,
                         name);
    }
}

[[noreturn]] void refuse_output(const std::string& name, const std::string& extension) {
    std::vector<std::string> known = media_extensions();
    std::ranges::copy(text_extensions(), std::back_inserter(known));
    if (!extension.empty())
        fail<UsageError>("cannot write '{}' files; {}", extension, suggest(extension, known));
    known.insert(known.begin(), {"term", "null", "-"});
    fail<UsageError>("the output '{}' has no extension to tell its format; {}", name, suggest(name, known));
}

/// A file:// URL is a path, and gets the same checks as one.
std::string local_name(const std::string& input) {
    constexpr std::string_view scheme = "file://";
    return lower_case(input).starts_with(scheme) ? input.substr(scheme.size()) : input;
}

/// The files that a name stands for, as far as can be told before a run.
std::set<fs::path> files_of(const std::string& name, bool as_pattern) {
    std::vector<fs::path> paths{name};
    if (const auto pattern = SequencePattern::parse(name); pattern && as_pattern) {
        paths = {pattern->path_of(1)};
        for (const std::int64_t number : pattern->existing()) paths.push_back(pattern->path_of(number));
    }
    std::set<fs::path> files;
    for (const fs::path& path : paths) {
        std::error_code unreachable;
        const fs::path file = fs::weakly_canonical(fs::absolute(path, unreachable), unreachable);
        if (!unreachable && !fs::is_other(file, unreachable)) files.insert(file);
    }
    return files;
}

}  // namespace

bool is_endless(const std::optional<std::string>& input) {
    return !input || input == "demo";
}

bool is_terminal(const std::string& output) {
    return output == "term";
}

bool uses_standard_output(const std::string& output) {
    return output == "-" || is_terminal(output);
}

void check_no_clash(const std::optional<std::string>& input, std::span<const std::string> outputs) {
    if (std::ranges::count_if(outputs, uses_standard_output) > 1) {
        fail<UsageError>("standard output can take one output only; give one of -o -, -o term and --stats -");
    }
    std::set<fs::path> read;
    if (!is_endless(input)) {
        std::error_code missing;
        const std::string path = input == "-" ? "/dev/stdin" : local_name(*input);
        read = files_of(path, !fs::exists(path, missing));
    }
    std::set<fs::path> written;
    for (const std::string& output : outputs) {
        if (output == "null" || uses_standard_output(output)) continue;
        for (const fs::path& file : files_of(output, true)) {
            std::error_code missing;
            const bool is_input =
                read.size() == 1 ? fs::equivalent(file, *read.begin(), missing) : read.contains(file);
            if (is_input) fail<UsageError>("'{}' is also the input; write to another file", output);
            if (!written.insert(file).second) fail<UsageError>("'{}' is named as an output twice", output);
        }
    }
}

void warn_of_leftovers(const std::string& output, std::int64_t frames, const Warn& warn) {
    const auto pattern = SequencePattern::parse(output);
    if (!pattern) return;
    const std::vector<std::int64_t> numbers = pattern->existing();
    if (const auto left = std::ranges::upper_bound(numbers, frames); left != numbers.end()) {
        warn(fmt::format(
            "'{}' and any after it are left from an earlier run; remove them before reading the sequence",
            pattern->path_of(*left).string()));
    }
}

std::unique_ptr<Sink> make_sink(const OutputRequest& request, const OutputOptions& options, Host& host,
                                const StopFlag& stop, const Warn& warn) {
    const std::string& name = request.name;
    refuse_device(name, "output", {"window", "vcam", "pipewire", "spout"});
    if (is_url(name))
        fail<UsageError>("this version of Gobo cannot write to a URL; pipe -o - into a program that can");
    const std::string extension = lower_case(fs::path(name).extension().string());
    if (name == "-" || std::ranges::count(media_extensions(), extension) > 0) {
        return make_media_sink(name, {request.codec, request.crf, options.overwrite, options.threads}, warn);
    }
    const bool text_file = std::ranges::count(text_extensions(), extension) > 0;
    if (!text_file && !is_terminal(name) && name != "null") refuse_output(name, extension);
    if (request.codec || request.crf)
        fail<UsageError>("--codec and --crf mean nothing for '{}'; put them before a video output", name);
    if (text_file) return make_text_file_sink(name, options.overwrite, host);
    if (is_terminal(name)) return make_term_sink(options.term, host, stop);
    return std::make_unique<NullSink>();
}

std::unique_ptr<Source> open_source(const std::optional<std::string>& input, const SourceOptions& options,
                                    const StopFlag& stop, const Warn& warn) {
    if (is_endless(input)) return input ? open_demo(options) : open_blank(options);
    refuse_device(*input, "input", {"camera", "screen", "pipewire", "spout"});
    return open_media(local_name(*input), options, stop, warn);
}

}  // namespace gobo
