#include <fmt/core.h>

#include "commands.hpp"
#include "diagnostics.hpp"
#include "text.hpp"

namespace gobo::cli {

void execute(const DoctorCommand& /*command*/) {
    for (const Finding& finding : check_machine()) {
        print(fmt::format("{:<9}{:<16}{}\n", finding.fine ? "ok" : "LACKING", finding.topic,
                          printable(finding.text)));
    }
}

}  // namespace gobo::cli
