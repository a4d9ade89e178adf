#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "settings.hpp"

namespace gobo::plugin {

/// RGBA with no padding.
struct Picture {
    unsigned width = 0;
    unsigned height = 0;
    double seconds = 0;
    std::vector<std::uint8_t> pixels;
};

/// One filter's renderer, and the thread that loads it and renders pictures, so that OBS waits for neither.
/// Settings that cannot be met leave the last good look running. Any thread may call it.
class Look {
public:
    /// `refresh` is called on that thread when the look's controls or its error have changed.
    explicit Look(std::function<void()> refresh);
    ~Look();

    /// The settings are its own from now on.
    void update(Data settings);
    /// Empty if there is none.
    std::string error() const;
    bool is_loaded() const { return is_loaded_; }

    enum class Outcome {
        done,
        /// It is loading, so try the next frame.
        busy,
        /// The look is too slow for the caller's thread, needs alpha which the frame lacks, or has failed.
        unsuited
    };
    /// Renders on the calling thread.
    Outcome render_in_place(const gobo_image& frame, double seconds);

    /// Gives a picture to fill and submit, unless the last one is still being rendered.
    std::optional<Picture> spare_picture();
    void submit(Picture picture);
    /// Calls `use` if there is a new result.
    void take_result(const std::function<void(const Picture&)>& use);

    void add_audio(const std::vector<float>& samples, int channels, int sample_rate);

private:
    using Clock = std::chrono::steady_clock;

    void serve();
    void load(obs_data_t* settings);
    void set_error(std::string& which, const std::string& message);

    std::function<void()> refresh_;

    std::mutex renderer_mutex_;
    Renderer renderer_{gobo_renderer_create(nullptr)};
    int slow_frames_ = 0;
    std::atomic<bool> is_loaded_ = false;

    // Only the thread uses these.
    std::string name_;
    std::filesystem::file_time_type saved_at_;
    bool lacks_chain_ = false;

    mutable std::mutex mutex_;
    std::condition_variable wakeup_;
    Data new_settings_;
    std::optional<Picture> spare_{std::in_place};
    std::optional<Picture> submitted_;
    Picture result_;
    bool has_result_ = false;
    std::string load_error_;
    std::string render_error_;
    bool error_has_changed_ = false;
    bool is_closing_ = false;
    std::thread thread_{&Look::serve, this};
};

}  // namespace gobo::plugin
