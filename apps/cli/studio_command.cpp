#include "commands.hpp"
#include "staging_folder.hpp"
#include "studio_window.hpp"
#include "system.hpp"

namespace gobo::cli {

void execute(const StudioCommand& command) {
    route_media_log({});
    studio::run_studio(command, catch_interrupts(StagingFolder::abandon_all));
}

}  // namespace gobo::cli
