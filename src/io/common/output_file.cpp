#include "output_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <mutex>
#include <random>
#include <set>
#include <system_error>
#include <utility>

#include "fail.hpp"
#include "file_names.hpp"

namespace gobo {
namespace {

namespace fs = std::filesystem;

struct Unfinished {
    std::mutex mutex;
    std::set<fs::path> paths;
};

Unfinished& unfinished() {
    static Unfinished files;
    return files;
}

/// Windows' fopen() has no mode for this.
std::error_code create_new(const fs::path& path) {
    const int file = open(path.string().c_str(), O_WRONLY | O_CREAT | O_EXCL, 0666);
    return {file >= 0 && close(file) == 0 ? 0 : errno, std::generic_category()};
}

std::error_code write_file(const fs::path& path, std::string_view bytes) {
    std::FILE* file = std::fopen(path.string().c_str(), "wb");
    if (file == nullptr) return {errno, std::generic_category()};
    const int cause = std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size() ? 0 : errno;
    return {std::fclose(file) == 0 ? cause : errno, std::generic_category()};
}

void check_written(const fs::path& path, const std::error_code& error) {
    if (error) fail("cannot write '{}': {}", path.string(), error.message());
}

}  // namespace

void check_output_path(const fs::path& path, bool overwrite) {
    check_file_name(path);
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (!fs::status_known(status)) check_written(path, error);
    if (fs::is_directory(status)) fail("cannot write '{}': it is a folder; name a file", path.string());
    if (fs::is_regular_file(status) && !overwrite) fail("'{}' exists; add -y to replace it", path.string());
    if (path.has_parent_path() && !fs::is_directory(path.parent_path(), error)) {
        fail("cannot write '{}': the folder '{}' does not exist; create it first", path.string(),
             path.parent_path().string());
    }
}

OutputFile::OutputFile(fs::path path, bool overwrite)
    : path_(std::move(path)), overwrite_(overwrite), target_(path_), staging_(path_) {
    check_output_path(path_, overwrite_);
    if (fs::is_other(path_)) return;
    target_ = fs::weakly_canonical(fs::absolute(path_));
    staging_ = target_.parent_path() / fmt::format(".gobo-{:08x}.part", std::random_device()());
    const std::scoped_lock lock(unfinished().mutex);
    check_written(path_, create_new(staging_));
    unfinished().paths.insert(staging_);
}

OutputFile::~OutputFile() {
    if (!is_staged()) return;
    const std::scoped_lock lock(unfinished().mutex);
    std::error_code ignored;
    fs::remove(staging_, ignored);
    unfinished().paths.erase(staging_);
}

void OutputFile::write(std::string_view bytes) const {
    check_written(path_, write_file(staging_, bytes));
}

void OutputFile::commit() {
    if (!is_staged()) return;
    check_output_path(path_, overwrite_);
    std::error_code error;
    if (const fs::file_status old = fs::status(target_, error); fs::exists(old)) {
        fs::permissions(staging_, old.permissions(), error);
    }
    const std::scoped_lock lock(unfinished().mutex);
    fs::rename(staging_, target_, error);
    check_written(path_, error);
    unfinished().paths.erase(std::exchange(staging_, target_));
}

void OutputFile::abandon_all() {
    // Never unlocked: no thread may start another file between now and the end of the process.
    unfinished().mutex.lock();
    for (const fs::path& path : unfinished().paths) remove_at_exit(path);
}

FrameFiles::FrameFiles(fs::path path, bool overwrite)
    : path_(std::move(path)), overwrite_(overwrite), pattern_(SequencePattern::parse(path_)) {
    check_output_path(pattern_ ? pattern_->path_of(1) : path_, overwrite_);
    if (!pattern_) return;
    for (const std::int64_t number : pattern_->existing()) {
        if (number >= 1) check_output_path(pattern_->path_of(number), overwrite_);
    }
}

std::optional<std::int64_t> FrameFiles::frame_limit() const {
    return pattern_ ? std::nullopt : std::optional<std::int64_t>(1);
}

void FrameFiles::write(std::string_view bytes) {
    if (pattern_) {
        OutputFile file(pattern_->path_of(++written_), overwrite_);
        file.write(bytes);
        file.commit();
    } else {
        single_.emplace(path_, overwrite_).write(bytes);
    }
}

void FrameFiles::commit() {
    if (single_) single_->commit();
}

}  // namespace gobo
