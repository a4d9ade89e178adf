#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "chain.hpp"
#include "console.hpp"
#include "endpoints.hpp"

namespace gobo::cli {

struct RunCommand {
    std::optional<std::string> input;
    std::vector<EffectRequest> effects;
    std::vector<OutputRequest> outputs;
    SourceOptions source;
    OutputOptions output;
    Backend backend = Backend::automatic;
    std::optional<std::string> stats;
    bool explain = false;
    Verbosity verbosity = Verbosity::normal;
};

struct EffectsCommand {
    enum class Form { text, json, markdown };

    std::optional<std::string> name;
    Form form = Form::text;
};

/// --help or --version.
struct PrintCommand {
    std::string text;
};

using Command = std::variant<RunCommand, EffectsCommand, PrintCommand>;

/// Takes the arguments after the program's name. Throws a UsageError.
Command parse_arguments(const std::vector<std::string>& arguments);

void execute(const RunCommand& command);
void execute(const EffectsCommand& command);

inline void execute(const PrintCommand& command) {
    print(command.text);
}

}  // namespace gobo::cli
