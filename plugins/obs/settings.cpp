#include "settings.hpp"

#include <array>
#include <string_view>

namespace gobo::plugin {
namespace {

std::string key_prefix(obs_data_t* settings) {
    const std::string name = look_name(settings);
    return name.substr(name.find_last_of("/\\") + 1) + "/";
}

std::string trimmed(std::string text) {
    text.erase(text.find_last_not_of(" \t") + 1);
    return text.erase(0, text.find_first_not_of(" \t"));
}

void release_item(obs_data_item_t* item) {
    obs_data_item_release(&item);
}

void set_from_control(gobo_chain* chain, std::size_t effect, gobo_parameter parameter, obs_data_t* settings) {
    const char* name = parameter.name;
    const std::string stored = parameter_key(settings, effect, name);
    if (parameter.type == GOBO_TYPE_POINT) {
        const auto side = [&](const std::string& axis, double usual) {
            return obs_data_has_user_value(settings, axis.c_str())
                       ? obs_data_get_double(settings, axis.c_str())
                       : usual;
        };
        const std::array point{side(stored + "/x", parameter.value[0]),
                               side(stored + "/y", parameter.value[1])};
        if (point != std::array{parameter.value[0], parameter.value[1]})
            check(gobo_chain_set_point(chain, effect, name, point[0], point[1]));
    }
    const Owner<obs_data_item_t, release_item> item(obs_data_item_byname(settings, stored.c_str()));
    if (!obs_data_item_has_user_value(item.get())) return;
    if (obs_data_item_gettype(item.get()) == OBS_DATA_STRING) {
        check(gobo_chain_set_text(chain, effect, name, obs_data_item_get_string(item.get())));
    } else if (obs_data_item_gettype(item.get()) == OBS_DATA_BOOLEAN) {
        check(gobo_chain_set_number(chain, effect, name, obs_data_item_get_bool(item.get()) ? 1 : 0));
    } else if (parameter.type == GOBO_TYPE_COLOR) {
        const long long abgr = obs_data_item_get_int(item.get());
        check(gobo_chain_set_color(chain, effect, name, abgr, abgr >> 8, abgr >> 16, abgr >> 24));
    } else {
        check(gobo_chain_set_number(chain, effect, name, obs_data_item_get_double(item.get())));
    }
}

/// NAME=VALUE is for the first effect that has that parameter, and EFFECT.NAME=VALUE for the first of that
/// name.
void assign(gobo_chain* chain, const std::string& line) {
    const std::size_t equals = line.find('=');
    if (equals == std::string::npos)
        throw std::runtime_error("'" + line + "' is not NAME=VALUE, such as mix=0.2..1:bass");
    const std::string name = trimmed(line.substr(0, equals));
    const std::string value = trimmed(line.substr(equals + 1));
    for (std::size_t effect = 0; const gobo_info* info = gobo_chain_effect(chain, effect); ++effect) {
        const std::string prefix = std::string(info->name) + ".";
        if (name.starts_with(prefix))
            return check(
                gobo_chain_set_text(chain, effect, name.substr(prefix.size()).c_str(), value.c_str()));
        for (std::size_t i = 0; const gobo_parameter* parameter = gobo_chain_parameter(chain, effect, i);
             ++i) {
            if (parameter->name == name)
                return check(gobo_chain_set_text(chain, effect, name.c_str(), value.c_str()));
        }
    }
    // Its error suggests the nearest name.
    check(gobo_chain_set_text(chain, 0, name.c_str(), value.c_str()));
}

}  // namespace

std::string as_label(std::string text) {
    for (const std::string_view opening : {"<", "&lt;"}) {
        for (std::size_t at = 0; (at = text.find(opening, at)) != std::string::npos;)
            text.replace(at, opening.size(), "‹");
    }
    return text;
}

void set_defaults(obs_data_t* settings) {
    obs_data_set_default_string(settings, key::look, "ascii");
    obs_data_set_default_string(settings, key::apply_to, "everything");
    obs_data_set_default_double(settings, key::mix, 1);
    obs_data_set_default_double(settings, key::bpm, 120);
    for (int number = 1; number <= hotkey_count; ++number)
        obs_data_set_default_string(settings, hotkey_key(number).c_str(),
                                    gobo_builtin_preset(number - 1)->name);
}

Data copy_of(obs_data_t* settings) {
    Data copy(obs_data_create());
    set_defaults(copy.get());
    obs_data_apply(copy.get(), settings);
    return copy;
}

std::string look_name(obs_data_t* settings) {
    const std::string look = obs_data_get_string(settings, key::look);
    return look == from_file ? obs_data_get_string(settings, key::file) : look;
}

std::string parameter_key(obs_data_t* settings, std::size_t effect, const char* parameter) {
    return key_prefix(settings) + std::to_string(effect) + "/" + parameter;
}

std::string assignments_key(obs_data_t* settings) {
    return key_prefix(settings) + "modulators";
}

std::string hotkey_key(int number) {
    return "hotkey_" + std::to_string(number);
}

Chain adjusted_chain(obs_data_t* settings) {
    const std::string name = look_name(settings);
    if (name.empty()) throw std::runtime_error("choose a preset file or a shader");
    Chain chain(gobo_chain_create());
    check(gobo_chain_append(chain.get(), name.c_str()));
    const std::string mask = obs_data_get_string(settings, key::apply_to);
    if (mask != "everything" && mask != "person" && mask != "background")
        throw std::runtime_error("apply_to cannot be '" + mask +
                                 "'; choose from everything, person and background");
    for (std::size_t effect = 0; gobo_chain_effect(chain.get(), effect) != nullptr; ++effect) {
        for (std::size_t i = 0;
             const gobo_parameter* parameter = gobo_chain_parameter(chain.get(), effect, i); ++i)
            set_from_control(chain.get(), effect, *parameter, settings);
        if (mask != "everything") check(gobo_chain_set_text(chain.get(), effect, "layer.mask", mask.c_str()));
    }
    const DataArray lines(obs_data_get_array(settings, assignments_key(settings).c_str()));
    for (std::size_t i = 0; i < obs_data_array_count(lines.get()); ++i)
        assign(chain.get(), obs_data_get_string(Data(obs_data_array_item(lines.get(), i)).get(), "value"));
    return chain;
}

}  // namespace gobo::plugin
