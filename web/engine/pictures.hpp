#pragma once

#include <map>
#include <string>
#include <vector>

#include "host.hpp"

namespace gobo::web {

/// The pictures in the page's files. A browser decodes only in the background, and an effect cannot wait, so
/// each is decoded when its file is added.
class Pictures {
public:
    /// Forgets what this file held, and lists what may be pictures in it now: itself, or a glTF's images.
    std::vector<Bytes> list(const std::string& file, Host& host);

    void keep(const std::string& file, const Bytes& bytes, Frame picture);
    void forget(const std::string& file) { by_file_.erase(file); }

    /// Throws if the browser could not decode these bytes.
    Frame find(const Bytes& bytes) const;

private:
    std::map<std::string, std::vector<std::pair<Bytes, Frame>>> by_file_;
};

}  // namespace gobo::web
