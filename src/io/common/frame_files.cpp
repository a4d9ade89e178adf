#include "frame_files.hpp"

#include <algorithm>

namespace gobo {

namespace fs = std::filesystem;

FrameFiles::FrameFiles(fs::path path, bool overwrite)
    : path_(std::move(path)), overwrite_(overwrite), pattern_(SequencePattern::parse(path_)) {
    check_output_path(pattern_ ? pattern_->path_of(1) : path_, overwrite_);
    if (!pattern_) return;
    earlier_ = pattern_->existing();
    std::erase(earlier_, 0);
    for (const std::int64_t number : earlier_) check_output_path(pattern_->path_of(number), overwrite_);
}

std::optional<std::int64_t> FrameFiles::frame_limit() const {
    return pattern_ ? std::nullopt : std::optional<std::int64_t>(1);
}

void FrameFiles::write(std::string_view bytes) {
    const fs::path path = pattern_ ? pattern_->path_of(++written_) : path_;
    // Held, so that its lock is not made again for each frame.
    if (pattern_ && !folder_)
        folder_ = StagingFolder::of(fs::weakly_canonical(fs::absolute(path).parent_path()));
    waiting_.emplace_back(path, overwrite_, OutputFile::Check::at_commit).write(bytes);
    if (!pattern_ || (!live_ && !earlier_.empty())) return;
    error_.attempt([&] { waiting_.back().commit(); });
    if (waiting_.back().is_staged()) error_.rethrow();
    waiting_.clear();
}

void FrameFiles::commit() {
    folder_.reset();
    for (OutputFile& file : waiting_) error_.attempt([&] { file.commit(); });
    for (std::int64_t number = written_ + 1; std::ranges::binary_search(earlier_, number); ++number) {
        const fs::path path = pattern_->path_of(number);
        if (fs::exists(path)) error_.attempt([&] { move_beside(path, path, ".old"); });
    }
    error_.rethrow();
}

fs::path FrameFiles::commit_partial() {
    folder_.reset();
    if (waiting_.empty()) return error_.rethrow(), path_;
    if (!pattern_) return waiting_.front().commit_partial();
    for (int attempt = 1;; ++attempt) {
        fs::path path = marked_path(path_, ".partial", attempt);
        const SequencePattern beside = SequencePattern::parse(path).value();
        if (!beside.existing().empty()) continue;
        std::int64_t number = 0;
        for (OutputFile& file : waiting_) file.commit_as(beside.path_of(++number));
        return path;
    }
}

}  // namespace gobo
