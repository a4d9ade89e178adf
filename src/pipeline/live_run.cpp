#include "live_run.hpp"

#include <numeric>

namespace gobo {

LiveRun::LiveRun(ChainControl& control, const HostMaker& make_host, const RendererOptions& options)
    : control_(control), session_(make_host, options, [] {}) {
    load(control.chain(), 0);
}

void LiveRun::load(const ChainSpec& chain, double fade) {
    const auto loaded = std::make_shared<std::promise<void>>();
    std::future<void> answer = loaded->get_future();
    session_.load(chain,
                  [loaded](const std::exception_ptr& error) {
                      error ? loaded->set_exception(error) : loaded->set_value();
                  },
                  {.fade = fade});
    while (answer.wait_for(2 * watch_interval) != std::future_status::ready) {
        if (on_air_ && (ended_ || control_.has_urgent_change())) session_.cancel_load();
    }
    answer.get();
}

RunStats LiveRun::run(const Input& input, Sinks sinks, Host& host, StopFlag& stop, const RunOptions& options,
                      const LiveOptions& live) {
    const auto reader = std::make_shared<SourceReader>(input, host, stop, live.warn);
    const FrameFormat& format = reader->info().format;
    StreamInfo info = reader->info();
    session_.inspect([&](const Renderer& renderer) { info.format = renderer.output_format(format); });
    info.rate = live.rate.value_or(info.rate);
    info.live = true;
    info.still = false;
    info.audio_is_spliced |= input.comes_back || options.audio;
    if (options.audio && !options.mute) info.audio = {options.audio->track()};
    for (const auto& sink : sinks) sink->open(info);
    session_.inspect([&](const Renderer& renderer) {
        explain_run(reader->describe() + ", live", format, renderer, sinks, options);
    });
    for (const auto& sink : sinks) {
        if (live.on_demand && !sink->poll().reading)
            live.warn("--on-demand keeps the input open: it cannot be told whether anyone reads " +
                      sink->describe());
    }

    std::exception_ptr sink_failure;
    std::vector<std::int64_t> dropped_by_sink(sinks.size());
    std::size_t running = sinks.size();
    const auto sink_ended = [&](std::size_t index, const OutputState& last) {
        dropped_by_sink[index] = last.dropped;
        if (!sink_failure) sink_failure = last.error;
        if (--running > 0 && !ended_ && (last.error || last.reported.left))
            live.warn((last.error ? message_of(last.error) : "the window is closed") +
                      "; the other outputs go on");
    };
    const auto run_ended = [&] {
        ended_ = true;
        control_.wakeup.notify();
    };
    on_air_ = true;
    session_.start({reader, input.timing, sinks, info, sink_ended, run_ended, &stop, options, live});
    const std::exception_ptr control_failure = error_from([&] {
        while (control_.wakeup.wait_for(watch_interval), !ended_)
            control_.poll(std::bind_front(&LiveRun::load, this), live.warn, live.inform);
    });

    stop = true;
    RunStats stats = session_.finish();
    if (!stats.failure) stats.failure = control_failure ? control_failure : sink_failure;
    reader->close();
    const SourceReader::Counts counts = reader->counts();
    stats.frames_in = counts.frames;
    stats.dropped += counts.dropped;
    const std::int64_t before_sinks =
        stats.dropped - std::reduce(dropped_by_sink.begin(), dropped_by_sink.end());
    for (const std::int64_t own : dropped_by_sink) stats.dropped_by_sink.push_back(before_sinks + own);
    stats.reconnects = counts.reconnects;
    return stats;
}

}  // namespace gobo
