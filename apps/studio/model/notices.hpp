#pragma once

#include <string>
#include <vector>

#include "clock.hpp"

namespace gobo::studio {

struct Notice {
    enum class Kind { news, warning, error };

    Kind kind = Kind::news;
    std::string text;
    Clock::time_point until;
};

/// The few latest messages. Each goes after a while, the graver the later.
class Notices {
public:
    void add(Notice::Kind kind, const std::string& text);
    void dismiss(std::size_t index);
    /// For one that is being read.
    void keep(std::size_t index);

    /// Says whether any has gone.
    bool expire(Clock::time_point now);

    const std::vector<Notice>& all() const { return notices_; }

    /// Runs `work`, and makes a notice of its failure. Says whether it succeeded.
    template <class Work>
    bool attempt(Work work) {
        try {
            work();
            return true;
        } catch (const std::exception& error) {
            add(Notice::Kind::error, error.what());
            return false;
        }
    }

private:
    std::vector<Notice> notices_;
};

}  // namespace gobo::studio
