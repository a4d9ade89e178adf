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

/// The options of `gobo scatter`, which write into `command`.
std::vector<OptionRow> scatter_options(ScatterCommand& command);

/// Throws a UsageError for options that are missing, or mean nothing together. `given` holds their names.
void check_scatter_options(const ScatterCommand& command, const std::set<std::string>& given);

}  // namespace gobo::cli
