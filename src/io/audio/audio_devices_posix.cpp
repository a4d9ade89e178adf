#include <pulse/pulseaudio.h>

#include "audio_devices.hpp"
#include "fail.hpp"
#include "host_library.hpp"
#include "owner.hpp"

namespace gobo {
namespace {

/// A connection to the sound server. Its callbacks come within its calls.
class PulseConnection {
public:
    PulseConnection() {
        if (!load_host_library("libpulse.so.0", "pa_context_new")) fail("sound needs libpulse; install it");
        loop_.reset(pa_mainloop_new());
        if (loop_) context_.reset(pa_context_new(pa_mainloop_get_api(loop_.get()), "Gobo"));
        if (!context_) throw std::bad_alloc();
        pa_context_connect(context(), nullptr, PA_CONTEXT_NOAUTOSPAWN, nullptr);
        wait_until([&] { return pa_context_get_state(context()) == PA_CONTEXT_READY; });
    }
    ~PulseConnection() { pa_context_disconnect(context()); }

    pa_context* context() const { return context_.get(); }

    /// Waits for news, for a short time at most.
    void turn() {
        if (!PA_CONTEXT_IS_GOOD(pa_context_get_state(context())) ||
            pa_context_errno(context()) == PA_ERR_CONNECTIONREFUSED)
            fail("no sound server is running; start it with: systemctl --user start pipewire-pulse");
        pa_mainloop_prepare(loop_.get(), std::chrono::microseconds(poll_interval).count());
        pa_mainloop_poll(loop_.get());
        pa_mainloop_dispatch(loop_.get());
    }

    void wait_until(const std::function<bool()>& done) {
        const Clock::time_point deadline = Clock::now() + std::chrono::seconds(5);
        for (; !done(); turn()) {
            if (Clock::now() > deadline) fail("the sound server does not answer");
        }
    }

    /// If this throws, the connection must not be used again.
    void finish(pa_operation* begun) {
        const Owner<pa_operation, pa_operation_unref> operation(begun);
        wait_until([&] { return operation && pa_operation_get_state(begun) == PA_OPERATION_DONE; });
    }

    struct Defaults {
        std::string source;
        std::string sink;
    };

    Defaults defaults() {
        Defaults names;
        const auto hear = [](pa_context*, const pa_server_info* info, void* to) {
            if (info == nullptr) return;
            *static_cast<Defaults*>(to) = {
                info->default_source_name != nullptr ? info->default_source_name : "",
                info->default_sink_name != nullptr ? info->default_sink_name : ""};
        };
        finish(pa_context_get_server_info(context(), hear, &names));
        return names;
    }

    std::vector<Microphone> microphones() {
        std::vector<Microphone> found;
        const auto hear = [](pa_context*, const pa_source_info* info, int /*is_last*/, void* to) {
            if (info == nullptr || info->monitor_of_sink != PA_INVALID_INDEX) return;
            static_cast<decltype(found)*>(to)->push_back(
                {info->description != nullptr ? info->description : info->name, info->name});
        };
        finish(pa_context_get_source_info_list(context(), hear, &found));
        return found;
    }

    /// A source that goes and comes back has a new one.
    std::optional<std::uint32_t> index_of(const std::string& source) {
        std::optional<std::uint32_t> index;
        const auto hear = [](pa_context*, const pa_source_info* info, int /*is_last*/, void* to) {
            if (info != nullptr) *static_cast<decltype(index)*>(to) = info->index;
        };
        finish(pa_context_get_source_info_by_name(context(), source.c_str(), hear, &index));
        return index;
    }

private:
    Owner<pa_mainloop, pa_mainloop_free> loop_;
    Owner<pa_context, pa_context_unref> context_;
};

void read_blocks(pa_stream* stream, const std::function<void(std::span<const float>)>& take) {
    const void* data = nullptr;
    for (std::size_t bytes = 0; pa_stream_peek(stream, &data, &bytes) == 0 && bytes > 0;
         pa_stream_drop(stream)) {
        if (data != nullptr) take({static_cast<const float*>(data), bytes / sizeof(float)});
    }
}

}  // namespace

std::vector<Microphone> list_microphones() {
    PulseConnection server;
    std::vector<Microphone> microphones = server.microphones();
    const std::string usual = server.defaults().source;
    for (Microphone& microphone : microphones) microphone.is_default = microphone.id == usual;
    return microphones;
}

void capture_audio(const std::optional<std::string>& microphone, const StopFlag& stop,
                   const std::function<void(std::span<const float>)>& take) {
    PulseConnection server;
    const auto wanted = [&] { return microphone ? *microphone : server.defaults().sink + ".monitor"; };
    const std::string source = wanted();
    const char* absent = microphone ? "it is not there" : "there is no sound output to listen to";
    // PipeWire would take an unknown name for the default.
    const std::optional<std::uint32_t> index = server.index_of(source);
    if (!index) fail("{}", absent);

    const pa_sample_spec format{PA_SAMPLE_FLOAT32NE, capture_rate, capture_channels};
    const Owner<pa_stream, pa_stream_unref> stream(
        pa_stream_new(server.context(), "Sound", &format, nullptr));
    constexpr std::uint32_t unset = -1;
    constexpr std::uint32_t block_frames = 256;
    const pa_buffer_attr sizes{unset, unset, unset, unset, block_frames * capture_channels * sizeof(float)};
    // NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): they are flags.
    const auto flags = static_cast<pa_stream_flags_t>(PA_STREAM_ADJUST_LATENCY | PA_STREAM_DONT_MOVE);
    if (!stream || pa_stream_connect_record(stream.get(), source.c_str(), &sizes, flags) < 0)
        fail("{}", absent);
    const auto is_ready = [&] {
        const pa_stream_state_t state = pa_stream_get_state(stream.get());
        if (!PA_STREAM_IS_GOOD(state)) fail("{}", absent);
        return state == PA_STREAM_READY;
    };
    server.wait_until([&] { return is_ready() || stop; });
    take({});

    // There is no news of what happens before the subscription.
    bool has_changed = true;
    pa_context_set_subscribe_callback(
        server.context(),
        [](pa_context*, pa_subscription_event_type_t, std::uint32_t, void* flag) {
            *static_cast<bool*>(flag) = true;
        },
        &has_changed);
    const pa_subscription_mask_t news =
        microphone ? PA_SUBSCRIPTION_MASK_SOURCE : PA_SUBSCRIPTION_MASK_SERVER;
    server.finish(pa_context_subscribe(server.context(), news, nullptr, nullptr));
    for (; !stop && is_ready(); server.turn()) {
        read_blocks(stream.get(), take);
        if (!std::exchange(has_changed, false)) continue;
        if (wanted() != source) return;
        // WirePlumber 0.5 leaves the stream open, and linked to nothing, when its microphone goes.
        if (server.index_of(source) != index) fail("{}", absent);
    }
}

}  // namespace gobo
