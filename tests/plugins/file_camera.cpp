// An OBS source that gives frames as a camera does, from a file of raw I420, at 30 a second and for ever.
#include <obs-module.h>

#include <chrono>
#include <fstream>
#include <thread>
#include <vector>

OBS_DECLARE_MODULE()

namespace {

void play(const std::stop_token& stop, obs_source_t* source, const std::string& path, unsigned width,
          unsigned height) {
    const std::size_t luma = width * height;
    std::vector<std::vector<std::uint8_t>> pictures;
    std::ifstream file(path, std::ios::binary);
    for (std::vector<std::uint8_t> picture(luma * 3 / 2);
         file.read(reinterpret_cast<char*>(picture.data()), std::ssize(picture));)
        pictures.push_back(picture);
    const auto began = std::chrono::steady_clock::now();
    for (std::size_t index = 0; !stop.stop_requested(); ++index) {
        const std::chrono::nanoseconds time(index * 1'000'000'000 / 30);
        std::this_thread::sleep_until(began + time);
        std::uint8_t* pixels = pictures.at(index % pictures.size()).data();
        obs_source_frame frame{.data = {pixels, pixels + luma, pixels + luma * 5 / 4},
                               .linesize = {width, width / 2, width / 2},
                               .width = width,
                               .height = height,
                               .timestamp = static_cast<std::uint64_t>(time.count()),
                               .format = VIDEO_FORMAT_I420};
        video_format_get_parameters(VIDEO_CS_709, VIDEO_RANGE_PARTIAL, std::data(frame.color_matrix),
                                    std::data(frame.color_range_min), std::data(frame.color_range_max));
        obs_source_output_video(source, &frame);
    }
}

struct Camera {
    obs_source_t* source;
    std::jthread thread;
};

void update(void* data, obs_data_t* settings) {
    Camera& camera = *static_cast<Camera*>(data);
    camera.thread = {};
    camera.thread = std::jthread(play, camera.source, std::string(obs_data_get_string(settings, "file")),
                                 obs_data_get_int(settings, "width"), obs_data_get_int(settings, "height"));
}

}  // namespace

bool obs_module_load() {
    obs_source_info info{.id = "file_camera", .output_flags = OBS_SOURCE_ASYNC_VIDEO};
    info.get_name = [](void*) { return "File camera"; };
    info.create = [](obs_data_t* settings, obs_source_t* source) -> void* {
        auto camera = std::make_unique<Camera>(source);
        obs_source_set_async_unbuffered(source, true);
        update(camera.get(), settings);
        return camera.release();
    };
    info.destroy = [](void* data) { std::default_delete<Camera>()(static_cast<Camera*>(data)); };
    info.update = update;
    obs_register_source(&info);
    return true;
}
