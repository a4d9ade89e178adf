#include "endpoints.hpp"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "fail.hpp"
#include "file_names.hpp"
#include "media.hpp"
#include "sequence_pattern.hpp"
#include "sharing.hpp"
#include "text.hpp"

namespace gobo {
namespace {

namespace fs = std::filesystem;
using Kind = Endpoint::Kind;
using Words = std::map<std::string, Kind>;

const Words& input_words() {
    static const Words words{{"camera", Kind::camera},
                             {"screen", Kind::screen},
                             {"pipewire", Kind::shared},
                             {"spout", Kind::shared}};
    return words;
}

const Words& output_words() {
    static const Words words{
        {"window", Kind::window}, {"vcam", Kind::vcam}, {"pipewire", Kind::shared}, {"spout", Kind::shared}};
    return words;
}

/// `video` is what a path such as /dev/video0 stands for.
Endpoint parse(const std::string& name, const Words& words, Kind video) {
    if (name == "-") return {Kind::standard, name, name};
    if (is_live_url(name)) {
        // FFmpeg knows its schemes in lower case alone.
        const std::string url = lower_case(name.substr(0, name.find(':'))) + name.substr(name.find(':'));
        return {Kind::stream, url, url};
    }
    if (name.starts_with("/dev/video") || name.starts_with("/dev/v4l/")) return {video, name, name};
    const std::size_t colon = std::min(name.find(':'), name.size());
    const auto word = words.find(name.substr(0, colon));
    if (std::error_code missing; word == words.end() && is_mistyped_url(name) && !fs::exists(name, missing))
        fail<UsageError>(
            "'{}' is neither a file nor a URL; a URL has a colon and two slashes before its host",
            without_secrets(name));
    if (word == words.end()) return {Kind::file, name, name};
    if (word->second == Kind::shared && word->first != sharing().word) {
        fail<UsageError>("{}; use {} here or, for a file of that name, write ./{}",
                         word->first == "spout" ? "Spout is for Windows" : "PipeWire is for Linux",
                         sharing().word, name);
    }
    return {word->second, name, name.substr(std::min(colon + 1, name.size()))};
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
        if (!unreachable && !fs::is_other(file, unreachable)) files.insert(in_one_case(file));
    }
    return files;
}

}  // namespace

bool runs_into(const fs::path& sequence, const fs::path& other) {
    const auto pattern = SequencePattern::parse(sequence);
    std::error_code missing;
    if (!pattern ||
        !fs::equivalent(fs::absolute(sequence).parent_path(), fs::absolute(other).parent_path(), missing))
        return false;
    const auto others = SequencePattern::parse(other);
    return others ? pattern->overlaps(*others) : pattern->matches(other.filename().string());
}

bool Endpoint::is_live() const {
    constexpr std::array live{Kind::stream, Kind::camera, Kind::screen,     Kind::window,
                              Kind::vcam,   Kind::shared, Kind::microphone, Kind::system_audio};
    return std::ranges::count(live, kind) > 0;
}

Endpoint parse_input(const std::optional<std::string>& name) {
    if (!name) return {Kind::blank};
    if (name == "demo") return {Kind::demo, *name};
    Endpoint input = parse(*name, input_words(), Kind::camera);
    if (std::error_code missing; input.kind == Kind::file && !fs::exists(*name, missing)) {
        if (name == "mic" || name == "system")
            fail<UsageError>("{0} has no picture; write --audio {0}", *name);
        if (output_words().contains(*name)) fail<UsageError>("{0} is an output; write -o {0}", *name);
        const std::string word = lower_case(name->substr(0, name->find(':')));
        if (input_words().contains(word) || lower_case(*name) == "demo")
            fail<UsageError>("there is no file '{}'; did you mean '{}{}'?", *name, word,
                             name->substr(word.size()));
    }
    // A file:// URL is a path, and gets the same checks as one.
    if (constexpr std::string_view scheme = "file://"; lower_case(*name).starts_with(scheme)) {
        input.detail = name->substr(scheme.size());
        // As in file:///C:/clip.mp4.
        if (input.detail.starts_with('/') && fs::path(input.detail.substr(1)).has_root_name())
            input.detail.erase(0, 1);
    }
    return input;
}

Endpoint parse_output(const std::string& name) {
    if (name == "null") return {Kind::null, name};
    if (name == "term") return {Kind::term, name};
    if (name == "camera") fail<UsageError>("camera is an input; the virtual camera is -o vcam");
    Endpoint output = parse(name, output_words(), Kind::vcam);
    if (output.kind == Kind::file && is_url(name)) output.kind = Kind::stream;
    if (output.kind == Kind::window && name != "window")
        fail<UsageError>("window takes no name; for a file, write ./{}", name);
    return output;
}

Endpoint parse_audio(const std::string& name) {
    if (name == "system") return {Kind::system_audio, name};
    if (name == "mic" || name.starts_with("mic:"))
        return {Kind::microphone, name, name.substr(std::min<std::size_t>(4, name.size()))};
    if (std::error_code missing;
        !fs::exists(name, missing) && fs::path(name).extension().empty() && !is_url(name))
        fail<UsageError>("there is no file '{}'; --audio takes a file, mic, mic:NAME or system", name);
    return Endpoint::of_file(name);
}

void check_no_clash(const Endpoint& input, std::span<const Endpoint> outputs) {
    if (std::ranges::count_if(outputs, &Endpoint::uses_standard_output) > 1) {
        fail<UsageError>("standard output can take one output only; give one of -o -, -o term and --stats -");
    }
    std::set<fs::path> read;
    if (input.kind == Kind::file || input.kind == Kind::standard) {
        std::error_code missing;
        const std::string path = input.kind == Kind::standard ? "/dev/stdin" : input.detail;
        read = files_of(path, !fs::exists(path, missing));
        for (const std::string& listed : listed_files(path)) read.merge(files_of(listed, false));
    }
    std::set<fs::path> written;
    std::set<std::string> devices;
    for (const Endpoint& output : outputs) {
        if (output.is_live()) {
            const std::string shown =
                output.kind == Kind::stream ? without_secrets(output.name) : output.name;
            if (!devices.insert(output.name).second)
                fail<UsageError>("'{}' is named as an output twice", shown);
            if (output.kind == Kind::stream && output.name == input.name)
                fail<UsageError>("'{}' is also the input; send to another address", shown);
        }
        if (output.kind != Kind::file) continue;
        for (const fs::path& file : files_of(output.name, true)) {
            std::error_code missing;
            const bool is_input =
                read.size() == 1 ? fs::equivalent(file, *read.begin(), missing) : read.contains(file);
            if (is_input) fail<UsageError>("'{}' is also the input; write to another file", output.name);
            if (!written.insert(file).second)
                fail<UsageError>("'{}' is named as an output twice", output.name);
        }
        for (const Endpoint& other : outputs) {
            if (&other != &output && other.kind == Kind::file && runs_into(output.name, other.name))
                fail<UsageError>("'{}' and '{}' would write the same file; rename one", output.name,
                                 other.name);
        }
    }
}

void check_not_written(const std::string& read, std::span<const Endpoint> outputs) {
    for (const Endpoint& output : outputs) {
        if (output.kind != Kind::file) continue;
        for (const fs::path& file : files_of(output.name, true)) {
            if (std::error_code missing; fs::equivalent(file, read, missing))
                fail<UsageError>("'{}' is also an input of the effects; write to another file", output.name);
        }
    }
}

}  // namespace gobo
