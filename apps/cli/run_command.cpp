#include <algorithm>

#include "chain_control.hpp"
#include "chain_inputs.hpp"
#include "fail.hpp"
#include "inputs.hpp"
#include "native_host.hpp"
#include "output_file.hpp"
#include "preset_saver.hpp"
#include "run.hpp"
#include "system.hpp"

namespace gobo::cli {
namespace {

void abandon_run() {
    restore_terminal();
    if (const std::exception_ptr error = error_from(PresetSaver::save)) print_message(message_of(error));
    StagingFolder::abandon_all();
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

bool render(RunCommand command) {
    if (command.outputs.empty()) command.outputs.push_back({default_output()});
    const auto is_term = [](const OutputRequest& output) {
        return output.endpoint.kind == Endpoint::Kind::term;
    };
    StopFlag& stop = catch_interrupts(abandon_run);
    Console console(command.verbosity, std::ranges::any_of(command.outputs, is_term));
    const MediaLogRoute log_route(console);
    const RunContext context{stop, console, console.warner(), std::bind_front(&Console::show, &console)};
    return (command.names_outputs() ? run_batch : run_within_sizes)(command, context);
}

}  // namespace

bool RunCommand::has_live_second_input() const {
    return std::ranges::any_of(second_inputs, [](const auto& named) { return named.second.is_live(); });
}

bool RunCommand::is_performed() const {
    return osc || performance.midi || (performance.audio && performance.audio->is_live());
}

bool RunCommand::is_live() const {
    return input.is_live() || is_performed() || has_live_second_input() ||
           std::ranges::any_of(outputs, &Endpoint::is_live, &OutputRequest::endpoint);
}

bool RunCommand::names_outputs() const {
    return std::ranges::any_of(outputs, [](const OutputRequest& output) {
        return output.endpoint.kind == Endpoint::Kind::file && has_name_field(output.endpoint.name);
    });
}

void check_chain(const RunCommand& command, std::vector<Endpoint> written) {
    ChainInputs chain_inputs(std::move(written));
    NativeHost host({}, &chain_inputs);
    const ChainControl control(command.preset, make_chain(command.effects));
    const Renderer renderer(control.chain(),
                            {.backend = command.backend, .inputs = input_names(command.second_inputs)}, host);
    chain_inputs.add(control.chain());
    chain_inputs.check();
}

void execute(const RunCommand& command) {
    if (command.input.kind == Endpoint::Kind::blank && command.outputs.empty()) {
        if (command.save_preset && !command.is_performed()) {
            check_chain(command, {Endpoint::of_file(*command.save_preset)});
            check_output_path(*command.save_preset, command.overwrite);
            return ChainControl(command.preset, make_chain(command.effects))
                .save(*command.save_preset, command.overwrite);
        }
        if (command.effects.empty() && !command.preset) {
            fail<UsageError>("give an input; try gobo run demo -e ascii, or gobo run --help");
        }
    }
    if (!render(command)) pass_interrupt_on();
}

}  // namespace gobo::cli
