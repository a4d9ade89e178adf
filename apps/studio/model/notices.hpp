#pragma once

#include <string>
#include <vector>

#include "clock.hpp"

namespace gobo::studio {

struct Notice {
    enum class Kind { news, warning, error };
    enum class Topic { other, chain };

    Kind kind = Kind::news;
    std::string text;
    Clock::time_point until;
    Topic topic = Topic::other;
};

/// The few latest messages. Each goes after a while, the graver the later.
class Notices {
public:
    void add(Notice::Kind kind, const std::string& text, Notice::Topic topic = Notice::Topic::other);
    void dismiss(std::size_t index);
    /// For those whose cause is over.
    void withdraw(Notice::Topic topic);
    /// For one that is being read.
    void keep(std::size_t index);

    /// Says whether any has gone.
    bool expire(Clock::time_point now);

    const std::vector<Notice>& all() const { return notices_; }

    /// Runs `work`, and makes a notice of its failure. Says whether it succeeded.
    template <class Work>
    bool attempt(Work work, Notice::Topic topic = Notice::Topic::other) {
        try {
            work();
            return true;
        } catch (const std::exception& error) {
            add(Notice::Kind::error, error.what(), topic);
            return false;
        }
    }

private:
    std::vector<Notice> notices_;
};

}  // namespace gobo::studio
