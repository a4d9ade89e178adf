#include <algorithm>

#include "commands.hpp"
#include "fail.hpp"
#include "inputs.hpp"
#include "live_run.hpp"
#include "native_host.hpp"
#include "offline_render.hpp"
#include "output_file.hpp"
#include "preset.hpp"
#include "run_report.hpp"
#include "sharing.hpp"
#include "system.hpp"

namespace gobo::cli {
namespace {

using Kind = Endpoint::Kind;

void abandon_run() {
    restore_terminal();
    OutputFile::abandon_all();
    print_message("interrupted again; unfinished files were removed");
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

void save_preset(const RunCommand& command, const ChainSpec& chain) {
    if (!command.save_preset) return;
    OutputFile file(*command.save_preset, command.overwrite);
    file.write(format_preset(chain, *command.save_preset));
    file.commit();
}

class Run {
public:
    explicit Run(const RunCommand& command) : command_(command), requests_(command.outputs) {
        if (requests_.empty()) requests_.push_back({default_output()});
        std::ranges::transform(requests_, std::back_inserter(outputs_), &OutputRequest::endpoint);
        live_ = command.input.is_live() || command.osc || std::ranges::any_of(outputs_, &Endpoint::is_live);
        check_places();
    }

    /// False if an interrupt cut the outputs short.
    bool execute() {
        StopFlag& stop = catch_interrupts(abandon_run);
        Console console(command_.verbosity, count(Kind::term) > 0);
        const MediaLogRoute log_route(console);

        // Everything is checked before the input is opened or an output touched.
        NativeHost host(console.warner());
        std::vector<std::unique_ptr<Sink>> sinks;
        sinks.reserve(requests_.size());
        for (const auto& [output, encoding] : requests_) {
            sinks.push_back(make_sink(output, encoding, command_.term, host, stop, console.warner(),
                                      command_.spout_interop));
        }
        ChainControl control(command_.preset, make_chain(command_.effects));
        std::optional<LiveRun> live;
        std::optional<Renderer> renderer;
        if (live_) {
            live.emplace(
                control, [&console] { return std::make_unique<NativeHost>(console.warner()); },
                renderer_options(sinks));
        } else {
            renderer.emplace(control.chain(), renderer_options(sinks), host);
        }
        if (command_.save_preset) check_output_path(*command_.save_preset, command_.overwrite);
        check_no_clash(control.chain(), outputs_);
        std::optional<OutputFile> stats_file;
        if (command_.stats && command_.stats != "-") stats_file.emplace(*command_.stats, command_.overwrite);
        // A render to a file depends on nothing that happens while it is made.
        const bool watched = live_ || count(Kind::term) == std::ssize(outputs_);
        SourceOptions source = source_options(sinks);
        source.needs_audio = watched || needs_audio(control.chain());
        const Input input =
            make_input(command_.input, source, command_.loop, console.warner(), command_.spout_interop);

        const RunOptions options = run_options(console);
        const LiveOptions live_options = make_live_options(source, console);
        if (command_.osc) control.listen(command_.osc->host, command_.osc->port, console.warner());
        const std::unique_ptr<Source> preroll = open_preroll(source, stop);
        const auto follow_files = [&] {
            if (watched)
                control.poll(std::bind_front(&Renderer::load, &*renderer), live_options.warn,
                             live_options.inform);
        };
        const RunStats stats = live ? live->run(input, sinks, host, stop, options, live_options)
                                    : render_offline(*input.open(stop), *renderer, sinks, host, stop, options,
                                                     {follow_files, preroll.get()});

        save_preset(command_, control.chain());
        if (stats_file) {
            stats_file->write(stats_json(stats, control.osc_counts()));
            stats_file->commit();
        } else if (command_.stats) {
            print(stats_json(stats, control.osc_counts()));
        }
        if (stats.failure) std::rethrow_exception(stats.failure);
        for (const Endpoint& output : outputs_) warn_of_leftovers(output, stats.frames_out, console.warner());
        const bool cut_short = stop && !watched;
        if (cut_short) {
            console.say(Verbosity::normal,
                        fmt::format("interrupted; the output holds the first {} frames", stats.frames_out));
        }
        tell_times(stats, console);
        return !cut_short;
    }

private:
    std::ptrdiff_t count(Kind kind) const { return std::ranges::count(outputs_, kind, &Endpoint::kind); }

    void check_places() const {
        if (count(Kind::standard) > 0 && terminal_columns(stdout)) {
            fail<UsageError>(
                "-o - writes raw video, not for a terminal; pipe it into a program, or use -o term");
        }
        if (command_.input.kind == Kind::standard && terminal_columns(stdin)) {
            fail<UsageError>(
                "the input - is standard input, which is a terminal; pipe video into it, or name a file");
        }
        const bool has_spout = std::string_view(sharing().word) == "spout";
        if (command_.on_demand && count(Kind::vcam) + (has_spout ? 0 : count(Kind::shared)) == 0) {
            fail<UsageError>("--on-demand waits for a reader of -o vcam{}",
                             has_spout ? "; give that too" : " or -o pipewire; give one of them");
        }
        if (command_.spout_interop &&
            (!has_spout || (command_.input.kind != Kind::shared && count(Kind::shared) == 0)))
            fail<UsageError>("--spout-interop is for a run that reads or writes spout; leave it out");
        if (command_.on_demand && command_.input.kind == Kind::standard) {
            fail<UsageError>("--on-demand closes the input and opens it again, which a pipe does not allow");
        }
        if (command_.preroll > Ticks{} &&
            (live_ || !(command_.input.is_generated() || can_seek(command_.input))))
            fail<UsageError>(
                "--preroll is for rendering part of a file, not a pipe or a live run; leave it out");
        std::vector<Endpoint> written = outputs_;
        if (command_.stats)
            written.push_back(command_.stats == "-" ? parse_output("-") : Endpoint::of_file(*command_.stats));
        if (command_.save_preset) written.push_back(Endpoint::of_file(*command_.save_preset));
        check_no_clash(command_.input, written);
    }

    RendererOptions renderer_options(Sinks sinks) const {
        const auto takes_textures = [](const auto& sink) { return sink->needs(false).texture; };
        return {.backend = command_.backend,
                .threads = command_.source.threads,
                .text_only = std::ranges::all_of(sinks, &Sink::is_text),
                .yuv_out = std::ranges::all_of(sinks, &Sink::prefers_yuv),
                .gpu_ends = {.input = command_.spout_interop && command_.input.kind == Kind::shared,
                             .output = std::ranges::any_of(sinks, takes_textures)}};
    }

    /// An input that has no end must not fill the disk.
    SourceOptions source_options(Sinks sinks) const {
        SourceOptions options = command_.source;
        const bool has_viewer =
            count(Kind::term) == std::ssize(outputs_) || std::ranges::any_of(outputs_, &Endpoint::is_live);
        if (options.duration || options.frames || has_viewer) return options;
        if (command_.input.is_generated()) {
            options.duration = std::chrono::seconds(10);
        } else if (command_.loop && !live_ && count(Kind::file) > 0 &&
                   !std::ranges::all_of(sinks,
                                        [](const auto& sink) { return sink->frame_limit().has_value(); })) {
            fail<UsageError>("--loop to a file would never end; give --duration or --frames");
        }
        return options;
    }

    /// Null if nothing comes before the first frame.
    std::unique_ptr<Source> open_preroll(SourceOptions options, const StopFlag& stop) const {
        const Ticks length = std::min(command_.preroll, options.start);
        if (length == Ticks{}) return nullptr;
        options.start -= length;
        options.duration = length;
        options.frames.reset();
        options.mute = true;
        return make_input(command_.input, options, false, [](const std::string&) {}).open(stop);
    }

    RunOptions run_options(Console& console) const {
        RunOptions options{.seed = command_.source.seed,
                           .fit_to_sink = !command_.source.size,
                           .progress = [&console](const Progress& progress) { console.show(progress); }};
        if (command_.explain) {
            options.explain = [this](const std::string& plan) {
                std::ranges::any_of(outputs_, &Endpoint::uses_standard_output)
                    ? void(std::fputs(plan.c_str(), stderr))
                    : print(plan);
            };
        }
        return options;
    }

    LiveOptions make_live_options(const SourceOptions& source, Console& console) const {
        return {.rate = source.rate,
                .duration = source.duration,
                .frames = source.frames,
                .on_demand = command_.on_demand,
                .warn = console.warner(),
                .inform = [&console](const std::string& line) { console.say(Verbosity::normal, line); }};
    }

    const RunCommand& command_;
    std::vector<OutputRequest> requests_;
    std::vector<Endpoint> outputs_;
    bool live_ = false;
};

}  // namespace

void execute(const RunCommand& command) {
    if (command.input.kind == Kind::blank && command.outputs.empty()) {
        if (command.save_preset && !command.osc) {
            NativeHost host;
            const ChainControl control(command.preset, make_chain(command.effects));
            // Which shows that its files can be read.
            const Renderer renderer(control.chain(), {.backend = command.backend}, host);
            return save_preset(command, control.chain());
        }
        if (command.effects.empty() && !command.preset) {
            fail<UsageError>("give an input; try gobo run demo -e ascii, or gobo run --help");
        }
    }
    if (!Run(command).execute()) pass_interrupt_on();
}

}  // namespace gobo::cli
