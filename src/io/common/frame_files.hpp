#pragma once

#include <deque>

#include "fail.hpp"
#include "output_file.hpp"
#include "sequence_pattern.hpp"

namespace gobo {

/// Where the frames of a picture or text output go: the first to one file, or each to a numbered file,
/// counting from 1.
class FrameFiles {
public:
    /// Throws as check_output_path() does, for a sequence if any of its files exists.
    FrameFiles(std::filesystem::path path, bool overwrite);

    const std::filesystem::path& path() const { return path_; }
    std::optional<std::int64_t> frame_limit() const;

    void open(bool live) { live_ = live; }

    /// A numbered file takes its name at once, unless an offline run is to replace an earlier sequence. Then
    /// they wait for commit(), as a single file does.
    void write(std::string_view bytes);

    /// As OutputFile's. Files of an earlier sequence that follow on from this one's end are renamed
    /// NAME.old.EXT, so that no reader takes them for more of it.
    void commit();
    std::filesystem::path commit_partial();

private:
    std::filesystem::path path_;
    bool overwrite_;
    bool live_ = false;
    std::optional<SequencePattern> pattern_;
    /// The numbers of an earlier sequence of this name.
    std::vector<std::int64_t> earlier_;
    std::int64_t written_ = 0;
    std::shared_ptr<StagingFolder> folder_;
    std::deque<OutputFile> waiting_;
    FirstError error_;
};

}  // namespace gobo
