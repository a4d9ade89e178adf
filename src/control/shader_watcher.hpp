#pragma once

#include <map>

#include "chain_edit.hpp"
#include "file_watcher.hpp"

namespace gobo {

/// Follows the files of the user's shaders in a chain.
class ShaderWatcher {
public:
    /// As FileWatcher::poll(), for each of them.
    void poll(const ChainSpec& chain, const std::function<void(const edit::Reload&)>& use, const Warn& warn);

private:
    std::map<std::string, FileWatcher<ShaderText>> files_;
};

}  // namespace gobo
