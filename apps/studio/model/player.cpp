#include "player.hpp"

#include "inputs.hpp"
#include "media.hpp"
#include "normalize.hpp"

namespace gobo::studio {

SourceOptions Player::options_for(const SourceChoice& choice) const {
    return {.size = choice.size,
            .mirror = choice.mirror,
            .needs_audio = true,
            .threads = threads_,
            .framing = choice.framing};
}

void Player::open(SourceChoice choice) {
    const Endpoint input = parse_input(choice.name);
    if (input.kind == Endpoint::Kind::file && !is_url(input.detail))
        choice.name = absolute_path(input.detail);
    const bool same = playing_ && playing_->name == choice.name;
    next_seek_.reset();
    request(choice, same && length() ? position() : Ticks());
    if (!same) sought_.reset();
}

void Player::request(const SourceChoice& choice, Ticks start) {
    const Endpoint input = parse_input(choice.name);
    SourceOptions options = options_for(choice);
    options.start = start;
    const auto length = std::make_shared<std::atomic<Ticks>>();
    const Warn warn =
        tasks_.deferred([this](const std::string& line) { notices_.add(Notice::Kind::warning, line); });
    const auto done = [this, choice, length, number = ++requests_](const std::string& fault) {
        if (fault.empty()) {
            if (!playing_ || playing_->name != choice.name) pause(false);
            playing_ = choice;
            length_ = length;
        }
        if (number == requests_) answered(fault);
    };
    opening_ = choice;
    session_.switch_source({.make =
                                [=] {
                                    if (!can_seek(input)) return make_input(input, options, false, warn);
                                    return make_playback(
                                        input, options, [length](Ticks whole) { *length = whole; }, warn);
                                },
                            .same_device = input.is_live() && playing_ && playing_->name == choice.name,
                            .warn = warn,
                            .done = tasks_.deferred_done(done),
                            .lost = tasks_.deferred_done([this](const std::string& cause) {
                                notices_.add(Notice::Kind::error, cause);
                            })});
}

void Player::answered(const std::string& fault) {
    const SourceChoice tried = *std::exchange(opening_, std::nullopt);
    if (!fault.empty()) {
        notices_.add(Notice::Kind::error, fault);
        sought_.reset();
        if (!playing_ && tried != SourceChoice{}) open({});
    }
    if (next_seek_) seek(*std::exchange(next_seek_, std::nullopt));
}

void Player::pause(bool paused) {
    paused_ = paused;
    session_.pause(paused);
    // Time runs on through a loop. A paused frame gets its own time back, which an export or a command gives
    // it.
    if (paused && length() && time_ >= *length()) seek(position());
}

void Player::seek(Ticks time) {
    if (!length() || (opening_ && opening_->name != playing_->name)) return;
    sought_ = std::clamp(time, Ticks(), std::max(*length() - frame_, Ticks()));
    // While a handle is dragged, each seek is let finish, so that pictures keep coming.
    if (opening_) {
        next_seek_ = sought_;
    } else {
        request(*playing_, *sought_);
    }
}

std::optional<Ticks> Player::length() const {
    return length_ && length_->load() > Ticks() ? std::optional(length_->load()) : std::nullopt;
}

Ticks Player::position() const {
    return sought_.value_or(length() ? time_ % *length() : time_);
}

void Player::follow(const SessionStatus& status) {
    time_ = status.time;
    frame_ = status.rate.time_of(1);
    if (status.scene != scene_ && !opening_) {
        scene_ = status.scene;
        sought_.reset();
    }
}

}  // namespace gobo::studio
