// The filter's dialog, made from the look's parameters.
#include <algorithm>
#include <cmath>

#include "filter.hpp"

namespace gobo::plugin {
namespace {

/// "fill_color" becomes "Fill color".
std::string as_title(std::string name) {
    std::ranges::replace(name, '_', ' ');
    if (name[0] >= 'a' && name[0] <= 'z') name[0] -= 'a' - 'A';
    return as_label(name);
}

obs_property_t* add_list(obs_properties_t* page, const char* name, const char* label,
                         obs_combo_type type = OBS_COMBO_TYPE_LIST) {
    return obs_properties_add_list(page, name, label, type, OBS_COMBO_FORMAT_STRING);
}

void add_look_list(obs_properties_t* page, const char* name, const char* label) {
    obs_property_t* list = add_list(page, name, label);
    for (const auto builtin : {gobo_builtin_effect, gobo_builtin_preset}) {
        const std::size_t heading = obs_property_list_add_string(
            list, builtin == gobo_builtin_effect ? "— Effects —" : "— Presets —", "");
        obs_property_list_item_disable(list, heading, true);
        for (std::size_t i = 0; const gobo_info* info = builtin(i); ++i)
            obs_property_list_add_string(list, info->name, info->name);
    }
    obs_property_list_add_string(list, "A preset file or an ISF shader", from_file);
}

obs_property_t* add_number(obs_properties_t* page, const char* name, const char* label,
                           const gobo_parameter& about) {
    // A slider is of no use over a range that a shader has left open.
    const double range = about.max - about.min;
    const bool slides = range <= 10'000;
    const std::string unit = *about.unit != '\0' ? " " + as_label(about.unit) : "";
    obs_property_t* control = nullptr;
    if (about.type == GOBO_TYPE_INT) {
        control = (slides ? obs_properties_add_int_slider : obs_properties_add_int)(
            page, name, label, static_cast<int>(about.min), static_cast<int>(about.max), 1);
        obs_property_int_set_suffix(control, unit.c_str());
    } else {
        const double step =
            slides && range > 0 ? std::pow(10, std::floor(std::log10(range / 100) + 1e-9)) : 0.01;
        control = (slides ? obs_properties_add_float_slider : obs_properties_add_float)(
            page, name, label, about.min, about.max, step);
        obs_property_float_set_suffix(control, unit.c_str());
    }
    return control;
}

bool on_event(obs_properties_t* /*page*/, obs_property_t* button, void* filter) {
    static_cast<Filter*>(filter)->fire(obs_property_name(button));
    return false;
}

/// Adds the control, and gives it the look's own value as its default.
obs_property_t* add_control(obs_properties_t* page, Filter& filter, const std::string& stored,
                            const gobo_parameter& about) {
    const Data settings = filter.settings();
    const char* name = stored.c_str();
    const std::string title = as_title(about.label) + (about.is_modulated != 0 ? " (modulated)" : "");
    const char* label = title.c_str();
    switch (about.type) {
        case GOBO_TYPE_EVENT: return obs_properties_add_button2(page, name, label, on_event, &filter);
        case GOBO_TYPE_BOOL:
            obs_data_set_default_bool(settings.get(), name, about.value[0] != 0);
            return obs_properties_add_bool(page, name, label);
        case GOBO_TYPE_INT:
        case GOBO_TYPE_FLOAT:
            obs_data_set_default_double(settings.get(), name, about.value[0]);
            return add_number(page, name, label, about);
        case GOBO_TYPE_COLOR: {
            long long abgr = 0;
            for (int i = 0; i < 4; ++i) abgr |= std::llround(about.value[i]) << (8 * i);
            obs_data_set_default_int(settings.get(), name, abgr);
            return obs_properties_add_color_alpha(page, name, label);
        }
        case GOBO_TYPE_POINT: {
            const auto side = [&](const char* axis, double usual) {
                const std::string part = stored + "/" + axis;
                obs_data_set_default_double(settings.get(), part.c_str(), usual);
                return obs_properties_add_float_slider(page, part.c_str(), (title + " " + axis).c_str(), 0, 1,
                                                       0.01);
            };
            side("x", about.value[0]);
            return side("y", about.value[1]);
        }
        default: break;
    }
    obs_data_set_default_string(settings.get(), name, about.text);
    if (about.choices[0] == nullptr) {
        return about.type == GOBO_TYPE_FILE
                   ? obs_properties_add_path(page, name, label, OBS_PATH_FILE, nullptr, nullptr)
                   : obs_properties_add_text(page, name, label, OBS_TEXT_DEFAULT);
    }
    obs_property_t* list = add_list(
        page, name, label, about.type == GOBO_TYPE_CHOICE ? OBS_COMBO_TYPE_LIST : OBS_COMBO_TYPE_EDITABLE);
    for (const char* const* choice = about.choices; *choice != nullptr; ++choice)
        obs_property_list_add_string(list, *choice, *choice);
    return list;
}

obs_properties_t* add_group(obs_properties_t* page, const std::string& name, const std::string& label) {
    obs_properties_t* group = obs_properties_create();
    obs_properties_add_group(page, name.c_str(), label.c_str(), OBS_GROUP_NORMAL, group);
    return group;
}

void add_effects(obs_properties_t* page, Filter& filter, gobo_chain* chain) {
    for (std::size_t effect = 0; const gobo_info* info = gobo_chain_effect(chain, effect); ++effect) {
        obs_properties_t* group = nullptr;
        const std::string title = as_label(info->name);
        for (std::size_t i = 0; const gobo_parameter* about = gobo_chain_parameter(chain, effect, i); ++i) {
            if (about->is_of_layer != 0) break;
            if (group == nullptr) group = add_group(page, "effect_" + std::to_string(effect), title);
            obs_property_t* control = add_control(
                group, filter, parameter_key(filter.settings().get(), effect, about->name), *about);
            if (*about->help != '\0')
                obs_property_set_long_description(control, as_label(about->help).c_str());
        }
    }
}

void add_modulation(obs_properties_t* page, obs_data_t* settings) {
    obs_properties_t* group = add_group(page, "modulation", "Modulators");
    obs_property_t* sources = add_list(group, key::audio_source, "Audio source");
    obs_property_list_add_string(sources, "None", "");
    const auto add_source = [](void* list, obs_source_t* source) {
        const char* name = obs_source_get_name(source);
        if ((obs_source_get_output_flags(source) & OBS_SOURCE_AUDIO) != 0)
            obs_property_list_add_string(static_cast<obs_property_t*>(list), name, name);
        return true;
    };
    obs_enum_sources(add_source, sources);
    obs_property_float_set_suffix(obs_properties_add_float_slider(group, key::bpm, "Tempo", 20, 400, 1),
                                  " BPM");
    obs_property_set_long_description(
        obs_properties_add_editable_list(group, assignments_key(settings).c_str(), "Parameters",
                                         OBS_EDITABLE_LIST_TYPE_STRINGS, nullptr, nullptr),
        "One NAME=VALUE in each entry, such as cell=8..24:bass, or glow.mix=0..1:sine:4beats for one effect");
}

}  // namespace

obs_properties_t* make_properties(Filter* filter) {
    Owner<obs_properties_t, obs_properties_destroy> page(obs_properties_create());
    const Data settings = filter != nullptr ? filter->settings() : Data(obs_get_source_defaults(filter_id));
    add_look_list(page.get(), key::look, "Look");
    obs_property_set_visible(
        obs_properties_add_path(page.get(), key::file, "File", OBS_PATH_FILE,
                                "Presets and shaders (*.toml *.fs *.frag *.glsl);;All files (*)", nullptr),
        obs_data_get_string(settings.get(), key::look) == std::string_view(from_file));
    if (const std::string error = filter != nullptr ? filter->error() : ""; !error.empty()) {
        obs_property_t* note =
            obs_properties_add_text(page.get(), "error", as_label(error).c_str(), OBS_TEXT_INFO);
        obs_property_text_set_info_type(note, OBS_TEXT_INFO_ERROR);
    }
    obs_property_t* masks = add_list(page.get(), key::apply_to, "Apply to");
    obs_property_list_add_string(masks, "Everything", "everything");
    obs_property_list_add_string(masks, "Me", "person");
    obs_property_list_add_string(masks, "Background", "background");
    obs_properties_add_float_slider(page.get(), key::mix, "Mix", 0, 1, 0.01);

    // A look that cannot be read has no controls, and the error above says why.
    const Chain chain(gobo_chain_create());
    if (filter != nullptr && gobo_chain_append(chain.get(), look_name(settings.get()).c_str()) == GOBO_OK)
        add_effects(page.get(), *filter, chain.get());
    add_modulation(page.get(), settings.get());
    obs_properties_t* hotkeys =
        add_group(page.get(), "hotkeys", "Looks for hotkeys (bind them in Settings, Hotkeys)");
    for (int number = 1; number <= hotkey_count; ++number)
        add_look_list(hotkeys, hotkey_key(number).c_str(), ("Look " + std::to_string(number)).c_str());
    return page.release();
}

}  // namespace gobo::plugin
