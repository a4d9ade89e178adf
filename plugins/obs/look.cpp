#include "look.hpp"

#include <utility>

namespace gobo::plugin {
namespace {

/// A look leaves OBS's own thread after this many frames in a row that each took over half of a frame's time.
constexpr int most_slow_frames = 10;

std::filesystem::file_time_type time_saved(const std::string& name) {
    std::error_code not_a_file;
    return std::filesystem::last_write_time(name, not_a_file);
}

}  // namespace

Look::Look(std::function<void()> refresh) : refresh_(std::move(refresh)) {}

Look::~Look() {
    {
        const std::scoped_lock lock(mutex_);
        is_closing_ = true;
    }
    wakeup_.notify_one();
    thread_.join();
}

void Look::update(Data settings) {
    const std::scoped_lock lock(mutex_);
    new_settings_ = std::move(settings);
    wakeup_.notify_one();
}

std::string Look::error() const {
    const std::scoped_lock lock(mutex_);
    return load_error_.empty() ? render_error_ : load_error_;
}

void Look::set_error(std::string& which, const std::string& message) {
    const std::scoped_lock lock(mutex_);
    if (which == message) return;
    which = message;
    error_has_changed_ = true;
    if (!message.empty()) blog(LOG_WARNING, "[gobo] %s", message.c_str());
}

void Look::load(obs_data_t* settings) {
    const std::string name = look_name(settings);
    const bool is_new = std::exchange(name_, name) != name;
    const bool was_saved = std::exchange(saved_at_, time_saved(name)) != saved_at_;
    std::string error;
    try {
        lacks_chain_ = true;
        const Chain chain = adjusted_chain(settings);
        lacks_chain_ = false;
        const std::scoped_lock lock(renderer_mutex_);
        check(gobo_renderer_load(renderer_.get(), chain.get()));
        check(gobo_renderer_set_mix(renderer_.get(), obs_data_get_double(settings, key::mix)));
        is_loaded_ = true;
        if (is_new) slow_frames_ = 0;
        check(gobo_renderer_set_tempo(renderer_.get(), obs_data_get_double(settings, key::bpm)));
    } catch (const std::exception& fault) {
        error = fault.what();
    }
    set_error(load_error_, error);
    if (is_new || was_saved) refresh_();
}

void Look::serve() {
    constexpr std::chrono::seconds period(1);
    Data settings;
    Clock::time_point next_check = Clock::now() + period;
    for (std::unique_lock lock(mutex_); !is_closing_; lock.lock()) {
        wakeup_.wait_until(lock, next_check, [&] { return is_closing_ || new_settings_ || submitted_; });
        Data changed = std::move(new_settings_);
        std::optional<Picture> picture = std::exchange(submitted_, std::nullopt);
        const bool checks = !changed && Clock::now() >= next_check;
        // The dialog is built anew to show an error, so that waits until its user has stopped typing.
        const bool refreshes = checks && std::exchange(error_has_changed_, false);
        lock.unlock();

        if (changed || checks) next_check = Clock::now() + period;
        if (changed) {
            settings = std::move(changed);
            load(settings.get());
        } else if (checks && settings && (lacks_chain_ || time_saved(name_) != saved_at_)) {
            load(settings.get());
        }
        if (refreshes) refresh_();
        if (!picture) continue;

        const gobo_image image =
            image_of(GOBO_FORMAT_RGBA, picture->width, picture->height, picture->pixels.data());
        std::unique_lock rendering(renderer_mutex_);
        const gobo_status status = gobo_renderer_render(renderer_.get(), &image, &image, picture->seconds);
        rendering.unlock();
        set_error(render_error_, status == GOBO_OK ? "" : gobo_last_error());
        const std::scoped_lock finished(mutex_);
        spare_ = std::exchange(result_, std::move(*picture));
        has_result_ = true;
    }
}

Look::Outcome Look::render_in_place(const gobo_image& frame, double seconds) {
    if (!is_loaded_) return Outcome::unsuited;
    const std::unique_lock lock(renderer_mutex_, std::try_to_lock);
    if (!lock) return Outcome::busy;
    const bool has_alpha = frame.format == GOBO_FORMAT_RGBA || frame.format == GOBO_FORMAT_BGRA;
    if (slow_frames_ >= most_slow_frames ||
        (!has_alpha && gobo_renderer_makes_alpha(renderer_.get(), &frame) != 0))
        return Outcome::unsuited;
    const Clock::time_point began = Clock::now();
    const gobo_status status = gobo_renderer_render(renderer_.get(), &frame, &frame, seconds);
    const bool was_slow = 2 * (Clock::now() - began) > std::chrono::nanoseconds(obs_get_frame_interval_ns());
    slow_frames_ = was_slow ? slow_frames_ + 1 : 0;
    set_error(render_error_, status == GOBO_OK ? "" : gobo_last_error());
    return status == GOBO_OK ? Outcome::done : Outcome::unsuited;
}

std::optional<Picture> Look::spare_picture() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(spare_, std::nullopt);
}

void Look::submit(Picture picture) {
    const std::scoped_lock lock(mutex_);
    submitted_ = std::move(picture);
    wakeup_.notify_one();
}

void Look::take_result(const std::function<void(const Picture&)>& use) {
    const std::scoped_lock lock(mutex_);
    if (std::exchange(has_result_, false)) use(result_);
}

void Look::add_audio(const std::vector<float>& samples, int channels, int sample_rate) {
    gobo_renderer_add_audio(renderer_.get(), samples.data(), samples.size() / channels, channels,
                            sample_rate);
}

}  // namespace gobo::plugin
