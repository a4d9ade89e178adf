#include "staging_folder.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <map>
#include <mutex>
#include <random>
#include <set>
#include <vector>

namespace gobo {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view staging_prefix = ".gobo-";
constexpr std::string_view staging_suffix = ".part";
constexpr std::size_t token_digits = 8;

struct Folders {
    std::recursive_mutex mutex;
    std::map<fs::path, std::weak_ptr<StagingFolder>> in_use;
    std::set<fs::path> swept;
};

Folders& folders() {
    static Folders all;
    return all;
}

/// The hidden files in a folder, by the lock that each belongs to.
std::map<fs::path, std::vector<fs::path>> staged_files(const fs::path& folder) {
    std::map<fs::path, std::vector<fs::path>> files;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
        const std::string name = entry->path().filename().string();
        const std::size_t token_end = staging_prefix.size() + token_digits;
        if (name.starts_with(staging_prefix) && name.ends_with(staging_suffix) &&
            name.find_first_not_of("0123456789abcdef", staging_prefix.size()) == token_end)
            files[folder / name.substr(0, token_end).append(staging_suffix)].push_back(entry->path());
    }
    return files;
}

void remove_leftovers(const fs::path& folder) {
    for (const auto& [lock_path, files] : staged_files(folder)) {
        // A lock that stands alone may be about to be taken.
        std::error_code error;
        const auto age = fs::file_time_type::clock::now() - fs::last_write_time(lock_path, error);
        if (!error && files.size() == 1 && age < std::chrono::minutes(1)) continue;
        const FileLock lock(lock_path);
        if (!lock.is_held()) continue;
        for (const fs::path& file : files) fs::remove(file, error);
        fs::remove(lock_path, error);
    }
}

}  // namespace

std::shared_ptr<StagingFolder> StagingFolder::of(const fs::path& folder) {
    const std::scoped_lock lock(folders().mutex);
    if (folders().swept.insert(folder).second) remove_leftovers(folder);
    std::shared_ptr<StagingFolder> staging = folders().in_use[folder].lock();
    if (!staging) folders().in_use[folder] = staging = std::make_shared<StagingFolder>(folder);
    return staging;
}

StagingFolder::StagingFolder(const fs::path& folder)
    : lock_path_(folder / fmt::format("{}{:0{}x}{}", staging_prefix, std::random_device()(), token_digits,
                                      staging_suffix)),
      lock_(lock_path_) {}

StagingFolder::~StagingFolder() {
    lock_.reset();
    std::error_code ignored;
    fs::remove(lock_path_, ignored);
}

// Windows' fopen() has no mode for a file that must be new.
fs::path StagingFolder::create(fs::perms access, std::error_code& error) {
    const std::scoped_lock lock(folders().mutex);
    fs::path path = fs::path(lock_path_).replace_extension() +=
        fmt::format("-{}{}", ++count_, staging_suffix);
    const int file = open(path.string().c_str(), O_WRONLY | O_CREAT | O_EXCL, static_cast<int>(access));
    error.assign(file >= 0 && close(file) == 0 ? 0 : errno, std::generic_category());
    return path;
}

void StagingFolder::abandon_all() {
    // Never unlocked: no thread may start another file between now and the end of the process.
    folders().mutex.lock();
    for (const auto& [folder, weak] : folders().in_use) {
        const std::shared_ptr<StagingFolder> staging = weak.lock();
        if (!staging) continue;
        auto files = staged_files(folder);
        for (const fs::path& file : files[staging->lock_path_]) remove_at_exit(file);
    }
}

}  // namespace gobo
