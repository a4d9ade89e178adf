#pragma once

#include <map>

#include "chain_edit.hpp"
#include "file_watcher.hpp"

namespace gobo {

/// Follows the files of the user's shaders in a chain.
class ShaderWatcher {
public:
    /// Watches the shaders of this chain from now on.
    void follow(const ChainSpec& chain);

    /// As FileWatcher's, for each of them.
    void poll(const std::function<void(const edit::Reload&)>& use, const Warn& warn);
    bool has_save();

private:
    std::map<std::string, FileWatcher<ShaderText>> files_;
};

}  // namespace gobo
