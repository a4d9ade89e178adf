#include <algorithm>
#include <nlohmann/json.hpp>

#include "commands.hpp"
#include "fail.hpp"
#include "native_host.hpp"
#include "output_file.hpp"
#include "system.hpp"

namespace gobo::cli {
namespace {

void abandon_run() {
    restore_terminal();
    OutputFile::abandon_all();
    print_message("interrupted again; unfinished files were removed");
}

std::string stats_json(const RunStats& stats) {
    nlohmann::ordered_json json{
        {"frames_in", stats.frames_in},
        {"frames_out", stats.frames_out},
        {"dropped", stats.dropped},
        {"seconds", stats.seconds},
        {"fps", stats.fps()},
        {"latency_ms", {{"p50", stats.latency.percentile(0.5)}, {"p99", stats.latency.percentile(0.99)}}},
        {"effects", nlohmann::ordered_json::array()}};
    for (const EffectTime& effect : stats.effects) {
        json["effects"].push_back(
            {{"name", effect.name}, {"backend", place_name(effect.place)}, {"ms", effect.milliseconds}});
    }
    return json.dump(2) + "\n";
}

/// Sends FFmpeg's log to the console for as long as that lives.
struct MediaLogRoute {
    explicit MediaLogRoute(Console& console) {
        route_media_log(
            [&console](const std::string& line) { console.say(Verbosity::verbose, "FFmpeg: " + line); });
    }
    ~MediaLogRoute() { route_media_log({}); }
    MediaLogRoute(const MediaLogRoute&) = delete;
    MediaLogRoute& operator=(const MediaLogRoute&) = delete;
};

void check_outputs(const RunCommand& command, std::vector<std::string> names) {
    if (std::ranges::count(names, "-") > 0 && terminal_columns(stdout)) {
        fail<UsageError>("-o - writes raw video, not for a terminal; pipe it into a program, or use -o term");
    }
    if (command.input == "-" && terminal_columns(stdin)) {
        fail<UsageError>(
            "the input - is standard input, which is a terminal; pipe video into it, or name a file");
    }
    if (command.stats)
        names.push_back(command.stats == "-" ? "-" : ("./" / std::filesystem::path(*command.stats)).string());
    check_no_clash(command.input, names);
}

/// False if an interrupt cut the outputs short.
bool run(const RunCommand& command) {
    if (!command.input && command.effects.empty() && command.outputs.empty()) {
        fail<UsageError>("give an input; try gobo run demo -e ascii, or gobo run --help");
    }
    const std::vector<OutputRequest> outputs =
        command.outputs.empty() ? std::vector<OutputRequest>{{"term"}} : command.outputs;
    std::vector<std::string> names;
    std::ranges::transform(outputs, std::back_inserter(names), &OutputRequest::name);
    check_outputs(command, names);

    StopFlag& stop = catch_interrupts(abandon_run);
    Console console(command.verbosity, std::ranges::any_of(names, is_terminal));
    const MediaLogRoute log_route(console);
    const Warn warn = [&](const std::string& line) { console.say(Verbosity::normal, "warning: " + line); };

    // Everything is checked before the input is opened or an output touched.
    NativeHost host;
    std::vector<std::unique_ptr<Sink>> sinks;
    sinks.reserve(outputs.size());
    for (const OutputRequest& output : outputs)
        sinks.push_back(make_sink(output, command.output, host, stop, warn));
    const bool text_only = std::ranges::all_of(sinks, &Sink::is_text);
    Chain chain(command.effects,
                {.backend = command.backend, .threads = command.source.threads, .text_only = text_only},
                host);
    std::optional<OutputFile> stats_file;
    if (command.stats && command.stats != "-") stats_file.emplace(*command.stats, command.output.overwrite);

    const bool only_watching = std::ranges::all_of(names, is_terminal);
    SourceOptions source_options = command.source;
    if (is_endless(command.input) && !source_options.duration && !source_options.frames && !only_watching) {
        source_options.duration = std::chrono::seconds(10);
    }
    const std::unique_ptr<Source> source = open_source(command.input, source_options, stop, warn);

    RunOptions options{.seed = source_options.seed,
                       .fit_to_sink = !source_options.size,
                       .progress = [&](const Progress& progress) { console.show(progress); }};
    if (command.explain) {
        options.explain = [&](const std::string& plan) {
            std::ranges::any_of(names, uses_standard_output) ? void(std::fputs(plan.c_str(), stderr))
                                                             : print(plan);
        };
    }
    const RunStats stats = run_pipeline(*source, chain, sinks, host, stop, options);

    if (stats_file) {
        stats_file->write(stats_json(stats));
        stats_file->commit();
    } else if (command.stats) {
        print(stats_json(stats));
    }
    for (const std::string& name : names) warn_of_leftovers(name, stats.frames_out, warn);
    const bool cut_short = stop && !only_watching;
    if (cut_short) {
        console.say(Verbosity::normal,
                    fmt::format("interrupted; the output holds the first {} frames", stats.frames_out));
    }
    console.say(Verbosity::verbose, fmt::format("{} frames in {:.2f} s, {:.0f} fps", stats.frames_out,
                                                stats.seconds, stats.fps()));
    for (const EffectTime& effect : stats.effects) {
        console.say(Verbosity::verbose, fmt::format("{} on {}: {:.3f} ms a frame", effect.name,
                                                    place_name(effect.place), effect.milliseconds));
    }
    return !cut_short;
}

}  // namespace

void execute(const RunCommand& command) {
    if (!run(command)) pass_interrupt_on();
}

}  // namespace gobo::cli
