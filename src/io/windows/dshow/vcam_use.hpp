#pragma once

#include <atomic>

namespace gobo::vcam {

enum class Role { feeder, reader };

/// Counts, while it lives, as one of this process's uses of Gobo Camera, which must not feed itself.
template <Role role>
class Use {
public:
    Use() { ++count; }
    ~Use() { --count; }
    Use(const Use&) = delete;
    Use& operator=(const Use&) = delete;

    static bool exists() { return count > 0; }

private:
    static inline std::atomic<int> count = 0;
};

using Feeding = Use<Role::feeder>;
using Reading = Use<Role::reader>;

}  // namespace gobo::vcam
