#include <windows.h>

#include "host_clock.hpp"

bool gobo::plugin::is_in_mlt() {
    return GetModuleHandleW(L"libmlt-7.dll") != nullptr || GetModuleHandleW(L"mlt-7.dll") != nullptr;
}
