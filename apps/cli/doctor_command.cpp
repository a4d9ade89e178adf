#include <fmt/core.h>

#include "commands.hpp"
#include "diagnostics.hpp"
#include "fail.hpp"
#include "text.hpp"

namespace gobo::cli {

void execute(const DoctorCommand& command) {
    const auto show = [&](const Finding& finding) {
        print(fmt::format("{:<9}{:<16}{}\n",
                          finding.fine  ? "ok"
                          : command.gpu ? "WRONG"
                                        : "LACKING",
                          finding.topic, printable(finding.text)));
    };
    if (!command.gpu) {
        for (const Finding& finding : check_machine()) show(finding);
        return;
    }
    show({"Gobo", true, GOBO_VERSION});
    int faults = 0;
    check_effects([&](const Finding& finding) {
        faults += finding.fine ? 0 : 1;
        show(finding);
    });
    if (faults > 0)
        fail("{} of the checks failed; update the graphics driver, or report the lines above", faults);
}

}  // namespace gobo::cli
