#include "feeds.hpp"

namespace gobo {
namespace {

using Phase = FeedState::Phase;

/// Waits for the task, and gives its fault or "".
std::string fault_of(std::future<void>& task) try {
    if (task.valid()) task.get();
    return "";
} catch (const std::exception& error) {
    return error.what();
}

}  // namespace

Feeds::~Feeds() {
    for (Feed& feed : feeds_) feed.stop = true;
    while (tend(std::nullopt), !feeds_.empty()) std::this_thread::sleep_for(nap / 10);
}

void Feeds::start(const std::string& name, SinkMaker make, Ended ended) {
    Feed& feed = feeds_.emplace_back();
    feed.name = name;
    feed.make = std::move(make);
    feed.ended = std::move(ended);
}

void Feeds::stop(const std::string& name) {
    for (Feed& feed : feeds_) {
        if (feed.name == name) feed.stop = true;
    }
}

void Feeds::open(Feed& feed, const StreamInfo& info) {
    feed.task = std::async(std::launch::async, [this, &feed, info] {
        feed.sink = feed.make(feed.stop);
        feed.sink->open(info);
        feed.needs = feed.sink->needs(true);
        feed.outlet.emplace(*feed.sink, info.format, host_);
    });
}

void Feeds::finish(Feed& feed) {
    feed.state.phase = Phase::finishing;
    feed.stop = true;
    feed.task = std::async(std::launch::async, [&feed] {
        std::exception_ptr error;
        if (feed.outlet) {
            feed.outlet->join();
            error = feed.outlet->status().error;
        }
        feed.outlet.reset();
        feed.sink.reset();
        if (error) std::rethrow_exception(error);
    });
}

bool Feeds::tend(const std::optional<StreamInfo>& info) {
    bool came_on = false;
    for (Feed& feed : feeds_) {
        FeedState& state = feed.state;
        if (state.phase == Phase::starting && !feed.task.valid()) {
            if (feed.stop) {
                finish(feed);
            } else if (info) {
                open(feed, *info);
            }
        } else if (state.phase == Phase::starting && is_ready(feed.task)) {
            state.fault = fault_of(feed.task);
            state.phase = Phase::on;
            came_on = true;
            if (!state.fault.empty()) finish(feed);
        } else if (state.phase == Phase::on) {
            const LiveOutlet::Status status = feed.outlet->status();
            state.reading = status.audience.reading;
            feed.dropped = status.dropped;
            if (status.ended || feed.stop) finish(feed);
        } else if (state.phase == Phase::finishing && is_ready(feed.task)) {
            state.fault += fault_of(feed.task);
            state.phase = Phase::off;
            if (state.fault.empty() && !feed.began) state.fault = "it was stopped before its first frame";
            dropped_before_ += feed.dropped;
            feed.ended(state.fault);
        }
    }
    feeds_.remove_if([](const Feed& feed) { return feed.state.phase == Phase::off; });
    return came_on;
}

Needs Feeds::begin_render() {
    Needs all;
    for (Feed& feed : feeds_) {
        if (feed.state.phase != Phase::on) continue;
        if (feed.readiness == Readiness::unheard) feed.readiness = Readiness::heard;
        all.cells |= feed.needs.cells;
        all.indices |= feed.needs.indices;
    }
    return all;
}

void Feeds::end_render() {
    for (Feed& feed : feeds_) {
        if (feed.readiness == Readiness::heard) feed.readiness = Readiness::served;
    }
}

void Feeds::send(Frame frame) {
    const Ticks pts = frame.pts;
    for (Feed& feed : feeds_) {
        if (feed.state.phase != Phase::on || feed.readiness != Readiness::served) continue;
        if (!feed.began) feed.began = pts;
        frame.pts = pts - *feed.began;
        feed.state.length = frame.pts + frame.duration;
        feed.outlet->send(frame);
    }
}

void Feeds::send(const Sound& sound) {
    for (Feed& feed : feeds_) {
        if (feed.state.phase == Phase::on && feed.began)
            feed.outlet->send(Sound{sound.packet, sound.shift - *feed.began});
    }
}

std::map<std::string, FeedState> Feeds::states() const {
    std::map<std::string, FeedState> all;
    for (const Feed& feed : feeds_) all[feed.name] = feed.state;
    return all;
}

std::int64_t Feeds::dropped() const {
    std::int64_t sum = dropped_before_;
    for (const Feed& feed : feeds_) sum += feed.dropped;
    return sum;
}

}  // namespace gobo
