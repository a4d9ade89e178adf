#include "run.hpp"

#include <algorithm>

#include "audio_inputs.hpp"
#include "chain_inputs.hpp"
#include "fail.hpp"
#include "inputs.hpp"
#include "live_run.hpp"
#include "midi_input.hpp"
#include "native_host.hpp"
#include "offline_render.hpp"
#include "output_file.hpp"
#include "preset_saver.hpp"
#include "run_report.hpp"
#include "sharing.hpp"
#include "system.hpp"

namespace gobo::cli {
namespace {

using Kind = Endpoint::Kind;

class Run {
public:
    Run(const RunCommand& command, const RunContext& context, const Acceptor& accepts)
        : command_(command), context_(context), accepts_(accepts), requests_(command.outputs) {
        std::ranges::transform(requests_, std::back_inserter(outputs_), &OutputRequest::endpoint);
        live_ = command.is_live();
        check_places();
    }

    bool execute() {
        StopFlag& stop = context_.stop;
        Console& console = context_.console;

        // Everything is checked before the input is opened or an output touched.
        ChainInputs chain_inputs(written());
        NativeHost host(context_.warn, &chain_inputs);
        std::vector<std::unique_ptr<Sink>> sinks;
        sinks.reserve(requests_.size());
        for (const auto& [output, encoding, is_limited] : requests_) {
            sinks.push_back(make_sink(output, encoding, command_.term, host, stop, context_.warn,
                                      command_.spout_interop));
        }
        ChainControl control(command_.preset, make_chain(command_.effects));
        chain_inputs.add(control.chain());
        live_ = live_ && !is_preview(sinks, stop);
        std::optional<LiveRun> live;
        std::optional<Renderer> renderer;
        if (live_) {
            live.emplace(
                control, [&] { return std::make_unique<NativeHost>(context_.warn, &chain_inputs); },
                renderer_options(sinks));
        } else {
            renderer.emplace(control.chain(), renderer_options(sinks), host);
            check_loop(*renderer);
        }
        if (command_.save_preset) check_output_path(*command_.save_preset, command_.overwrite);
        chain_inputs.check();
        std::optional<OutputFile> stats_file;
        if (command_.stats && command_.stats != "-") stats_file.emplace(*command_.stats, command_.overwrite);
        // A render to a file depends on nothing that happens while it is made.
        const bool watched = live_ || count(Kind::term) == std::ssize(outputs_);
        SourceOptions source = source_options(sinks);
        if (!source.size) source.size = natural_size(control.chain());
        source.warns_of_damage = live_;
        const auto& [audio, midi, bpm, fade] = command_.performance;
        source.needs_audio = !audio && (watched || needs_audio(control.chain()));
        source.mute |= audio.has_value();
        const Input input = warning_of_silence(
            make_input(command_.input, source, command_.loop, context_.warn, command_.spout_interop),
            control.chain());
        warn_of_idle_controls(control.chain());

        RunOptions options = run_options();
        if (audio) options.audio = open_audio(*audio, command_.loop, context_.warn);
        options.controllers = control.controllers;
        if (bpm) control.controllers->set_bpm(*bpm);
        control.fade = fade.value_or(0);
        const NamedInputs second =
            make_second_inputs(command_.second_inputs, source, live_ || command_.loop, context_.warn);
        options.inputs =
            live_ ? live_inputs(second, host, stop, context_.warn) : offline_inputs(second, stop);
        LiveOptions live_options = make_live_options(source, console);
        live_options.pressed = [&](SinkStatus::KeyPress press) { control.press(press.key, press.time); };
        std::optional<MidiInput> midi_input;
        if (midi)
            midi_input.emplace(*midi, std::bind_front(&ChainControl::receive_midi, &control), context_.warn,
                               live_options.inform);
        if (command_.osc) control.listen(command_.osc->host, command_.osc->port, context_.warn);
        const std::unique_ptr<Source> preroll = open_preroll(source, stop);
        const auto follow_files = [&] {
            if (watched)
                control.poll([&](const ChainSpec& chain, double /*fade*/) { renderer->load(chain); },
                             live_options.warn, live_options.inform);
        };
        const PresetSaver saver([&] {
            if (command_.save_preset) control.save(*command_.save_preset, command_.overwrite);
        });
        OfflineOptions offline{follow_files, preroll.get()};
        if (accepts_) offline.keeps = [&] { return accepts_(sinks[0]->file_size()); };
        const RunStats stats =
            live ? live->run(input, sinks, host, stop, options, live_options)
                 : render_offline(*input.open(stop), *renderer, sinks, host, stop, options, offline);
        if (stats.discarded) return !stats.interrupted;

        ChainReport report{control.osc_counts()};
        if (renderer) report = {.memories = renderer->memories(), .hash = chain_inputs.hash()};
        const bool cut_short = stats.interrupted && !watched;
        FirstError error;
        error.attempt(PresetSaver::save);
        error.attempt([&] { write_stats(stats_json(stats, report), stats_file, cut_short); });
        conclude(stats, cut_short, error.get(), console);
        return !cut_short;
    }

private:
    std::ptrdiff_t count(Kind kind) const { return std::ranges::count(outputs_, kind, &Endpoint::kind); }

    Input warning_of_silence(Input input, const ChainSpec& chain) const {
        if (command_.performance.audio || command_.source.mute ||
            !has_modulator(chain, &Modulator::follows_audio))
            return input;
        input.open = [open = input.open, warn = context_.warn, said = false](const StopFlag& stop) mutable {
            std::unique_ptr<Source> source = open(stop);
            if (!std::exchange(said, true) && source->info().audio.empty())
                warn(
                    "a parameter follows the sound, and the input has none; give --audio mic, system or a "
                    "file");
            return source;
        };
        return input;
    }

    void warn_of_idle_controls(const ChainSpec& chain) const {
        if (!command_.performance.midi && has_modulator(chain, &Modulator::follows_midi))
            context_.warn("a parameter follows MIDI, and stays where it begins without --midi");
        if (!command_.osc &&
            has_modulator(chain, [](const Modulator& modulator) { return !modulator.address.empty(); }))
            context_.warn("a parameter follows OSC, and stays where it begins without --osc PORT");
    }

    /// Dots that hold still never come back to where they began.
    void check_loop(const Renderer& renderer) const {
        const auto has_period = [](const Stage& stage) {
            const auto spec = std::ranges::find(stage.type->params, "period", &ParamSpec::name);
            if (!stage.enabled || stage.type->source || spec == stage.type->params.end()) return false;
            return std::get<double>(stage.values[spec - stage.type->params.begin()]) > 0;
        };
        const auto never_forgets = [](const Stage& stage) {
            return stage.enabled && stage.effect->memory() == Memory::lasts;
        };
        if (std::ranges::any_of(renderer.stages(), has_period) &&
            std::ranges::any_of(renderer.stages(), never_forgets))
            context_.warn(
                "dither's dots will jump where the loop begins again; give it kernel=blue-noise or "
                "kernel=bayer, and no auto palette");
    }

    void write_stats(const std::string& json, std::optional<OutputFile>& file, bool cut_short) const {
        if (!file) return command_.stats ? print(json) : void();
        file->write(json);
        cut_short ? void(file->commit_partial()) : file->commit();
    }

    /// Says all that has gone wrong. It throws the last of that, unless a signal is to end the process.
    void conclude(const RunStats& stats, bool cut_short, const std::exception_ptr& late_error,
                  Console& console) const {
        if (cut_short) {
            console.say(Verbosity::normal,
                        fmt::format("interrupted; the output holds the first {} frames", stats.frames_out));
        }
        tell_losses(stats, outputs_, console);
        tell_times(stats, console);
        std::vector<std::exception_ptr> errors{stats.failure, late_error};
        if (!stats.damage.empty()) {
            errors.insert(errors.begin(), std::make_exception_ptr(DamagedInput(fmt::format(
                                              "{}; the output holds the {} frames that could be decoded",
                                              stats.damage, stats.frames_out))));
        }
        std::erase(errors, nullptr);
        for (const std::exception_ptr& error : errors) {
            if (&error == &errors.back() && !cut_short) std::rethrow_exception(error);
            console.say(Verbosity::quiet, message_of(error));
        }
    }

    /// Whether a window is all that would make the run live, beside a file that is to get a recording from
    /// end to end.
    bool is_preview(Sinks sinks, const StopFlag& stop) const {
        const auto is_recorded = [&](const auto& sink) {
            return outputs_[&sink - sinks.data()].kind == Kind::file && !sink->frame_limit();
        };
        if (command_.is_performed() || command_.loop || command_.has_live_second_input() ||
            std::ranges::count_if(outputs_, &Endpoint::is_live) != count(Kind::window) ||
            std::ranges::none_of(sinks, is_recorded))
            return false;
        if (command_.input.is_generated()) return command_.source.duration || command_.source.frames;
        return can_seek(command_.input) &&
               !make_input(command_.input, command_.source, false, [](const std::string&) {})
                    .open(stop)
                    ->info()
                    .still;
    }

    std::vector<Endpoint> written() const {
        std::vector<Endpoint> all = outputs_;
        if (command_.stats)
            all.push_back(command_.stats == "-" ? parse_output("-") : Endpoint::of_file(*command_.stats));
        if (command_.save_preset) all.push_back(Endpoint::of_file(*command_.save_preset));
        return all;
    }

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
        std::vector<Endpoint> all = written();
        check_no_clash(command_.input, all);
        if (const auto& audio = command_.performance.audio) {
            check_no_clash(*audio, all);
            if (command_.on_demand && audio->is_live())
                fail<UsageError>("--on-demand would leave --audio {} open; leave one of them out",
                                 audio->name);
        }
        if (command_.performance.fade && !live_)
            fail<UsageError>(
                "--fade is for looks that change in a live run; to fade an effect in, give it "
                "mix=0..1:ramp:2s");
        for (const auto& [name, second] : command_.second_inputs) {
            check_no_clash(second, all);
            if (second.kind == Kind::standard &&
                (command_.input.kind == Kind::standard || terminal_columns(stdin)))
                fail<UsageError>(
                    "standard input is a terminal, or is read already; name a file for the input {}", name);
            if (command_.on_demand && second.is_live())
                fail<UsageError>("--on-demand would leave the live input {} open; leave one of them out",
                                 name);
        }
        if (command_.save_preset) all.pop_back();
        if (command_.preset) check_not_written(*command_.preset, all);
    }

    RendererOptions renderer_options(Sinks sinks) const {
        const auto takes_textures = [](const auto& sink) { return sink->needs(false).texture; };
        return {.backend = command_.backend,
                .threads = command_.source.threads,
                .text_only = std::ranges::all_of(sinks, &Sink::is_text),
                .yuv_out = std::ranges::all_of(sinks, &Sink::prefers_yuv),
                .gpu_ends = {.input = command_.spout_interop && command_.input.kind == Kind::shared,
                             .output = std::ranges::any_of(sinks, takes_textures)},
                .inputs = input_names(command_.second_inputs),
                .has_video = command_.input.kind != Kind::blank || command_.has_blank_backdrop};
    }

    /// An input that has no end must not fill the disk.
    SourceOptions source_options(Sinks sinks) const {
        SourceOptions options = command_.source;
        const bool has_viewer =
            count(Kind::term) == std::ssize(outputs_) || std::ranges::any_of(outputs_, &Endpoint::is_live);
        if (options.duration || options.frames || has_viewer) return options;
        if (command_.input.is_generated() &&
            !(command_.performance.audio && command_.performance.audio->is_live())) {
            options.duration = generated_duration;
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

    RunOptions run_options() const {
        RunOptions options{.seed = command_.source.seed,
                           .fit_to_sink = !command_.source.size,
                           .progress = context_.progress,
                           .mute = command_.source.mute};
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
                .warn = context_.warn,
                .inform = [&console](const std::string& line) { console.say(Verbosity::normal, line); }};
    }

    const RunCommand& command_;
    const RunContext& context_;
    const Acceptor& accepts_;
    const std::vector<OutputRequest>& requests_;
    std::vector<Endpoint> outputs_;
    bool live_ = false;
};

}  // namespace

bool run_once(const RunCommand& command, const RunContext& context, const Acceptor& accepts) {
    return Run(command, context, accepts).execute();
}

}  // namespace gobo::cli
