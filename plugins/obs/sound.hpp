#pragma once

#include "look.hpp"

namespace gobo::plugin {

/// Gives a Look the sound of one of OBS's sources. A muted one is silent.
class Sound {
public:
    explicit Sound(Look& look) : look_(look) {}
    ~Sound() { stop(); }

    /// Empty for none.
    void follow(const std::string& name);
    /// A source may be made after the filter, so it is looked for until it is found.
    void connect();
    /// The name that the source has now, if it is the one that was followed as `name`.
    std::optional<std::string> new_name(const std::string& name) const;

private:
    using Source = Owner<obs_source_t, obs_source_release>;

    static void receive(void* self, obs_source_t* source, const audio_data* audio, bool is_muted);
    void stop();

    Look& look_;
    mutable std::mutex mutex_;
    std::string name_;
    Owner<obs_weak_source_t, obs_weak_source_release> source_;
    std::vector<float> samples_;
};

}  // namespace gobo::plugin
