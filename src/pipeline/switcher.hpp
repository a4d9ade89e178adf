#pragma once

#include "decks.hpp"
#include "feeds.hpp"
#include "gauge.hpp"
#include "tuner.hpp"

namespace gobo {

/// What a switcher is showing, and how it is doing.
struct Monitoring {
    /// Counts the pictures. At 0 there is none yet.
    std::int64_t serial = 0;
    Frame input;
    Frame output;
    /// The input's place in its source.
    Ticks time{};
    /// Counts the sources, and the seeks, that have reached the picture.
    std::int64_t scene = 0;
    Rate rate;
    bool still = false;
    /// The source has been lost, and may come back.
    bool waiting = false;
    /// Why the effects fail, while they do.
    std::string fault;
    Readings readings;
    std::int64_t dropped = 0;
    std::map<std::string, FeedState> feeds;
};

/// A live run whose source, chain and outputs can each be changed while the others go on. The outputs keep
/// their size and rate through a pause, a lost source or a slow effect. With nothing to do, it sleeps.
///
/// One thread may call it, and no call waits. Callbacks come on threads of its own.
class Switcher {
public:
    /// `changed` is called when monitoring() has news.
    Switcher(const HostMaker& make_host, const ChainOptions& options, std::function<void()> changed);
    ~Switcher();

    void load(Lineup lineup, bool anew, Decks::Verdict verdict);
    void fire(int id, const std::string& event);
    void cue(Cue cue);
    void pause(bool paused);
    void point(std::optional<Pointer> pointer);
    void start_feed(const std::string& name, SinkMaker make, Feeds::Ended ended);
    void stop_feed(const std::string& name);

    Monitoring monitoring();

private:
    class Run;

    std::unique_ptr<Run> run_;
};

}  // namespace gobo
