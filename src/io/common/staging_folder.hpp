#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "file_names.hpp"

namespace gobo {

/// This process's hidden files in one folder: .gobo-TOKEN-N.part. It holds a lock on .gobo-TOKEN.part
/// meanwhile, so that the next process to write there can tell what a killed one has left, and remove it.
class StagingFolder {
public:
    /// The one for this folder, for as long as anyone holds it.
    static std::shared_ptr<StagingFolder> of(const std::filesystem::path& folder);

    explicit StagingFolder(const std::filesystem::path& folder);
    ~StagingFolder();
    StagingFolder(const StagingFolder&) = delete;
    StagingFolder& operator=(const StagingFolder&) = delete;

    /// Makes an empty file. The umask applies to `access`.
    std::filesystem::path create(std::filesystem::perms access, std::error_code& error);

    /// Removes every hidden file of this process, which is about to end abruptly.
    static void abandon_all();

private:
    std::filesystem::path lock_path_;
    std::optional<FileLock> lock_;
    std::int64_t count_ = 0;
};

}  // namespace gobo
