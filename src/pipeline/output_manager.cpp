#include "output_manager.hpp"

#include <algorithm>

#include "fail.hpp"

namespace gobo {

using Phase = OutputState::Phase;

void OutputManager::start(const std::string& name, SinkMaker make, Ended ended) {
    Output& output = outputs_.emplace_back();
    output.name = name;
    output.make = std::move(make);
    output.ended = std::move(ended);
}

void OutputManager::adopt(std::shared_ptr<Sink> sink, const FrameFormat& format, Ended ended) {
    start(std::to_string(outputs_.size()), {}, std::move(ended));
    Output& output = outputs_.back();
    output.sink = std::move(sink);
    output.worker.emplace(*output.sink, format, host_);
    output.state.phase = Phase::on;
}

void OutputManager::stop(const std::string& name) {
    for (Output& output : outputs_) {
        if (output.name == name) output.stop = true;
    }
}

void OutputManager::close() {
    for (Output& output : outputs_) output.stop = true;
    while (update(std::nullopt), !outputs_.empty()) {
        if (outputs_.front().task.valid()) outputs_.front().task.wait_for(poll_interval);
    }
}

bool OutputManager::update(const std::optional<StreamInfo>& info) {
    bool came_on = false;
    for (Output& output : outputs_) {
        OutputState& state = output.state;
        if (state.phase == Phase::on) {
            poll(output);
        } else if (state.phase == Phase::finishing) {
            if (is_ready(output.task)) retire(output);
        } else if (is_ready(output.task)) {
            state.error = error_from([&] { output.task.get(); });
            state.phase = Phase::on;
            came_on = true;
            if (state.error) finish(output);
        } else if (!output.task.valid() && output.stop) {
            finish(output);
        } else if (!output.task.valid() && info) {
            output.task = std::async(std::launch::async, [this, &output, info = *info] {
                output.sink = output.make(output.stop);
                output.sink->open(info);
                output.worker.emplace(*output.sink, info.format, host_);
            });
        }
    }
    outputs_.remove_if([](const Output& output) { return output.state.phase == Phase::off; });
    return came_on;
}

void OutputManager::poll(Output& output) {
    const SinkWorker::Status status = output.worker->status();
    output.state.reading = status.reported.reading;
    output.state.left = status.reported.left;
    output.dropped = status.dropped;
    if (status.reported.pointer) pointer_ = status.reported.pointer;
    if (status.ended || output.stop) finish(output);
}

void OutputManager::finish(Output& output) {
    output.state.phase = Phase::finishing;
    output.stop = true;
    output.task = std::async(std::launch::async, [&output] {
        if (output.worker) {
            output.worker->join();
            output.worker->add_to(output.totals);
            output.totals.failure = output.worker->status().error;
        }
        output.worker.reset();
        output.sink.reset();
    });
}

void OutputManager::retire(Output& output) {
    OutputState& state = output.state;
    state.phase = Phase::off;
    if (!state.error) state.error = output.totals.failure;
    if (!state.error && !state.left && !output.began)
        state.error = std::make_exception_ptr(Error("stopped before the first frame; nothing was written"));
    totals_.dropped += output.totals.dropped;
    totals_.latency.merge(output.totals.latency);
    output.ended(state);
}

bool OutputManager::any_on() const {
    return std::ranges::any_of(outputs_,
                               [](const Output& output) { return output.state.phase == Phase::on; });
}

bool OutputManager::is_read() const {
    return std::ranges::any_of(outputs_, [](const Output& output) {
        return output.state.phase == Phase::on && output.state.reading.value_or(true);
    });
}

std::vector<std::weak_ptr<Sink>> OutputManager::begin_render() {
    std::vector<std::weak_ptr<Sink>> sinks;
    for (Output& output : outputs_) {
        if (output.state.phase != Phase::on) continue;
        if (output.readiness == Readiness::waiting) output.readiness = Readiness::in_render;
        sinks.push_back(output.sink);
    }
    return sinks;
}

void OutputManager::end_render() {
    for (Output& output : outputs_) {
        if (output.readiness == Readiness::in_render) output.readiness = Readiness::ready;
    }
}

void OutputManager::send(Frame frame, std::optional<Clock::time_point> arrived) {
    const Ticks pts = frame.pts;
    for (Output& output : outputs_) {
        if (output.state.phase != Phase::on || output.readiness != Readiness::ready) continue;
        if (!output.began) output.began = pts;
        frame.pts = pts - *output.began;
        output.state.length = frame.pts + frame.duration;
        output.worker->send(frame, arrived);
    }
}

void OutputManager::send(const AudioChunk& chunk) {
    for (Output& output : outputs_) {
        if (output.state.phase == Phase::on && output.began)
            output.worker->send(AudioChunk{chunk.packet, chunk.shift - *output.began});
    }
}

std::map<std::string, OutputState> OutputManager::states() const {
    std::map<std::string, OutputState> all;
    for (const Output& output : outputs_) all[output.name] = output.state;
    return all;
}

std::int64_t OutputManager::dropped() const {
    std::int64_t sum = totals_.dropped;
    for (const Output& output : outputs_) sum += output.dropped;
    return sum;
}

}  // namespace gobo
