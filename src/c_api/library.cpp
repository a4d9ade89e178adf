// The calls that need no chain or renderer.
#include <algorithm>

#include "gobo/halftone.hpp"
#include "guarded.hpp"
#include "preset.hpp"

using namespace gobo;
using namespace gobo::c_api;

namespace {

/// It has a fixed size, so that there is room to say that memory has run out.
std::array<char, 2048>& last_error() {
    thread_local std::array<char, 2048> message{};
    return message;
}

gobo_status note(gobo_status status, std::string_view message) {
    std::size_t length = std::min(message.size(), last_error().size() - 1);
    // A cut falls between characters.
    while (length > 0 && length < message.size() && (message[length] & 0xc0) == 0x80) --length;
    *std::copy_n(message.begin(), length, last_error().begin()) = '\0';
    return status;
}

}  // namespace

gobo_status c_api::note_exception() noexcept try { throw; } catch (const UsageError& error) {
    return note(GOBO_ERROR_USAGE, error.what());
} catch (const std::bad_alloc&) {
    return note(GOBO_ERROR_FAILED, "out of memory");
} catch (const std::exception& error) {
    return note(GOBO_ERROR_FAILED, error.what());
} catch (...) {
    return note(GOBO_ERROR_FAILED, "a library has failed and given no cause");
}

unsigned gobo_api_version() {
    return GOBO_API_VERSION;
}

const char* gobo_version() {
    return GOBO_VERSION;
}

const char* gobo_last_error() {
    return last_error().data();
}

const gobo_info* gobo_builtin_effect(size_t index) {
    return guarded_value([&] {
        static const std::vector<gobo_info> all = [] {
            std::vector<gobo_info> listed;
            for (const EffectType& type : builtin_effects())
                listed.push_back({type.name.c_str(), type.description.c_str()});
            return listed;
        }();
        return index < all.size() ? &all[index] : nullptr;
    });
}

const gobo_info* gobo_builtin_preset(size_t index) {
    return guarded_value([&] {
        static std::vector<std::string> descriptions(builtin_presets().size());
        static const std::vector<gobo_info> all = [] {
            std::vector<gobo_info> listed;
            for (const BuiltinPreset& preset : builtin_presets()) {
                const std::string& description = descriptions[listed.size()] = preset.description();
                listed.push_back({preset.name.c_str(), description.c_str()});
            }
            return listed;
        }();
        return index < all.size() ? &all[index] : nullptr;
    });
}

void gobo_scatter_options_default(gobo_scatter_options* options, unsigned version) {
    guarded([&] {
        const halftone::ScatterOptions usual;
        *given(options, "options") = {.version = version,
                                      .kernel = "floyd-steinberg",
                                      .noise = usual.noise,
                                      .jitter = usual.jitter,
                                      .min_distance = usual.min_distance,
                                      .seed = usual.seed};
    });
}

gobo_status gobo_scatter(const uint8_t* map, int width, int height, ptrdiff_t stride,
                         const gobo_scatter_options* options, gobo_point* points, int count) {
    return guarded([&] {
        halftone::ScatterOptions chosen{.count = count};
        if (options != nullptr) {
            chosen.kernel = halftone::Kernel::parse(given(versioned(options, "options").kernel, "kernel"));
            chosen.noise = options->noise;
            chosen.jitter = options->jitter;
            chosen.min_distance = options->min_distance;
            chosen.seed = options->seed;
        }
        given(points, "points");
        std::ranges::transform(
            halftone::scatter({given(map, "map"), width, height, stride != 0 ? stride : width}, chosen),
            points, [](halftone::Point point) { return gobo_point{point.x, point.y}; });
    });
}
