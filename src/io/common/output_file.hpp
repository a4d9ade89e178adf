#pragma once

#include <exception>
#include <filesystem>
#include <string_view>

#include "staging_folder.hpp"

namespace gobo {

/// Throws unless the file could be written now: its folder exists and, without `overwrite`, it does not.
void check_output_path(const std::filesystem::path& path, bool overwrite);

/// NAME, `mark` and .EXT. From the second `attempt` on, with that number: take.partial-2.mp4.
std::filesystem::path marked_path(const std::filesystem::path& path, std::string_view mark, int attempt);

/// Moves a file to the first marked_path() of `path` that is free, and gives that.
std::filesystem::path move_beside(const std::filesystem::path& file, const std::filesystem::path& path,
                                  std::string_view mark);

/// A file that appears whole or not at all. It is written under a hidden name beside its own, and is
/// removed again unless it is committed. A pipe or device has nothing to lose and is written directly.
class OutputFile {
public:
    /// When a name that is taken is refused.
    enum class Check { at_once, at_commit };
    enum class Readers { usual, owner };

    OutputFile(std::filesystem::path path, bool overwrite, Check check = Check::at_once,
               Readers readers = Readers::usual);
    ~OutputFile();
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;

    /// The name that the user gave, for messages.
    const std::filesystem::path& path() const { return path_; }

    /// Where the bytes go. The file exists, and is empty.
    const std::filesystem::path& staging_path() const { return staging_; }
    bool is_staged() const { return folder_ != nullptr; }
    bool is_pipe() const { return is_pipe_; }

    /// Makes these the whole contents.
    void write(std::string_view bytes) const;

    /// Gives it its name, which Windows allows only while it is closed. If that name has been taken or cannot
    /// be replaced, it takes a free one beside it, and then throws.
    void commit();

    /// The same for a live recording, which then opens staging_path() again. It is the later commit() that
    /// throws.
    void commit_early();

    /// For a file that lacks something: it replaces none, but becomes NAME.partial.EXT if its name is taken.
    /// Gives the name that it has.
    std::filesystem::path commit_partial();

    /// Takes a free name beside its own, and throws that its own `problem`.
    [[noreturn]] void commit_beside(std::string_view problem);

    /// Takes this name, or one beside it.
    std::filesystem::path commit_as(const std::filesystem::path& path);

private:
    void settle_at(const std::filesystem::path& path);

    std::filesystem::path path_;
    bool overwrite_;
    Readers readers_;
    bool is_pipe_ = false;
    /// `path_` with its links followed, so that a link is written through and not replaced.
    std::filesystem::path target_;
    std::filesystem::path staging_;
    /// Null once it has a name.
    std::shared_ptr<StagingFolder> folder_;
    std::exception_ptr early_error_;
};

}  // namespace gobo
