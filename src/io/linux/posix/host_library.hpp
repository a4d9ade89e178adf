#pragma once

#include <dlfcn.h>

namespace gobo {

/// Must come before the first call into a library that the portable build takes from the host. That build
/// does not name them to the loader, so that it starts without them, and binds each function at its first
/// call. So no address of a function or variable of theirs may be taken. Other builds have them already.
/// False if the library is missing, or too old to have the function.
inline bool load_host_library(const char* file, const char* function) {
    void* library = dlopen(file, RTLD_LAZY | RTLD_GLOBAL);
    return library != nullptr && dlsym(library, function) != nullptr;
}

}  // namespace gobo
