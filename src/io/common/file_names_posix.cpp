#include <fcntl.h>
#include <sys/file.h>

#include <cstdio>

#include "descriptor.hpp"
#include "file_names.hpp"

namespace gobo {

void check_file_name(const std::filesystem::path& /*path*/) {}

std::filesystem::path in_one_case(const std::filesystem::path& path) {
    return path;
}

std::error_code rename_to_new(const std::filesystem::path& from, const std::filesystem::path& to) {
    std::error_code error;
    if (renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), RENAME_NOREPLACE) == 0) return error;
    // Network file systems lack that flag.
    if (errno != EINVAL && errno != ENOSYS) return {errno, std::generic_category()};
    if (std::filesystem::exists(std::filesystem::symlink_status(to, error)))
        return std::make_error_code(std::errc::file_exists);
    std::filesystem::rename(from, to, error);
    return error;
}

FileLock::FileLock(const std::filesystem::path& path) {
    auto file =
        std::make_shared<Descriptor>(open(path.c_str(), O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600));
    if (*file && flock(file->get(), LOCK_EX | LOCK_NB) == 0) holder_ = std::move(file);
}

void remove_at_exit(const std::filesystem::path& path) {
    std::error_code ignored;
    std::filesystem::remove(path, ignored);
}

}  // namespace gobo
