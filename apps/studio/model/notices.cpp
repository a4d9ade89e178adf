#include "notices.hpp"

#include "media.hpp"

namespace gobo::studio {

using namespace std::chrono_literals;

void Notices::add(Notice::Kind kind, const std::string& text, Notice::Topic topic) {
    constexpr std::size_t most = 3;
    constexpr std::array lives{4s, 12s, 30s};
    // The window may be on air.
    const std::string shown = hide_secrets(text);
    std::erase_if(notices_,
                  [&](const Notice& old) { return old.text == shown || old.kind == Notice::Kind::news; });
    if (notices_.size() == most) dismiss(0);
    notices_.push_back({kind, shown, Clock::now() + lives.at(static_cast<int>(kind)), topic});
}

void Notices::dismiss(std::size_t index) {
    notices_.erase(notices_.begin() + static_cast<std::ptrdiff_t>(index));
}

void Notices::withdraw(Notice::Topic topic) {
    std::erase_if(notices_, [&](const Notice& notice) { return notice.topic == topic; });
}

void Notices::keep(std::size_t index) {
    notices_.at(index).until = Clock::now() + 30s;
}

bool Notices::expire(Clock::time_point now) {
    return std::erase_if(notices_, [&](const Notice& notice) { return notice.until <= now; }) > 0;
}

}  // namespace gobo::studio
