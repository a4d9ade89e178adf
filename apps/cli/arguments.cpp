#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <limits>
#include <thread>

#include "commands.hpp"
#include "fail.hpp"
#include "grammar.hpp"
#include "mistakes.hpp"
#include "option_values.hpp"
#include "scatter_arguments.hpp"
#include "sharing.hpp"
#include "text.hpp"

namespace gobo::cli {
namespace {

constexpr std::array examples{"gobo studio",
                              "gobo run talk.mp4 -e ascii -o out.mp4",
                              "gobo run photo.jpg -e ascii cell=12 color=mono -o art.png -o art.txt",
                              "gobo run camera -e ascii -o vcam",
                              "gobo run demo --preset matrix",
                              "gobo run clip.mov -e dither kernel=atkinson palette=pico-8 -o out.gif",
                              "gobo scatter forest.png --count 5000 -o trees.csv",
                              "gobo effects ascii"};

/// Takes each effect with its parameters out of the arguments. They end at the first argument that is not
/// name=..., which is a rule that CLI11 has no way to state.
std::vector<EffectRequest> extract_effects(std::vector<std::string>& arguments) {
    std::vector<EffectRequest> effects;
    std::vector<std::string> rest;
    auto next = arguments.begin();
    while (next != arguments.end() && *next != "--") {
        const std::string& argument = *next++;
        if (argument == "-e" || argument == "--effect") {
            if (next == arguments.end() || next->starts_with('-'))
                fail<UsageError>("{} needs an effect's name; gobo effects lists them", argument);
            effects.push_back({*next++});
        } else if (argument.starts_with("--effect=")) {
            effects.push_back({argument.substr(argument.find('=') + 1)});
        } else {
            rest.push_back(argument);
            continue;
        }
        for (; next != arguments.end() && is_assignment(*next); ++next) {
            const std::size_t equals = next->find('=');
            effects.back().params.emplace_back(next->substr(0, equals), next->substr(equals + 1));
        }
        check_effect_words(effects.back().name, next != arguments.end() ? *next : "");
    }
    rest.insert(rest.end(), next, arguments.end());
    arguments = std::move(rest);
    return effects;
}

int parse_choice(std::string_view option, std::string_view text, std::vector<std::string> choices) {
    const ParamSpec spec{
        .name = std::string(option), .type = ParamType::choice, .choices = std::move(choices)};
    return std::get<int>(spec.parse(text));
}

/// More threads than this finish a frame little sooner, and cost more CPU.
int default_threads() {
    return static_cast<int>(std::clamp(std::thread::hardware_concurrency(), 1U, 8U));
}

std::vector<OptionRow> studio_options(StudioCommand& command) {
    using Text = const std::string&;
    return {
        {"INPUT", " ", "As for gobo run; by default, the last file or the demo scene",
         [&](Text name) { command.input = parse_input(name).name; }},
        {"-e,--effect", "NAME [key=value ...]", "Begin with this effect; may be repeated",
         [](Text) { fail<UsageError>("write -e and the effect's name as two arguments of their own"); }},
        {"--preset", "FILE|NAME", "Begin with a preset's effects", [&](Text name) { command.preset = name; }},
        {"--size", "WxH", "Scale the input; 1280x or x720 keeps its shape",
         [&](Text text) { command.size = parse_size("--size", text); }},
        {"--mirror", "", "Flip the input left to right, before the effects",
         [&](Text) { command.mirror = true; }}};
}

/// Declares the options of `gobo run`, each of which writes into `command` in the order typed.
class RunOptionsParser {
public:
    RunOptionsParser(CLI::App& app, RunCommand& command) : app_(app), command_(command) {
        using Text = const std::string&;
        SourceOptions& source = command.source;
        app.add_option_function<std::string>(
               "INPUT", [&](Text name) { command.input = parse_input(name); },
               fmt::format("A video, a picture, a sequence such as f%04d.png, a URL, - for standard input, "
                           "camera[:NAME], screen[:NAME], {}[:NAME] or demo",
                           sharing().word))
            ->type_name("");
        value("-e,--effect", "NAME [key=value ...]",
              "Add an effect, or an ISF or Shadertoy file, to the chain",
              [](Text) { fail<UsageError>("write -e and the effect's name as two arguments of their own"); });
        value("-o,--output", "OUTPUT",
              fmt::format(
                  "A file, a sequence, a URL, vcam[:DEVICE], {}[:NAME], window, term, null, or - for Y4M; "
                  "may be repeated",
                  sharing().word),
              [&](Text name) {
                  command.outputs.push_back({parse_output(name), std::exchange(encoding_, {})});
              });
        value("--preset", "FILE|NAME",
              "Begin the chain with a preset's effects, and follow changes to its file", [&](Text name) {
                  if (command.preset) fail<UsageError>("give one --preset; add further effects with -e");
                  command.preset = name;
              });
        value("--save-preset", "FILE", "Write the chain, as it is when the run ends",
              [&](Text path) { command.save_preset = path; });
        value("--osc", "[HOST:]PORT", "Take OSC messages that change the chain",
              [&](Text text) { command.osc = parse_address("--osc", text); });
        app.add_flag("--loop", command.loop, "Repeat a file");
        app.add_flag("--on-demand", command.on_demand,
                     "Keep the input closed while nobody reads the outputs");
        app.add_flag("--spout-interop", command.spout_interop,
                     "Keep Spout's frames on the GPU (Windows; experimental)");
        value("--size", "WxH", "Scale the input; 1280x or x720 keeps its shape",
              [&](Text text) { source.size = parse_size("--size", text); });
        app.add_flag("--nearest", source.nearest,
                     "Let --size keep hard edges and exact colours, for pixel art");
        value("--fps", "RATE", "Repeat or drop frames to reach this rate",
              [&](Text text) { source.rate = parse_rate("--fps", text); });
        value("--start", "TIME", "Begin here: seconds, M:SS or H:MM:SS",
              [&](Text text) { source.start = parse_time("--start", text); });
        value("--duration", "TIME", "Stop after this long", [&](Text text) {
            source.duration = parse_time("--duration", text);
            if (source.duration == Ticks()) fail<UsageError>("--duration must be more than 0");
        });
        value("--frames", "N", "Stop after this many frames",
              [&](Text text) { source.frames = parse_whole("--frames", text, 1, 1'000'000'000); });
        value("--preroll", "TIME", "Also render this much before --start, for effects that have memory",
              [&](Text text) { command.preroll = parse_time("--preroll", text); });
        app.add_flag("--mute", source.mute, "Leave the sound out of the outputs");
        app.add_flag("--mirror", source.mirror, "Flip the input left to right, before the effects");
        value("--seed", "N", "Seed for all that looks random", [&](Text text) {
            source.seed = parse_whole("--seed", text, 0, std::numeric_limits<std::uint64_t>::max());
        });
        value("--backend", "auto|cpu|gl", "Where effects run", [&](Text text) {
            if (lower_case(text) == "gpu")
                fail<UsageError>("the back end for a GPU is called gl; write --backend gl");
            command.backend = static_cast<Backend>(parse_choice("--backend", text, {"auto", "cpu", "gl"}));
        });
        source.threads = default_threads();
        value("--threads", "N", "Threads for effects and codecs",
              [&](Text text) { source.threads = static_cast<int>(parse_whole("--threads", text, 1, 256)); });
        value("--codec", "NAME", "Video codec of the next -o", [&](Text name) { encoding_.codec = name; });
        value("--crf", "N", "Quality of the next -o; lower is better", [&](Text text) {
            encoding_.crf = parse_number(text);
            if (!encoding_.crf) fail<UsageError>("--crf must be a number, not '{}'", text);
        });
        value("--bitrate", "RATE", "The most bits a second of the next -o, such as 6M",
              [&](Text text) { encoding_.bitrate = parse_bitrate("--bitrate", text); });
        value("--term-colors", "auto|true|256", "Colours that term uses", [&](Text text) {
            command.term.colors =
                static_cast<TermColors>(parse_choice("--term-colors", text, {"auto", "true", "256"}));
        });
        app.add_flag_callback(
            "--unpaced", [&] { command.term.paced = false; }, "Let term run as fast as it can");
        value("--stats", "FILE", "Write frame counts and timings as JSON",
              [&](Text path) { command.stats = path; });
        app.add_flag("--explain", command.explain,
                     "Print the plan of conversions and effects before running it");
        app.add_flag("-y,--overwrite", command.overwrite, "Replace existing files");
        app.add_flag_callback(
            "-q,--quiet", [&] { command.verbosity = Verbosity::quiet; }, "Print errors only");
        app.add_flag_callback(
            "-v,--verbose", [&] { command.verbosity = Verbosity::verbose; },
            "Print FFmpeg's messages and each effect's time too");
    }

    void finish() {
        if (encoding_.codec || encoding_.crf || encoding_.bitrate)
            fail<UsageError>("--codec, --crf and --bitrate apply to the next -o; put them before it");
        if (command_.source.nearest && !command_.source.size)
            fail<UsageError>("--nearest says how --size scales; give that too, as in --size 512x");
        for (OutputRequest& output : command_.outputs) {
            output.encoding.overwrite = command_.overwrite;
            output.encoding.threads = command_.source.threads;
        }
    }

private:
    void value(const std::string& name, const std::string& kind, const std::string& help,
               const std::function<void(const std::string&)>& take) {
        app_.add_option_function<std::string>(name, take, help)->type_name(kind)->trigger_on_parse();
    }

    CLI::App& app_;
    RunCommand& command_;
    /// For the next output.
    EncodeOptions encoding_;
};

/// The name of each option that is typed is added to `given`.
void add_options(CLI::App& app, const std::vector<OptionRow>& rows, std::set<std::string>& given) {
    for (const OptionRow& row : rows) {
        const auto take = [row, &given](const std::string& text) {
            given.insert(row.name);
            row.take(text);
        };
        if (row.kind.empty()) {
            app.add_flag_callback(row.name, [take] { take(""); }, row.help);
        } else {
            app.add_option_function<std::string>(row.name, take, row.help)
                ->type_name(row.kind)
                ->trigger_on_parse(row.name.starts_with('-'));
        }
    }
}

void refuse_extras(const CLI::App& app, const std::vector<EffectRequest>& effects) {
    std::vector<std::string> extras = app.remaining();
    std::erase(extras, "--");
    if (extras.empty()) return;
    const std::string& extra = extras.front();
    if (app.get_parent() == nullptr && !extra.starts_with('-')) refuse_command(extra);
    if (extra.starts_with('-') && extra != "-") {
        std::vector<std::string> names;
        for (const CLI::Option* option : app.get_options())
            std::ranges::copy(option->get_lnames(), std::back_inserter(names));
        refuse_option(extra, names, effects);
    }
    if (app.get_name() == "run") refuse_second_input(extra);
    fail<UsageError>("'{}' is one argument too many", extra);
}

Grammar grammar_of(const CLI::App& app) {
    Grammar grammar{.description = app.get_description(), .examples = {examples.begin(), examples.end()}};
    for (const CLI::App* verb : app.get_subcommands({})) {
        grammar.verbs.push_back({verb->get_name(), verb->get_description()});
        for (const CLI::Option* option : verb->get_options()) {
            std::vector<std::string> names;
            if (option->get_positional()) names.push_back(option->get_name(true));
            for (const std::string& name : option->get_snames()) names.push_back("-" + name);
            for (const std::string& name : option->get_lnames()) names.push_back("--" + name);
            const bool is_flag = option->get_items_expected_max() == 0;
            grammar.verbs.back().options.push_back(
                {names, is_flag ? "" : option->get_type_name(), option->get_description()});
        }
    }
    return grammar;
}

}  // namespace

Command parse_arguments(const std::vector<std::string>& arguments) {
    CLI::App app("Gobo runs video through a chain of effects.", "gobo");
    // Or /gobo/... and /Users/... would be options on Windows.
    app.allow_windows_style_options(false);
    app.set_version_flag("--version", "gobo " GOBO_VERSION);
    app.allow_extras()->require_subcommand(0, 1)->footer(
        fmt::format("Examples:\n  {}", fmt::join(examples, "\n  ")));

    RunCommand run;
    CLI::App& run_app = *app.add_subcommand("run", "Render an input through effects to one or more outputs");
    RunOptionsParser run_options(run_app, run);

    StudioCommand studio{.threads = default_threads()};
    CLI::App& studio_app = *app.add_subcommand("studio", "Open the window in which to try looks and go live");
    std::set<std::string> given;
    add_options(studio_app, studio_options(studio), given);

    ScatterCommand scatter;
    CLI::App& scatter_app =
        *app.add_subcommand("scatter", "Place objects, tiles or jigsaw pieces evenly, by a density map");
    add_options(scatter_app, scatter_options(scatter), given);

    EffectsCommand effects;
    CLI::App& effects_app = *app.add_subcommand("effects", "List the effects, or one effect's parameters");
    effects_app
        .add_option_function<std::string>(
            "NAME", [&](const std::string& name) { effects.name = name; }, "An effect, or a shader file")
        ->type_name("");
    effects_app.add_flag_callback("--json", [&] { effects.form = EffectsCommand::Form::json; }, "As JSON");
    effects_app.add_flag_callback(
        "--markdown", [&] { effects.form = EffectsCommand::Form::markdown; }, "As the manual's page");

    DevicesCommand devices;
    CLI::App& devices_app = *app.add_subcommand(
        "devices",
        fmt::format("List cameras, virtual cameras, {} {} and monitors", sharing().title, sharing().members));
    devices_app.add_flag("--json", devices.json, "As JSON, with every mode");
    CLI::App& doctor_app =
        *app.add_subcommand("doctor", "Check this machine, and say how to mend what it lacks");

    std::string vcam_action;
    CLI::App& vcam_app = *app.add_subcommand("vcam", "Add Gobo Camera to Windows, or remove it");
    vcam_app.add_option("ACTION", vcam_action, "install or uninstall")->type_name("")->required();

    // For the completion scripts and the build.
    if (!arguments.empty() && arguments.front() == "__complete")
        return PrintCommand{completions(grammar_of(app), {arguments.begin() + 1, arguments.end()})};
    if (!arguments.empty() && arguments.front() == "__manual") return PrintCommand{man_page(grammar_of(app))};

    std::vector<std::string> rest = arguments;
    if (!rest.empty() && (rest.front() == "run" || rest.front() == "studio"))
        studio.effects = run.effects = extract_effects(rest);
    std::ranges::reverse(rest);
    try {
        app.parse(rest);
    } catch (const CLI::CallForHelp&) {
        return PrintCommand{app.help()};
    } catch (const CLI::CallForVersion& version) {
        return PrintCommand{fmt::format("{}\n", version.what())};
    } catch (const CLI::ParseError& error) {
        fail<UsageError>("{}; see --help", error.what());
    }

    for (const CLI::App* parsed :
         {&app, &run_app, &studio_app, &scatter_app, &effects_app, &devices_app, &doctor_app, &vcam_app})
        refuse_extras(*parsed, run.effects);
    if (scatter_app.parsed()) {
        check_scatter_options(scatter, given);
        return scatter;
    }
    if (studio_app.parsed()) return studio;
    if (effects_app.parsed()) return effects;
    if (devices_app.parsed()) return devices;
    if (doctor_app.parsed()) return DoctorCommand{};
    if (vcam_app.parsed())
        return VcamCommand{parse_choice("vcam", vcam_action, {"install", "uninstall"}) == 0};
    if (!run_app.parsed()) fail<UsageError>("give a command; try gobo run demo -e ascii, or gobo --help");
    run_options.finish();
    return run;
}

}  // namespace gobo::cli
