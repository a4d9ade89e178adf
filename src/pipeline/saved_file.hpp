#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <utility>

#include "gobo/error.hpp"

namespace gobo {

inline constexpr std::chrono::milliseconds look_interval{100};
inline constexpr int looks_between_tries = 15;

/// Tells when something on disk has been saved. Comparing what it holds sees a save by any means, on any
/// file system. A change counts once it has been seen twice, since editors empty or remove a file on the
/// way to saving it.
template <class Contents>
class SavedFile {
public:
    SavedFile(Contents now, std::function<Contents()> read)
        : read_(std::move(read)), handled_{std::move(now)}, previous_(handled_) {}

    /// The new contents, once for each save. Throws, once, if they cannot be read.
    std::optional<Contents> look() {
        Sight sight;
        try {
            sight.contents = read_();
        } catch (const Error& error) {
            sight.error = error.what();
        }
        if (std::exchange(previous_, sight) != sight || std::exchange(handled_, sight) == sight)
            return std::nullopt;
        if (!sight.error.empty()) throw Error(sight.error);
        return sight.contents;
    }

    /// What was last saved, for another try when its fault may lie in some other file.
    std::optional<Contents> last() const {
        return handled_.error.empty() ? std::optional(handled_.contents) : std::nullopt;
    }

private:
    struct Sight {
        Contents contents;
        std::string error;

        bool operator==(const Sight&) const = default;
    };

    std::function<Contents()> read_;
    Sight handled_;
    Sight previous_;
};

}  // namespace gobo
