#pragma once

#include <CLI/CLI.hpp>

#include "commands.hpp"

namespace gobo::cli {

/// More threads than this finish a frame little sooner, and cost more CPU.
int default_threads();

/// Declares the options of `gobo run`, each of which writes into `command` in the order typed.
class RunOptionsParser {
public:
    RunOptionsParser(CLI::App& app, RunCommand& command);

    /// After parsing: throws a UsageError for an option that has nothing to apply to.
    void finish();

private:
    void value(const std::string& name, const std::string& kind, const std::string& help,
               const std::function<void(const std::string&)>& take);

    CLI::App& app_;
    RunCommand& command_;
    /// For the next output.
    EncodeOptions encoding_;
};

}  // namespace gobo::cli
