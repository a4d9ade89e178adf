#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>

#include "commands.hpp"
#include "diagnostics.hpp"
#include "fail.hpp"
#include "grammar.hpp"
#include "mistakes.hpp"
#include "options.hpp"
#include "sharing.hpp"
#include "system.hpp"

namespace gobo::cli {
namespace {

constexpr std::array examples{"gobo studio",
                              "gobo run talk.mp4 -e ascii -o out.mp4",
                              "gobo run photo.jpg -e ascii cell=12 color=mono -o art.png -o art.txt",
                              "gobo run camera -e ascii -o vcam",
                              "gobo run demo --preset matrix",
                              "gobo run camera --audio mic -e glow mix=0.2..1:bass -o window",
                              "gobo run clip.mov -e dither kernel=atkinson palette=pico-8 -o out.gif",
                              "gobo run photos -e dither -o 'out/{name}.png'",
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

/// The name of each option that is typed is added to `given`.
void add_options(CLI::App& app, const std::vector<OptionRow>& rows, std::set<std::string>& given) {
    for (const OptionRow& row : rows) {
        const auto take = [row, &given](const std::string& text) {
            given.insert(row.name);
            row.take(text);
        };
        if (row.kind.empty()) {
            app.add_flag_callback(row.name, [take] { take(""); }, row.help);
        } else if (row.kind == optional_value) {
            // CLI11 gives this word for a bare flag.
            app.add_flag(row.name, row.help)->each([take](const std::string& text) {
                take(text == "true" ? "" : text);
            });
        } else {
            app.add_option_function<std::string>(row.name, take, row.help)
                ->type_name(row.kind)
                ->trigger_on_parse(row.name.starts_with('-'));
        }
    }
}

void take_more_inputs(std::vector<std::string>& extras, RunCommand& run) {
    std::vector<std::string> names = expand_wildcards(run.input.name);
    std::erase_if(extras, [&](const std::string& extra) {
        std::error_code missing;
        if (!std::filesystem::exists(extra, missing) && (extra.starts_with('-') || is_assignment(extra)))
            return false;
        std::ranges::copy(expand_wildcards(extra), std::back_inserter(names));
        return true;
    });
    if (run.input.kind != Endpoint::Kind::blank) run.input = parse_input(names.front());
    for (const std::string& name : std::span(names).subspan(1)) run.more_inputs.push_back(parse_input(name));
}

void refuse_extras(const CLI::App& app, RunCommand& run) {
    std::vector<std::string> extras = app.remaining();
    std::erase(extras, "--");
    if (app.get_name() == "run" && run.names_outputs()) take_more_inputs(extras, run);
    if (extras.empty()) return;
    const std::string& extra = extras.front();
    if (app.get_parent() == nullptr && !extra.starts_with('-')) refuse_command(extra);
    if (extra.starts_with('-') && extra != "-") {
        std::vector<std::string> names;
        for (const CLI::Option* option : app.get_options())
            std::ranges::copy(option->get_lnames(), std::back_inserter(names));
        refuse_option(extra, names, run.effects);
    }
    if (run.performance.midi == "" && !is_assignment(extra) && extra.find_first_of("./") == std::string::npos)
        fail<UsageError>("'{0}' is one argument too many; for a MIDI port, write --midi={0}", extra);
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
    std::set<std::string> given;
    add_options(run_app, run_options(run), given);

    StudioCommand studio;
    CLI::App& studio_app = *app.add_subcommand("studio", "Open the window in which to try looks and go live");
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
        "devices", fmt::format("List cameras, virtual cameras, {} {}, monitors, microphones and MIDI ports",
                               sharing().title, sharing().members));
    devices_app.add_flag("--json", devices.json, "As JSON, with every mode");
    CLI::App& doctor_app =
        *app.add_subcommand("doctor", "Check this machine, and say how to fix what it lacks");
    DoctorCommand doctor;
    doctor_app.add_flag("--gpu", doctor.gpu, "Render every effect, and compare it with its expected picture");

    std::string vcam_action;
    CLI::App& vcam_app = *app.add_subcommand("vcam", "Add Gobo Camera to Windows, or remove it");
    vcam_app.add_option("ACTION", vcam_action, "install or uninstall")->type_name("")->required();

    for (CLI::App* verb : app.get_subcommands({})) {
        std::string own;
        for (const std::string_view line : examples) {
            if (line.starts_with("gobo " + verb->get_name())) own += fmt::format("\n  {}", line);
        }
        verb->footer(own.empty() ? "" : "Examples:" + own);
    }

    // For the completion scripts and the build.
    if (!arguments.empty() && arguments.front() == "__complete")
        return PrintCommand{completions(grammar_of(app), {arguments.begin() + 1, arguments.end()})};
    if (!arguments.empty() && arguments.front() == "__expected") return PrintCommand{expected_pictures()};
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
        refuse_extras(*parsed, run);
    if (scatter_app.parsed()) {
        check_scatter_options(scatter, given);
        return scatter;
    }
    if (studio_app.parsed()) return studio;
    if (effects_app.parsed()) return effects;
    if (devices_app.parsed()) return devices;
    if (doctor_app.parsed()) return doctor;
    if (vcam_app.parsed())
        return VcamCommand{parse_choice("vcam", vcam_action, {"install", "uninstall"}) == 0};
    if (!run_app.parsed()) fail<UsageError>("give a command; try gobo run demo -e ascii, or gobo --help");
    finish_run_options(run);
    return run;
}

}  // namespace gobo::cli
