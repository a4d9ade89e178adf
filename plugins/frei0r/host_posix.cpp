#include <dlfcn.h>

#include "host_clock.hpp"

bool gobo::plugin::is_in_mlt() {
    return dlsym(RTLD_DEFAULT, "mlt_factory_init") != nullptr;
}
