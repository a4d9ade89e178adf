#include "output_file.hpp"

#include <cerrno>
#include <cstdio>
#include <system_error>
#include <utility>

#include "fail.hpp"
#include "pipe_writer.hpp"

namespace gobo {
namespace {

namespace fs = std::filesystem;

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

fs::path marked_path(const fs::path& path, std::string_view mark, int attempt) {
    return fs::path(path).replace_filename(fmt::format("{}{}{}{}", path.stem().string(), mark,
                                                       attempt > 1 ? fmt::format("-{}", attempt) : "",
                                                       path.extension().string()));
}

fs::path move_beside(const fs::path& file, const fs::path& path, std::string_view mark) {
    for (int attempt = 1;; ++attempt) {
        fs::path free = marked_path(path, mark, attempt);
        const std::error_code error = rename_to_new(file, free);
        if (!error) return free;
        if (error != std::errc::file_exists) check_written(free, error);
    }
}

OutputFile::OutputFile(fs::path path, bool overwrite, Check check, Readers readers)
    : path_(std::move(path)), overwrite_(overwrite), readers_(readers), target_(path_), staging_(path_) {
    if (check == Check::at_once) check_output_path(path_, overwrite_);
    is_pipe_ = fs::is_other(path_);
    if (is_pipe_) return;
    target_ = fs::weakly_canonical(fs::absolute(path_));
    // What replaces a private file is private from its first byte.
    std::error_code error;
    const fs::file_status old = fs::status(target_, error);
    const fs::perms usual = fs::is_regular_file(old) ? old.permissions() : static_cast<fs::perms>(0666);
    const fs::perms own = fs::perms::owner_read | fs::perms::owner_write;
    folder_ = StagingFolder::of(target_.parent_path());
    staging_ = folder_->create(readers == Readers::owner ? own : own | usual, error);
    check_written(path_, error);
}

OutputFile::~OutputFile() {
    std::error_code ignored;
    if (is_staged()) fs::remove(staging_, ignored);
}

void OutputFile::write(std::string_view bytes) const {
    if (!is_pipe_) return check_written(path_, write_file(staging_, bytes));
    std::string copy(bytes);
    PipeWriter::check(PipeWriter(path_.string()).write(copy), "'" + path_.string() + "'");
}

void OutputFile::settle_at(const fs::path& path) {
    staging_ = path;
    folder_.reset();
}

void OutputFile::commit() {
    if (early_error_) std::rethrow_exception(early_error_);
    if (!is_staged()) return;
    std::error_code error;
    if (overwrite_) {
        const fs::file_status old = fs::status(target_, error);
        if (fs::is_regular_file(old) && readers_ == Readers::usual)
            fs::permissions(staging_, old.permissions(), error);
        fs::rename(staging_, target_, error);
    } else {
        error = rename_to_new(staging_, target_);
    }
    if (!error) return settle_at(target_);
    commit_beside(error == std::errc::file_exists ? "has been made by another program meanwhile"
                                                  : "cannot be replaced (" + error.message() + ")");
}

void OutputFile::commit_early() {
    early_error_ = error_from([&] { commit(); });
    if (is_staged()) std::rethrow_exception(early_error_);
}

fs::path OutputFile::commit_partial() {
    if (!is_staged()) return path_;
    if (rename_to_new(staging_, target_)) {
        settle_at(move_beside(staging_, target_, ".partial"));
        return fs::is_symlink(path_) ? staging_ : path_.parent_path() / staging_.filename();
    }
    settle_at(target_);
    return path_;
}

fs::path OutputFile::commit_as(const fs::path& path) {
    if (is_staged()) settle_at(move_beside(staging_, path, ""));
    return staging_;
}

void OutputFile::commit_beside(std::string_view problem) {
    fail("'{}' {}, so it is left alone; the result is in '{}'", path_.string(), problem,
         commit_as(fs::is_symlink(path_) ? target_ : path_).string());
}

}  // namespace gobo
