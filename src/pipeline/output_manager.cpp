#include "output_manager.hpp"

#include "fail.hpp"

namespace gobo {

using Phase = OutputState::Phase;

void OutputManager::start(const std::string& name, SinkMaker make, Ended ended) {
    outputs_.push_back({name, std::move(make), std::move(ended)});
}

void OutputManager::adopt(std::shared_ptr<Sink> sink, const StreamInfo& info, Ended ended) {
    start(std::to_string(outputs_.size()), {}, std::move(ended));
    outputs_.back().worker = std::make_unique<SinkWorker>(std::move(sink), info, host_);
}

void OutputManager::stop(const std::string& name) {
    for (Output& output : outputs_) {
        if (output.name != name) continue;
        if (output.worker) output.worker->close();
        if (!output.worker)
            output.state = {.error = std::make_exception_ptr(Error("stopped before the first frame"))};
    }
}

void OutputManager::close() {
    for (const Output& output : outputs_) stop(output.name);
    while (update(std::nullopt), !outputs_.empty()) std::this_thread::sleep_for(poll_interval / 25);
}

bool OutputManager::update(const std::optional<StreamInfo>& info) {
    bool came_on = false;
    for (Output& output : outputs_) {
        const bool was_starting = output.state.phase == Phase::starting;
        if (was_starting && !output.worker && info)
            output.worker = std::make_unique<SinkWorker>(output.make, *info, host_);
        if (output.worker) output.state = output.worker->state();
        came_on |= was_starting && output.state.phase == Phase::on;
        if (output.state.phase != Phase::off) continue;
        dropped_ += output.state.dropped;
        if (output.worker) latency_.merge(output.worker->latency());
        output.ended(output.state);
    }
    outputs_.remove_if([](const Output& output) { return output.state.phase == Phase::off; });
    return came_on;
}

std::optional<SinkStatus> OutputManager::reported() const {
    std::optional<SinkStatus> all;
    for (const Output& output : outputs_) {
        if (output.state.phase != Phase::on) continue;
        if (!all) all = {.reading = false};
        if (output.state.reported.reading.value_or(true)) all->reading = true;
        if (output.state.reported.pointer) all->pointer = output.state.reported.pointer;
        if (output.state.reported.last_key) all->last_key = output.state.reported.last_key;
    }
    return all;
}

std::map<std::string, OutputState> OutputManager::states() const {
    std::map<std::string, OutputState> all;
    for (const Output& output : outputs_) all[output.name] = output.state;
    return all;
}

std::int64_t OutputManager::dropped() const {
    std::int64_t sum = dropped_;
    for (const Output& output : outputs_) sum += output.state.dropped;
    return sum;
}

std::vector<std::weak_ptr<Sink>> OutputManager::begin_render() {
    std::vector<std::weak_ptr<Sink>> sinks;
    for (Output& output : outputs_) {
        output.in_render = output.state.phase == Phase::on;
        if (output.in_render) sinks.push_back(output.worker->sink());
    }
    return sinks;
}

void OutputManager::end_render() {
    for (Output& output : outputs_) output.ready |= output.in_render;
}

void OutputManager::send(const Item& item, std::optional<Clock::time_point> arrived) {
    for (const Output& output : outputs_) {
        if (output.ready) output.worker->send(item, arrived);
    }
}

}  // namespace gobo
