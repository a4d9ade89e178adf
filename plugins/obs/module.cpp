// What OBS loads: the registration of the filter, whose callbacks let no exception out.
#include <obs-module.h>

#include "filter.hpp"

OBS_DECLARE_MODULE()

namespace gobo::plugin {
namespace {

/// Gives null, or nothing, if the work throws.
template <class Work>
auto logging_errors(Work work) noexcept -> decltype(work()) try {
    return work();
} catch (const std::exception& error) {
    blog(LOG_ERROR, "[gobo] %s", error.what());
    return decltype(work())();
}

Filter& filter_at(void* data) {
    return *static_cast<Filter*>(data);
}

obs_source_info filter_info() {
    obs_source_info info{};
    info.id = filter_id;
    info.type = OBS_SOURCE_TYPE_FILTER;
    info.output_flags = OBS_SOURCE_VIDEO | OBS_SOURCE_SRGB;
    info.get_name = [](void*) { return "Gobo"; };
    info.get_defaults = [](obs_data_t* settings) { logging_errors([&] { set_defaults(settings); }); };
    info.get_properties = [](void* data) {
        return logging_errors([&] { return make_properties(static_cast<Filter*>(data)); });
    };
    info.create = [](obs_data_t* settings, obs_source_t* context) -> void* {
        return logging_errors([&] { return std::make_unique<Filter>(settings, context).release(); });
    };
    info.destroy = [](void* data) { std::default_delete<Filter>()(static_cast<Filter*>(data)); };
    info.update = [](void* data, obs_data_t* settings) {
        logging_errors([&] { filter_at(data).update(settings); });
    };
    info.save = [](void* data, obs_data_t* settings) {
        logging_errors([&] { filter_at(data).save(settings); });
    };
    info.filter_remove = [](void* data, obs_source_t* parent) {
        logging_errors([&] { filter_at(data).leave_source(parent); });
    };
    info.video_tick = [](void* data, float) { logging_errors([&] { filter_at(data).tick(); }); };
    info.filter_video = [](void* data, obs_source_frame* frame) {
        return logging_errors([&] { return filter_at(data).filter_frame(frame); });
    };
    info.video_render = [](void* data, gs_effect_t*) { logging_errors([&] { filter_at(data).render(); }); };
    return info;
}

}  // namespace
}  // namespace gobo::plugin

const char* obs_module_name() {
    return "Gobo";
}

const char* obs_module_description() {
    return "ASCII, dithering, Game Boy, VHS and other looks, and any ISF shader";
}

bool obs_module_load() {
    const obs_source_info info = gobo::plugin::filter_info();
    obs_register_source(&info);
    blog(LOG_INFO, "[gobo] version %s loaded", gobo_version());
    return true;
}
