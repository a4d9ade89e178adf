#pragma once

#include "endpoints.hpp"
#include "live_session.hpp"
#include "notices.hpp"

namespace gobo::studio {

/// Where the studio's sound comes from. The last choice goes on until another has opened.
class AudioChoice {
public:
    AudioChoice(LiveSession& session, TaskQueue& tasks, Notices& notices)
        : session_(session), tasks_(tasks), notices_(notices) {}

    /// Nothing goes back to the source's own sound. A path is made absolute.
    void open(std::optional<Endpoint> audio);

    const std::optional<Endpoint>& chosen() const { return chosen_; }
    /// Whether a microphone, or the system's sound, is being captured.
    bool is_listening() const { return chosen_ && chosen_->is_live(); }
    bool is_lost() const { return input_ && input_->is_lost(); }

private:
    void adopt(const std::optional<Endpoint>& audio, std::shared_ptr<AudioInput> input);

    LiveSession& session_;
    TaskQueue& tasks_;
    Notices& notices_;
    std::optional<Endpoint> chosen_;
    std::shared_ptr<AudioInput> input_;
    Worker worker_;
};

}  // namespace gobo::studio
