#pragma once

#include "command_line.hpp"
#include "endpoints.hpp"
#include "live_session.hpp"
#include "notices.hpp"
#include "task_queue.hpp"

namespace gobo::studio {

/// Which source is playing, and where. The last one goes on until another has opened.
class Player {
public:
    Player(LiveSession& session, TaskQueue& tasks, Notices& notices, int threads)
        : session_(session), tasks_(tasks), notices_(notices), threads_(threads) {}

    /// A path is made absolute. Throws if the name can be no input.
    void open(SourceChoice choice);

    void pause(bool paused);
    void seek(Ticks time);

    /// Nothing until a source has opened.
    const std::optional<SourceChoice>& playing() const { return playing_; }
    const std::optional<SourceChoice>& opening() const { return opening_; }
    /// The one that is opening, or else the one that is playing.
    SourceChoice choice() const { return opening_.value_or(playing_.value_or(SourceChoice{})); }
    bool is_paused() const { return paused_; }
    bool is_settled() const { return !opening_; }

    /// Of a source in which seek() works.
    std::optional<Ticks> length() const;
    /// Where the picture lies in the source, or where it is about to.
    Ticks position() const;

    /// To be given each new status of the session.
    void follow(const SessionStatus& status);

    SourceOptions options_for(const SourceChoice& choice) const;

private:
    using Length = std::shared_ptr<std::atomic<Ticks>>;

    void request(const SourceChoice& choice, Ticks start);
    void answered(const std::string& fault);

    LiveSession& session_;
    TaskQueue& tasks_;
    Notices& notices_;
    int threads_;
    std::optional<SourceChoice> playing_;
    std::optional<SourceChoice> opening_;
    std::int64_t requests_ = 0;
    bool paused_ = false;
    Length length_;
    Ticks time_{};
    Ticks frame_{};
    std::int64_t scene_ = 0;
    /// A seek is shown from when it is asked for until its first picture.
    std::optional<Ticks> sought_;
    std::optional<Ticks> next_seek_;
};

}  // namespace gobo::studio
