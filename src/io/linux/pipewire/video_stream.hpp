#pragma once

#include "connection.hpp"
#include "fail.hpp"
#include "pods.hpp"
#include "raw_video.hpp"
#include "send_buffers.hpp"

namespace gobo::pipewire {

/// A stream in either direction, on a connection of its own. Every call needs that connection's lock.
class VideoStream {
public:
    using Properties = std::vector<std::pair<const char*, std::string>>;

    explicit VideoStream(const Descriptor& socket) : connection(socket) {}
    ~VideoStream() { connection.stop_loop(); }

    void connect(pw_direction direction, int flags, const Properties& properties, Pods& formats) {
        direction_ = direction;
        pw_properties* all = pw_properties_new(PW_KEY_MEDIA_TYPE, "Video", PW_KEY_APP_NAME, "Gobo", nullptr);
        for (const auto& [key, value] : properties) pw_properties_set(all, key, value.c_str());
        stream_.reset(pw_stream_new(connection.core(), "Gobo", all));
        if (!stream_) fail("PipeWire cannot make a stream");
        static const pw_stream_events events{
            .version = PW_VERSION_STREAM_EVENTS,
            .state_changed = [](void* self, pw_stream_state, pw_stream_state, const char*) { wake(self); },
            .param_changed =
                [](void* self, std::uint32_t id, const spa_pod* param) {
                    if (id == SPA_PARAM_Format) static_cast<VideoStream*>(self)->accept_format(param);
                },
            .add_buffer = [](void* self,
                             pw_buffer* buffer) { static_cast<VideoStream*>(self)->buffers_.add(buffer); },
            .remove_buffer =
                [](void* self, pw_buffer* buffer) {
                    static_cast<VideoStream*>(self)->buffers_.remove(buffer);
                },
            .process = wake};
        pw_stream_add_listener(get(), &listener_, &events, this);
        if (pw_stream_connect(get(), direction, PW_ID_ANY,
                              static_cast<pw_stream_flags>(flags | PW_STREAM_FLAG_MAP_BUFFERS),
                              formats.data(), formats.size()) < 0) {
            fail("PipeWire refuses a video stream; is it installed whole? Run: sudo apt install pipewire");
        }
    }

    pw_stream* get() const { return stream_.get(); }

    /// For an output: null if readers are busy with every one.
    pw_buffer* take_buffer() { return buffers_.take(get()); }

    /// Throws if the stream is of no more use. `name` is for that message.
    pw_stream_state state(const std::string& name) const {
        connection.check();
        const char* error = nullptr;
        const pw_stream_state state = pw_stream_get_state(get(), &error);
        if (state == PW_STREAM_STATE_ERROR)
            fail("{} has failed: {}", name, error != nullptr ? error : "no cause given");
        if (state == PW_STREAM_STATE_UNCONNECTED) fail("{} is gone", name);
        return state;
    }

    Connection connection;
    /// What has been agreed with the other end, while there is one.
    std::optional<RawFormat> format;
    Rate rate;

private:
    static void wake(void* self) { static_cast<VideoStream*>(self)->connection.wake(); }

    void accept_format(const spa_pod* agreed) {
        const std::vector<CameraMode> modes = modes_in(agreed);
        format.reset();
        if (modes.empty()) return;
        format = {.packing = modes[0].packing, .size = modes[0].size, .tags = tags_in(agreed, modes[0].size)};
        rate = modes[0].rate;
        Pods buffers;
        if (direction_ == PW_DIRECTION_OUTPUT) {
            buffers.add_buffers(size_of(*format), stride_of(*format));
        } else {
            buffers.add_buffers();
        }
        pw_stream_update_params(get(), buffers.data(), buffers.size());
        connection.wake();
    }

    pw_direction direction_ = PW_DIRECTION_INPUT;
    SendBuffers buffers_;
    spa_hook listener_{};
    Owner<pw_stream, pw_stream_destroy> stream_;
};

}  // namespace gobo::pipewire
