#pragma once

#include "hotkeys.hpp"
#include "readback.hpp"
#include "sound.hpp"

namespace gobo::plugin {

inline constexpr const char* filter_id = "gobo_filter";

/// One "Gobo" on one source. A source's frames in memory, as a camera gives, are rendered in place, in their
/// own format. Where that cannot be done, the source is read back from the GPU.
class Filter {
public:
    Filter(obs_data_t* settings, obs_source_t* context);
    ~Filter();

    void update(obs_data_t* settings);
    /// Sets the event with this key, once.
    void fire(const char* event);
    void save(obs_data_t* settings) const;
    void tick();
    void leave_source(obs_source_t* parent);
    /// Gives null for a frame that it has dropped.
    obs_source_frame* filter_frame(obs_source_frame* frame);
    void render();

    Data settings() const { return Data(obs_source_get_settings(context_)); }
    std::string error() const { return look_.error(); }

private:
    /// What the source's own texture holds. It is drawn only when it is known to have the look on it.
    enum class Texture : std::uint8_t {
        bare,
        /// It may have the look on it or not, so it is neither drawn nor read back.
        unknown,
        filtered,
        /// The same, and it is to be held before bare frames take its place.
        last_filtered
    };

    static void on_enable(void* self, calldata_t* call);
    void lose_track();
    bool may_render_in_place(const obs_source_frame& frame) const;
    bool is_on_media() const;
    double seconds() const;

    obs_source_t* context_;
    std::uint64_t began_ = obs_get_video_frame_time();
    Look look_;
    Sound sound_{look_};
    Readback readback_{context_};
    Hotkeys hotkeys_{context_};
    std::atomic<Texture> texture_ = Texture::bare;
    /// The times of the frames of OBS in which a frame was last rendered in place, and render() last called.
    std::atomic<std::uint64_t> filtered_at_ = 0;
    std::uint64_t rendered_at_ = 0;
    std::atomic<bool> is_on_source_ = false;
};

/// The dialog. `filter` may be null.
obs_properties_t* make_properties(Filter* filter);

}  // namespace gobo::plugin
