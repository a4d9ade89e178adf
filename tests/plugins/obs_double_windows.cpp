// Stands in for obs.dll, which cannot be had under Wine, as far as loading a module goes.
#include <obs.h>

#include <cstdlib>

namespace {

obs_source_info& registered() {
    static obs_source_info info;
    return info;
}

}  // namespace

extern "C" {

void not_for_loading() {
    std::abort();
}

void blog(int /*log_level*/, const char* /*format*/, ...) {}  // NOLINT(modernize-avoid-variadic-functions)

void obs_register_source_s(const obs_source_info* info, size_t size) {
    if (size == sizeof *info) registered() = *info;
}

const obs_source_info* registered_source() {
    return &registered();
}
}
