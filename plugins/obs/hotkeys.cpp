#include "hotkeys.hpp"

#include <utility>

namespace gobo::plugin {
namespace {

std::string binding_key(int number) {
    return hotkey_key(number) + "/keys";
}

}  // namespace

void Hotkeys::attach() {
    const std::scoped_lock lock(mutex_);
    obs_source_t* parent = obs_filter_get_parent(filter_);
    if (parent == nullptr || std::exchange(is_attached_, true)) return;
    const Data settings(obs_source_get_settings(filter_));
    const std::string name = obs_source_get_name(filter_);
    for (int number = 1; Slot & slot : slots_) {
        slot = {filter_, number++};
        const std::string label = as_label(name) + ": switch to look " + std::to_string(slot.number);
        slot.id = obs_hotkey_register_source(parent, (name + "." + hotkey_key(slot.number)).c_str(),
                                             label.c_str(), on_key, &slot);
        obs_hotkey_load(
            slot.id, DataArray(obs_data_get_array(settings.get(), binding_key(slot.number).c_str())).get());
    }
}

void Hotkeys::detach() {
    const std::scoped_lock lock(mutex_);
    if (!std::exchange(is_attached_, false)) return;
    for (const Slot& slot : slots_) obs_hotkey_unregister(slot.id);
}

void Hotkeys::save(obs_data_t* settings) const {
    const std::scoped_lock lock(mutex_);
    if (!is_attached_) return;
    for (const Slot& slot : slots_)
        obs_data_set_array(settings, binding_key(slot.number).c_str(),
                           DataArray(obs_hotkey_save(slot.id)).get());
}

void Hotkeys::on_key(void* slot, obs_hotkey_id /*id*/, obs_hotkey_t* /*hotkey*/, bool is_pressed) {
    if (!is_pressed) return;
    const Slot& pressed = *static_cast<Slot*>(slot);
    const Data settings(obs_source_get_settings(pressed.filter));
    const Data change(obs_data_create());
    obs_data_set_string(change.get(), key::look,
                        obs_data_get_string(settings.get(), hotkey_key(pressed.number).c_str()));
    obs_source_update(pressed.filter, change.get());
}

}  // namespace gobo::plugin
