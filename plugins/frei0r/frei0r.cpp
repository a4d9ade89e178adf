// The frei0r filter "gobo", for FFmpeg, MLT and the editors that are built on them.
extern "C" {
#include <frei0r.h>
}

#include <algorithm>
#include <array>
#include <cstdio>
#include <string>

#include "handles.hpp"
#include "host_clock.hpp"

namespace gobo::plugin {
namespace {

constexpr std::array<f0r_param_info_t, 2> parameters{{
    {"Look", F0R_PARAM_STRING, "The name of an effect or preset, or the path of a preset or an ISF shader"},
    {"Mix", F0R_PARAM_DOUBLE, "How much of the result covers the input"},
}};

struct Instance {
    /// frei0r has no way to report a fault, so it is printed, once, and the frames are black.
    void update(double time, const gobo_image& input, const gobo_image& output) noexcept {
        const auto [seconds, is_seek] = clock.read(time);
        // Hosts set every parameter again for each frame.
        if (std::exchange(look_has_changed, false) || is_seek) load();
        gobo_renderer_set_mix(renderer.get(), std::clamp(mix, 0.0, 1.0));
        if (gobo_renderer_render(renderer.get(), &input, &output, seconds) != GOBO_OK) report();
    }

    void load() noexcept {
        const Chain chain(gobo_chain_create());
        renderer.reset(gobo_renderer_create(nullptr));
        if (gobo_chain_append(chain.get(), look.c_str()) != GOBO_OK ||
            gobo_renderer_load(renderer.get(), chain.get()) != GOBO_OK)
            report();
    }

    void report() noexcept {
        if (!std::exchange(has_reported, true)) std::fprintf(stderr, "gobo: %s\n", gobo_last_error());
    }

    unsigned width;
    unsigned height;
    std::string look = "ascii";
    double mix = 1;
    bool look_has_changed = true;
    bool has_reported = false;
    HostClock clock{is_in_mlt()};
    Renderer renderer;
};

}  // namespace
}  // namespace gobo::plugin

using namespace gobo::plugin;

int f0r_init() {
    return 1;
}

void f0r_deinit() {}

void f0r_get_plugin_info(f0r_plugin_info_t* info) {
    *info = {.name = "Gobo",
             .author = "The Gobo project",
             .plugin_type = F0R_PLUGIN_TYPE_FILTER,
             .color_model = F0R_COLOR_MODEL_RGBA8888,
             .frei0r_version = FREI0R_MAJOR_VERSION,
             .major_version = GOBO_MAJOR,
             .minor_version = GOBO_MINOR,
             .num_params = parameters.size(),
             .explanation = "ASCII, dithering, Game Boy, VHS and other looks, and any ISF shader"};
}

void f0r_get_param_info(f0r_param_info_t* info, int param_index) {
    if (param_index == 0 || param_index == 1) *info = parameters.at(param_index);
}

f0r_instance_t f0r_construct(unsigned width, unsigned height) {
    return new (std::nothrow) Instance{width, height};
}

void f0r_destruct(f0r_instance_t instance) {
    std::default_delete<Instance>()(static_cast<Instance*>(instance));
}

void f0r_set_param_value(f0r_instance_t instance, f0r_param_t param, int param_index) {
    Instance& self = *static_cast<Instance*>(instance);
    if (param_index == 1) self.mix = *static_cast<f0r_param_double*>(param);
    if (param_index != 0) return;
    const char* look = *static_cast<f0r_param_string*>(param);
    if (look == nullptr || self.look == look) return;
    self.look = look;
    self.look_has_changed = true;
    self.has_reported = false;
}

void f0r_get_param_value(f0r_instance_t instance, f0r_param_t param, int param_index) {
    Instance& self = *static_cast<Instance*>(instance);
    if (param_index == 0) *static_cast<f0r_param_string*>(param) = self.look.data();
    if (param_index == 1) *static_cast<f0r_param_double*>(param) = self.mix;
}

void f0r_update(f0r_instance_t instance, double time, const uint32_t* inframe, uint32_t* outframe) {
    Instance& self = *static_cast<Instance*>(instance);
    self.update(time, image_of(GOBO_FORMAT_RGBA, self.width, self.height, const_cast<uint32_t*>(inframe)),
                image_of(GOBO_FORMAT_RGBA, self.width, self.height, outframe));
}
