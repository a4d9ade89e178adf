#pragma once

#include <filesystem>
#include <memory>
#include <vector>

namespace gobo {

/// Tells whether a program on this machine is in the middle of writing any of some files.
class WriteMonitor {
public:
    explicit WriteMonitor(std::vector<std::filesystem::path> files);
    ~WriteMonitor();

    /// Call a few times a second. It follows links and folders that have been replaced.
    void update();

    /// Throws if it cannot be told.
    bool has_writer();

private:
    struct State;

    std::vector<std::filesystem::path> files_;
    std::unique_ptr<State> state_;
};

}  // namespace gobo
