#pragma once

#include <functional>
#include <set>

#include "commands.hpp"

namespace gobo::cli {

/// One option of a command. A flag has no `kind`, and is given no text.
struct OptionRow {
    std::string name;
    std::string kind;
    std::string help;
    std::function<void(const std::string&)> take;
};

/// The `kind` of a flag that may be given a value after =. Without one, its text is empty.
inline constexpr const char* optional_value = "[=VALUE]";

// The options of each command, which write into it in the order typed.

std::vector<OptionRow> run_options(RunCommand& command);
std::vector<OptionRow> studio_options(StudioCommand& command);
std::vector<OptionRow> scatter_options(ScatterCommand& command);

/// After parsing. They throw a UsageError for options that are missing, or mean nothing together. `given`
/// holds their names.
void finish_run_options(RunCommand& command);
void check_scatter_options(const ScatterCommand& command, const std::set<std::string>& given);

}  // namespace gobo::cli
