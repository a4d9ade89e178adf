#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string_view>

#include "sequence_pattern.hpp"

namespace gobo {

/// Throws unless the file could be written now: its folder exists and, without `overwrite`, it does not.
void check_output_path(const std::filesystem::path& path, bool overwrite);

/// A file that appears whole or not at all. It is written under a hidden name beside its own, and is
/// removed again unless commit() is reached. A pipe or device has nothing to lose and is written directly.
class OutputFile {
public:
    OutputFile(std::filesystem::path path, bool overwrite);
    ~OutputFile();
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;

    /// The name that the user gave, for messages.
    const std::filesystem::path& path() const { return path_; }

    /// Where the bytes go. The file exists, and is empty.
    const std::filesystem::path& staging_path() const { return staging_; }

    /// Makes these the whole contents.
    void write(std::string_view bytes) const;

    /// Gives it its name, which Windows allows only while it is closed. A live recording does so early, and
    /// then opens staging_path() again.
    void commit();

    bool is_staged() const { return staging_ != target_; }

    /// Removes every file that is not yet committed, for a process that is about to end abruptly.
    static void abandon_all();

private:
    std::filesystem::path path_;
    bool overwrite_;
    /// `path_` with its links followed, so that a link is written through and not replaced.
    std::filesystem::path target_;
    std::filesystem::path staging_;
};

/// Where the frames of a picture or text output go: the first to one file, or each to a numbered file,
/// counting from 1.
class FrameFiles {
public:
    /// Throws as check_output_path() does, for a sequence if any of its files exists.
    FrameFiles(std::filesystem::path path, bool overwrite);

    const std::filesystem::path& path() const { return path_; }
    std::optional<std::int64_t> frame_limit() const;

    /// A numbered file takes its name at once, and a single one at commit().
    void write(std::string_view bytes);
    void commit();

private:
    std::filesystem::path path_;
    bool overwrite_;
    std::optional<SequencePattern> pattern_;
    std::int64_t written_ = 0;
    std::optional<OutputFile> single_;
};

}  // namespace gobo
