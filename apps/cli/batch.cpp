#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "fail.hpp"
#include "file_formats.hpp"
#include "file_names.hpp"
#include "run.hpp"
#include "sequence_pattern.hpp"
#include "system.hpp"
#include "text.hpp"

namespace gobo::cli {
namespace {

namespace fs = std::filesystem;

bool is_folder(const Endpoint& input) {
    std::error_code missing;
    return input.kind == Endpoint::Kind::file && fs::is_directory(input.detail, missing);
}

std::string with_name(std::string pattern, const std::string& name) {
    for (std::size_t at = 0; (at = pattern.find(name_field, at)) != std::string::npos; at += name.size())
        pattern.replace(at, name_field.size(), name);
    return pattern;
}

fs::path identity_of(const fs::path& path) {
    std::error_code unreachable;
    return in_one_case(fs::weakly_canonical(fs::absolute(path, unreachable), unreachable));
}

class Batch {
public:
    Batch(const RunCommand& command, const RunContext& context) : command_(command), context_(context) {
        check_usage();
        add(command.input);
        for (const Endpoint& input : command.more_inputs) add(input);
        for (const Endpoint& input : inputs_) read_.insert(identity_of(input.detail));
        check_chain(command, {});
    }

    /// A folder that nothing was written to is taken away again.
    ~Batch() {
        std::error_code not_empty;
        for (const fs::path& folder : made_) fs::remove(folder, not_empty);
    }

    bool execute() {
        int failed = 0;
        int damaged = 0;
        for (; done_ < std::ssize(inputs_); ++done_) {
            const Endpoint& input = inputs_[done_];
            // A render that fails sets the flag too.
            context_.stop = false;
            if (was_interrupted()) return stopped();
            try {
                if (!render(input)) return stopped();
            } catch (const DamagedInput& error) {
                if (inputs_.size() == 1) throw;
                ++damaged;
                context_.console.say(Verbosity::quiet, error.what());
            } catch (const std::exception& error) {
                // What is wrong with the first file's command is wrong with them all.
                if (inputs_.size() == 1 || (done_ == 0 && dynamic_cast<const UsageError*>(&error) != nullptr))
                    throw;
                ++failed;
                context_.console.say(Verbosity::quiet, about(input, error.what()));
            }
        }
        if (was_interrupted()) return false;
        if (failed > 0) fail("{} of {} files failed", failed, inputs_.size());
        if (damaged > 0) fail<DamagedInput>("{} of {} files were damaged", damaged, inputs_.size());
        return true;
    }

private:
    bool stopped() const {
        if (inputs_.size() > 1) {
            context_.console.say(Verbosity::normal, fmt::format("stopped at '{}', after {} of {} files",
                                                                inputs_[done_].name, done_, inputs_.size()));
        }
        return false;
    }

    void check_usage() const {
        if (command_.is_live() || command_.input.kind == Endpoint::Kind::blank)
            fail<UsageError>("{} is for rendering files to files, with nothing live", name_field);
        const bool many = !command_.more_inputs.empty() || is_folder(command_.input);
        for (const auto& [output, encoding, is_limited] : command_.outputs) {
            if (many && output.kind != Endpoint::Kind::null && !has_name_field(output.name))
                fail<UsageError>("every input would go to '{}'; write it as in -o 'out/{}.png'", output.name,
                                 name_field);
        }
        if (many && command_.stats && command_.stats != "-" && !has_name_field(*command_.stats))
            fail<UsageError>("every input would go to '{}'; write it as in --stats '{}.json'",
                             *command_.stats, name_field);
    }

    void add(const Endpoint& input) {
        if (input.kind != Endpoint::Kind::file && input.kind != Endpoint::Kind::demo)
            fail<UsageError>("'{}' has no name to give an output; name files or a folder", input.name);
        if (!is_folder(input)) return inputs_.push_back(input);
        std::set<std::string> files;
        int others = 0;
        for (const fs::directory_entry& entry : fs::directory_iterator(input.detail)) {
            if (entry.path().filename().string().starts_with('.') || entry.is_directory()) continue;
            const std::string extension = lower_case(entry.path().extension().string());
            if (std::ranges::count(input_extensions(), extension) > 0 ||
                unread_format(extension) != nullptr) {
                files.insert(entry.path().string());
            } else {
                ++others;
            }
        }
        if (files.empty()) fail("the folder '{}' holds no video or picture", input.name);
        if (others > 0)
            context_.warn(
                fmt::format("{} of the files in '{}' {} not named as video or a picture, and left out",
                            others, input.name, others == 1 ? "is" : "are"));
        std::ranges::transform(files, std::back_inserter(inputs_), Endpoint::of_file);
    }

    static std::string about(const Endpoint& input, const std::string& message) {
        const std::string name = "'" + input.name + "'";
        return message.find(name) == std::string::npos ? name + ": " + message : message;
    }

    /// The pattern's file for this input, whose folder it makes. No output may replace an input or another
    /// output.
    std::string claim(const std::string& pattern, const Endpoint& input) {
        const std::string path =
            with_name(pattern, fs::path(input.detail.empty() ? input.name : input.detail).stem().string());
        if (SequencePattern::parse(path) && !SequencePattern::parse(pattern))
            fail("its name would make '{}' a numbered sequence; rename it", path);
        const fs::path identity = identity_of(path);
        const bool is_sequence = SequencePattern::parse(path).has_value();
        if (read_.contains(identity) ||
            (is_sequence && std::ranges::any_of(read_, std::bind_front(runs_into, identity))))
            fail("'{}' would replace an input; write to another folder", path);
        for (auto other = written_.begin(); has_sequences_ && other != written_.end(); ++other) {
            if (other->second != &input &&
                (runs_into(identity, other->first) || runs_into(other->first, identity)))
                fail("'{}' can meet the output of '{}'; put a sign between {} and the number", path,
                     other->second->name, name_field);
        }
        if (const auto [owner, is_new] = written_.emplace(identity, &input);
            !is_new && owner->second != &input)
            fail("'{}' is the output of '{}' already; rename one of them", path, owner->second->name);
        std::error_code error;
        const fs::path folder = fs::path(path).parent_path();
        for (fs::path part = folder; part.has_relative_path() && !fs::exists(fs::symlink_status(part, error));
             part = part.parent_path())
            made_.insert(part);
        error.clear();
        if (!folder.empty()) fs::create_directories(folder, error);
        if (error) fail("cannot make the folder '{}': {}", folder.string(), error.message());
        return path;
    }

    bool render(const Endpoint& input) {
        RunCommand one = command_;
        one.input = input;
        for (auto& [output, encoding, is_limited] : one.outputs) {
            if (output.kind == Endpoint::Kind::file) output = Endpoint::of_file(claim(output.name, input));
        }
        if (one.stats && one.stats != "-") one.stats = claim(*one.stats, input);
        if (done_ > 0) one.save_preset.reset();

        // On the bar, each input lasts a second.
        const auto show = [&, frames_before = frames_](const Progress& progress) {
            const double share = progress.total ? to_seconds(progress.done) / to_seconds(*progress.total) : 0;
            frames_ = frames_before + progress.frames;
            context_.progress(
                {frames_, from_seconds(done_ + std::min(share, 1.0)), std::chrono::seconds(inputs_.size())});
        };
        const auto warn = [&](const std::string& line) { context_.warn(about(input, line)); };
        return run_within_sizes(one, {context_.stop, context_.console, warn, show});
    }

    const RunCommand& command_;
    const RunContext& context_;
    std::vector<Endpoint> inputs_;
    std::set<fs::path> read_;
    std::map<fs::path, const Endpoint*> written_;
    /// The deepest first.
    std::set<fs::path, std::greater<>> made_;
    bool has_sequences_ = std::ranges::any_of(command_.outputs, [](const OutputRequest& output) {
        return SequencePattern::parse(output.endpoint.name).has_value();
    });
    int done_ = 0;
    std::int64_t frames_ = 0;
};

}  // namespace

bool run_batch(const RunCommand& command, const RunContext& context) {
    return Batch(command, context).execute();
}

}  // namespace gobo::cli
