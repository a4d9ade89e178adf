#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace gobo::studio {

struct FileRequest {
    enum class Purpose { open, save, folder };

    Purpose purpose = Purpose::open;
    std::string title;
    /// With their dots; none for any file. When saving, the first is added to a name that has none.
    std::vector<std::string> extensions;
    /// The folder to begin in, and for saving, the name to offer.
    std::filesystem::path folder;
    std::string name;
};

/// The desktop's own file dialog. Destroying this closes it.
class NativeDialog {
public:
    struct Answer {
        /// Empty if it was cancelled.
        std::string path;
        /// It could not be shown after all.
        bool failed = false;
    };

    /// Null if the desktop has none. `answered` is called from another thread.
    static std::unique_ptr<NativeDialog> open(const FileRequest& request, std::function<void()> answered);

    virtual ~NativeDialog() = default;

    /// Nothing while it is open. It has asked before naming a file that would be replaced.
    virtual std::optional<Answer> answer() = 0;
};

}  // namespace gobo::studio
