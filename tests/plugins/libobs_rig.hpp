#pragma once

#include <gmock/gmock.h>
#include <graphics/vec4.h>
#include <obs-nix-platform.h>
#include <obs.h>
#include <util/platform.h>

#include <cstring>
#include <mutex>
#include <thread>

#include "eventually.hpp"
#include "files.hpp"
#include "frames.hpp"
#include "handles.hpp"

// Xlib's header has macros with the names of GoogleTest's types.
extern "C" void* XOpenDisplay(const char* name);  // NOLINT(readability-identifier-naming)

namespace gobo::test {

using Source = plugin::Owner<obs_source_t, obs_source_release>;
using Data = plugin::Owner<obs_data_t, obs_data_release>;

/// The real libobs with the plug-in, and sources of the test's own. It records each frame that OBS renders of
/// the source that it watches.
class Libobs : public testing::Test {
protected:
    static constexpr int width = 160;
    static constexpr int height = 96;
    using Pixels = std::vector<Rgba>;

    static void SetUpTestSuite() {
        base_set_log_handler([](int, const char*, va_list, void*) {}, nullptr);
        obs_set_nix_platform(OBS_NIX_PLATFORM_X11_EGL);
        obs_set_nix_platform_display(XOpenDisplay(nullptr));
        ASSERT_TRUE(obs_startup("en-US", nullptr, nullptr));
        obs_video_info video{"libobs-opengl",   30, 1,   width, height, width, height,
                             VIDEO_FORMAT_I444, 0,  true};
        ASSERT_EQ(obs_reset_video(&video), OBS_VIDEO_SUCCESS);
        const obs_audio_info audio{48'000, SPEAKERS_STEREO};
        ASSERT_TRUE(obs_reset_audio(&audio));
        obs_module_t* module = nullptr;
        ASSERT_EQ(obs_open_module(&module, GOBO_OBS_PLUGIN, ""), MODULE_SUCCESS);
        ASSERT_TRUE(obs_init_module(module));

        add_kind({.id = "camera", .output_flags = OBS_SOURCE_ASYNC_VIDEO});
        add_kind({.id = "media",
                  .output_flags = OBS_SOURCE_ASYNC_VIDEO | OBS_SOURCE_CONTROLLABLE_MEDIA,
                  .media_get_state = [](void*) { return OBS_MEDIA_STATE_PAUSED; }});
        add_kind({.id = "microphone", .output_flags = OBS_SOURCE_AUDIO});
        add_kind({.id = "swap_red_and_blue",
                  .type = OBS_SOURCE_TYPE_FILTER,
                  .output_flags = OBS_SOURCE_VIDEO,
                  .video_render = swap_red_and_blue});
    }

    static void TearDownTestSuite() { obs_shutdown(); }

    void SetUp() override { obs_add_main_render_callback(record, this); }

    void TearDown() override {
        obs_remove_main_render_callback(record, this);
        feeder_ = {};
    }

    static Source make(const char* kind, const std::string& json = "{}", const char* name = "") {
        return Source(
            obs_source_create(kind, name, Data(obs_data_create_from_json(json.c_str())).get(), nullptr));
    }

    static Source add_filter(const Source& parent, const std::string& json,
                             const char* kind = "gobo_filter") {
        Source filter = make(kind, json);
        obs_source_filter_add(parent.get(), filter.get());
        return filter;
    }

    static void update(const Source& filter, const std::string& json) {
        obs_source_update(filter.get(), Data(obs_data_create_from_json(json.c_str())).get());
    }

    /// Gives the source this frame again and again. Its pixels must outlive that.
    void feed(const Source& source, obs_source_frame frame) {
        feeder_ = {};
        obs_source_set_async_unbuffered(source.get(), true);
        feeder_ = std::jthread(
            [frame, held = Source(obs_source_get_ref(source.get()))](const std::stop_token& stop) mutable {
                for (; !stop.stop_requested(); os_sleep_ms(50)) {
                    frame.timestamp = os_gettime_ns();
                    obs_source_output_video(held.get(), &frame);
                }
            });
    }

    void stop_feeding() { feeder_ = {}; }

    void watch(const Source& source) {
        const std::scoped_lock lock(mutex_);
        watched_.reset(obs_source_get_ref(source.get()));
        frames_.clear();
    }

    /// The frames since the last call, once there are this many.
    std::vector<Pixels> next_frames(std::size_t count) {
        EXPECT_TRUE(eventually([&] {
            const std::scoped_lock lock(mutex_);
            return frames_.size() >= count;
        }));
        const std::scoped_lock lock(mutex_);
        return std::exchange(frames_, {});
    }

private:
    static void add_kind(obs_source_info info) {
        info.get_name = [](void*) { return "Test"; };
        info.create = [](obs_data_t*, obs_source_t* source) -> void* { return source; };
        info.destroy = [](void*) {};
        obs_register_source(&info);
    }

    static void swap_red_and_blue(void* filter, gs_effect_t* /*effect*/) {
        static gs_effect_t* const swap = gs_effect_create(R"(
            uniform float4x4 ViewProj;
            uniform texture2d image;
            sampler_state nearest { Filter = Point; };
            struct Vertex { float4 pos : POSITION; float2 uv : TEXCOORD0; };
            Vertex place(Vertex given) {
                Vertex placed;
                placed.pos = mul(float4(given.pos.xyz, 1.0), ViewProj);
                placed.uv = given.uv;
                return placed;
            }
            float4 paint(Vertex given) : TARGET { return image.Sample(nearest, given.uv).bgra; }
            technique Draw { pass { vertex_shader = place(given); pixel_shader = paint(given); } })",
                                                          "swap", nullptr);
        auto* const source = static_cast<obs_source_t*>(filter);
        if (obs_source_process_filter_begin(source, GS_RGBA, OBS_NO_DIRECT_RENDERING))
            obs_source_process_filter_end(source, swap, 0, 0);
    }

    static void record(void* data, std::uint32_t /*cx*/, std::uint32_t /*cy*/) {
        Libobs& self = *static_cast<Libobs*>(data);
        const std::scoped_lock lock(self.mutex_);
        if (!self.watched_) return;
        const plugin::Owner<gs_texrender_t, gs_texrender_destroy> target(
            gs_texrender_create(GS_RGBA, GS_ZS_NONE));
        const plugin::Owner<gs_stagesurf_t, gs_stagesurface_destroy> staging(
            gs_stagesurface_create(width, height, GS_RGBA));
        gs_texrender_begin(target.get(), width, height);
        const vec4 clear{};
        gs_clear(GS_CLEAR_COLOR, &clear, 0, 0);
        gs_ortho(0, width, 0, height, -100, 100);
        gs_blend_state_push();
        gs_blend_function(GS_BLEND_ONE, GS_BLEND_ZERO);
        obs_source_video_render(self.watched_.get());
        gs_blend_state_pop();
        gs_texrender_end(target.get());
        gs_stage_texture(staging.get(), gs_texrender_get_texture(target.get()));
        std::uint8_t* pixels = nullptr;
        std::uint32_t stride = 0;
        gs_stagesurface_map(staging.get(), &pixels, &stride);
        std::copy_n(reinterpret_cast<const Rgba*>(pixels), width * height,
                    self.frames_.emplace_back(width * height).data());
        gs_stagesurface_unmap(staging.get());
    }

    std::mutex mutex_;
    Source watched_;
    std::vector<Pixels> frames_;
    std::jthread feeder_;
};

}  // namespace gobo::test
