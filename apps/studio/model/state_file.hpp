#pragma once

#include <filesystem>

#include "notices.hpp"
#include "saved_state.hpp"
#include "task_queue.hpp"
#include "worker.hpp"

namespace gobo::studio {

/// Keeps the state on disk. A file that cannot be read is never written over, nor is what another studio has
/// put in it.
class StateFile {
public:
    StateFile(std::filesystem::path path, TaskQueue& tasks, Notices& notices)
        : path_(std::move(path)), tasks_(tasks), notices_(notices) {}

    /// The default, if there is none or it cannot be used.
    SavedState read();

    /// In the background, and only if it has changed. The destructor waits for it.
    void write(const SavedState& state);

private:
    SavedState parse_file() const;
    void merge(const SavedState& state);
    void set_aside(const std::string& cause);

    std::filesystem::path path_;
    TaskQueue& tasks_;
    Notices& notices_;
    bool is_ours_ = true;
    std::string written_;
    bool has_failed_ = false;
    /// This studio's state as it was last read or written. After read(), it is the worker's own.
    SavedState base_;
    Worker worker_;
};

}  // namespace gobo::studio
