#include <new>

#include "commands.hpp"
#include "system.hpp"

int main(int argc, char** argv) {
    using namespace gobo::cli;
    try {
        std::visit([](const auto& command) { execute(command); }, parse_arguments(begin_process(argc, argv)));
        return 0;
    } catch (const gobo::UsageError& error) {
        print_message(error.what());
        return 2;
    } catch (const DamagedInput& error) {
        print_message(error.what());
        return 3;
    } catch (const std::bad_alloc&) {
        print_message("out of memory; try a smaller --size or fewer outputs");
    } catch (const std::exception& error) {
        print_message(error.what());
    }
    return 1;
}
