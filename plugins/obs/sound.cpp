#include "sound.hpp"

namespace gobo::plugin {

void Sound::stop() {
    if (const Source source{obs_weak_source_get_source(source_.get())})
        obs_source_remove_audio_capture_callback(source.get(), receive, this);
    source_.reset();
}

void Sound::follow(const std::string& name) {
    const std::scoped_lock lock(mutex_);
    if (name == name_) return;
    stop();
    name_ = name;
}

void Sound::connect() {
    const std::scoped_lock lock(mutex_);
    if (name_.empty() || (source_ && !obs_weak_source_expired(source_.get()))) return;
    const Source source(obs_get_source_by_name(name_.c_str()));
    if (!source) return;
    source_.reset(obs_source_get_weak_source(source.get()));
    obs_source_add_audio_capture_callback(source.get(), receive, this);
}

std::optional<std::string> Sound::new_name(const std::string& name) const {
    const std::scoped_lock lock(mutex_);
    const Source source(obs_weak_source_get_source(source_.get()));
    if (!source || name != name_) return std::nullopt;
    return obs_source_get_name(source.get());
}

void Sound::receive(void* self, obs_source_t* /*source*/, const audio_data* audio, bool is_muted) {
    if (is_muted) return;
    Sound& sound = *static_cast<Sound*>(self);
    const std::size_t channels = audio_output_get_channels(obs_get_audio());
    sound.samples_.assign(audio->frames * channels, 0);
    for (std::size_t channel = 0; channel < channels; ++channel) {
        const auto* plane = reinterpret_cast<const float*>(audio->data[channel]);
        for (std::size_t i = 0; plane != nullptr && i < audio->frames; ++i)
            sound.samples_[i * channels + channel] = plane[i];
    }
    sound.look_.add_audio(sound.samples_, static_cast<int>(channels),
                          static_cast<int>(audio_output_get_sample_rate(obs_get_audio())));
}

}  // namespace gobo::plugin
