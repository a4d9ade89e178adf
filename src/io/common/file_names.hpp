#pragma once

#include <filesystem>

// Where the systems' rules for files differ.

namespace gobo {

/// Throws if no file can have this name.
void check_file_name(const std::filesystem::path& path);

/// One spelling for all those that name the same file, as far as letter case goes.
std::filesystem::path in_one_case(const std::filesystem::path& path);

/// Removes a file that this process, which is about to end, may hold open.
void remove_at_exit(const std::filesystem::path& path);

}  // namespace gobo
