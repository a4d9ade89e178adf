#pragma once

#include <filesystem>
#include <memory>

// Where the systems' rules for files differ.

namespace gobo {

/// Throws if no file can have this name.
void check_file_name(const std::filesystem::path& path);

/// One spelling for all those that name the same file, as far as letter case goes.
std::filesystem::path in_one_case(const std::filesystem::path& path);

/// As rename(), but it never replaces a file.
std::error_code rename_to_new(const std::filesystem::path& from, const std::filesystem::path& to);

/// A lock between processes, which the system lifts when its holder dies. It does not wait, and makes the
/// file if there is none.
class FileLock {
public:
    explicit FileLock(const std::filesystem::path& path);

    bool is_held() const { return holder_ != nullptr; }

private:
    std::shared_ptr<void> holder_;
};

/// Removes a file that this process, which is about to end, may hold open.
void remove_at_exit(const std::filesystem::path& path);

}  // namespace gobo
