#include "cameras.hpp"
#include "commands.hpp"

namespace gobo::cli {

void execute(const VcamCommand& command) {
    print(set_vcam_installed(command.install, print_message) + "\n");
}

}  // namespace gobo::cli
