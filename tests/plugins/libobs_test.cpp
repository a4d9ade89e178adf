#include <fmt/format.h>

#include <cmath>

#include "libobs_rig.hpp"

namespace gobo::test {
namespace {

using testing::HasSubstr;

constexpr Rgba red{200, 30, 30};
constexpr Rgba inverted{55, 225, 225};
constexpr Rgba black{0, 0, 0};

class ObsFilter : public Libobs {
protected:
    struct Shot {
        std::vector<std::uint8_t> bytes = std::vector<std::uint8_t>(4 * width * height);
        obs_source_frame frame{.width = width, .height = height};
    };

    /// The picture in one of OBS's formats, through a look unless that is empty.
    static std::unique_ptr<Shot> shot_of(Pixels picture, video_format theirs, gobo_format ours,
                                         const std::string& look = "",
                                         video_colorspace space = VIDEO_CS_709) {
        auto shot = std::make_unique<Shot>();
        const gobo_image rgba = plugin::image_of(GOBO_FORMAT_RGBA, width, height, picture.data());
        gobo_image image = plugin::image_of(ours, width, height, shot->bytes.data());
        image.matrix = space == VIDEO_CS_601 ? GOBO_MATRIX_BT601 : GOBO_MATRIX_BT709;
        const plugin::Chain chain(gobo_chain_create());
        const plugin::Renderer renderer(gobo_renderer_create(nullptr));
        plugin::check(gobo_renderer_load(renderer.get(), chain.get()));
        plugin::check(gobo_renderer_render(renderer.get(), &rgba, &image, 0));
        if (!look.empty()) {
            plugin::check(gobo_chain_append(chain.get(), look.c_str()));
            plugin::check(gobo_renderer_load(renderer.get(), chain.get()));
            plugin::check(gobo_renderer_render(renderer.get(), &image, &image, 0));
        }
        obs_source_frame& frame = shot->frame;
        frame.format = theirs;
        frame.full_range = !format_is_yuv(theirs);
        video_format_get_parameters(space, VIDEO_RANGE_PARTIAL, std::data(frame.color_matrix),
                                    std::data(frame.color_range_min), std::data(frame.color_range_max));
        const unsigned chroma = ours == GOBO_FORMAT_I420 || ours == GOBO_FORMAT_I422 ? width / 2 : width;
        frame.linesize[0] = width * (frame.full_range ? 4 : ours >= GOBO_FORMAT_YUYV ? 2 : 1);
        frame.linesize[1] = frame.linesize[2] = chroma;
        frame.data[0] = shot->bytes.data();
        frame.data[1] = frame.data[0] + width * height;
        frame.data[2] = frame.data[1] + chroma * (ours == GOBO_FORMAT_I420 ? height / 2 : height);
        return shot;
    }

    static Pixels rings() {
        Pixels picture;
        for (int i = 0; i < width * height; ++i) {
            const auto ring = static_cast<int>(std::hypot(i % width - 50, i / width - 30));
            picture.push_back(
                {std::uint8_t(ring % 40 * 6), std::uint8_t(i % width), std::uint8_t(ring / 20 % 2 * 200)});
        }
        return picture;
    }

    static int distance(const Pixels& a, const Pixels& b) {
        int most = 0;
        for (std::size_t i = 0; i < a.size(); ++i) most = std::max(most, color_distance(a[i], b[i]));
        return most;
    }

    bool comes_to_show(const Pixels& expected) {
        return eventually([&] { return distance(next_frames(1).back(), expected) <= 3; });
    }

    /// The flat colours that the source shows, in turn, until it has shown this one for a while.
    std::vector<Rgba> colors_until(Rgba last) {
        std::vector<Rgba> seen;
        int run = 0;
        EXPECT_TRUE(eventually([&] {
            for (const Pixels& frame : next_frames(1)) {
                Rgba color = frame[width * height / 2 + width / 2];
                for (const Rgba known : {red, inverted, black, last}) {
                    if (color_distance(color, known) <= 3) color = known;
                }
                if (seen.empty() || seen.back() != color) seen.push_back(color);
                run = color == last ? run + 1 : 0;
            }
            return run >= 8;
        }));
        return seen;
    }

    /// A source that is red, and is watched.
    Source red_source(const char* kind = "camera") {
        Source source = make(kind);
        feed(source, red_shot->frame);
        watch(source);
        colors_until(red);
        return source;
    }

    std::string shader(const std::string& color, const std::string& inputs = "") {
        write_file(folder / "a.fs",
                   fmt::format(R"(/*{{"INPUTS": [{{"NAME": "inputImage", "TYPE": "image"}}{}]}}*/
            void main() {{ vec4 c = IMG_THIS_PIXEL(inputImage); gl_FragColor = {}; }})",
                               inputs, color));
        return fmt::format(R"("look": "file", "file": "{}")", folder / "a.fs");
    }

    using Properties = plugin::Owner<obs_properties_t, obs_properties_destroy>;

    static std::string error_of(const Source& filter) {
        const Properties page(obs_source_properties(filter.get()));
        obs_property_t* note = obs_properties_get(page.get(), "error");
        return note != nullptr ? obs_property_description(note) : "";
    }

    TempDir folder;
    std::unique_ptr<Shot> red_shot =
        shot_of(Pixels(width * height, red), VIDEO_FORMAT_NV12, GOBO_FORMAT_NV12);
};

TEST_F(ObsFilter, ACamerasFramesAreRenderedInTheirOwnFormat) {
    for (const auto& [theirs, ours] : {std::pair{VIDEO_FORMAT_I420, GOBO_FORMAT_I420},
                                       {VIDEO_FORMAT_I422, GOBO_FORMAT_I422},
                                       {VIDEO_FORMAT_I444, GOBO_FORMAT_I444},
                                       {VIDEO_FORMAT_NV12, GOBO_FORMAT_NV12},
                                       {VIDEO_FORMAT_YUY2, GOBO_FORMAT_YUYV},
                                       {VIDEO_FORMAT_UYVY, GOBO_FORMAT_UYVY},
                                       {VIDEO_FORMAT_BGRA, GOBO_FORMAT_BGRA}}) {
        const video_colorspace space = ours % 2 == 0 ? VIDEO_CS_601 : VIDEO_CS_709;
        const auto bare = shot_of(rings(), theirs, ours, "", space);
        const auto wanted = shot_of(rings(), theirs, ours, "ascii", space);
        const Source camera = make("camera");
        feed(camera, wanted->frame);
        watch(camera);
        Pixels expected;
        EXPECT_TRUE(eventually([&] { return (expected = next_frames(1).back())[0].a == 255; }));
        feed(camera, bare->frame);
        EXPECT_TRUE(eventually([&] { return distance(next_frames(1).back(), expected) > 100; }));
        // Without these, it would hold the glyphs that it chose from the first frame, which is read back.
        const Source filter = add_filter(camera, R"({"look": "invert"})");
        next_frames(6);
        update(filter, R"({"look": "ascii"})");
        EXPECT_TRUE(comes_to_show(expected)) << get_video_format_name(theirs);
        stop_feeding();
    }
}

TEST_F(ObsFilter, ACameraThatIsUpsideDownInMemoryGetsUprightGlyphs) {
    Pixels turned;
    const Pixels upright = rings();
    for (int y = height - 1; y >= 0; --y)
        turned.insert(turned.end(), &upright[y * width], &upright[y * width] + width);
    const auto bare = shot_of(turned, VIDEO_FORMAT_RGBA, GOBO_FORMAT_RGBA);
    bare->frame.flip = true;
    const auto wanted = shot_of(upright, VIDEO_FORMAT_RGBA, GOBO_FORMAT_RGBA, "ascii");
    const auto* expected = reinterpret_cast<const Rgba*>(wanted->bytes.data());
    const Source camera = make("camera");
    const Source filter = add_filter(camera, "{}");
    feed(camera, bare->frame);
    watch(camera);
    EXPECT_TRUE(comes_to_show({expected, expected + width * height}));
    stop_feeding();
}

TEST_F(ObsFilter, ASceneIsReadBackWithItsAlpha) {
    const auto glass =
        shot_of(Pixels(width * height, {200, 30, 30, 128}), VIDEO_FORMAT_RGBA, GOBO_FORMAT_RGBA);
    glass->frame.flags = OBS_SOURCE_FRAME_LINEAR_ALPHA;
    const Source camera = make("camera");
    feed(camera, glass->frame);
    const Source scene = make("scene");
    obs_scene_add(obs_scene_from_source(scene.get()), camera.get());
    const Source filter = add_filter(scene, "{" + shader("c.bgra") + "}");
    watch(scene);
    colors_until({30, 30, 200, 128});
    stop_feeding();
}

TEST_F(ObsFilter, ABrokenOrMissingFileShowsBlackOrTheLastGoodLookAndSaysWhy) {
    const Source camera = red_source();
    const Source filter = add_filter(camera, "{" + shader("nonsense") + "}");
    watch(camera);
    EXPECT_THAT(colors_until(black), testing::ElementsAre(black));
    EXPECT_TRUE(eventually([&] { return error_of(filter).find("a.fs:2") != std::string::npos; }));

    shader("vec4(1.0 - c.rgb, 1)");
    EXPECT_THAT(colors_until(inverted), testing::ElementsAre(black, inverted));
    EXPECT_EQ(error_of(filter), "");

    std::filesystem::remove(folder / "a.fs");
    EXPECT_TRUE(eventually([&] { return error_of(filter).find("cannot read") != std::string::npos; }));
    update(filter, R"({"look": "<b>nothing"})");
    EXPECT_TRUE(eventually([&] { return error_of(filter).find("no effect") != std::string::npos; }));
    EXPECT_THAT(error_of(filter), testing::Not(HasSubstr("<")));
    EXPECT_THAT(colors_until(inverted), testing::ElementsAre(inverted));
}

TEST_F(ObsFilter, NoBareFrameShowsWhenALookNeedsAlphaOrIsSwitchedOnAgain) {
    for (const char* kind : {"camera", "media"}) {
        const Source source = red_source(kind);
        const Source filter = add_filter(source, R"({"look": "invert"})");
        colors_until(inverted);
        update(
            filter,
            R"({"look": "ascii", "ascii/0/ramp": " ", "ascii/0/fill": 0, "ascii/0/background": "0000ff80"})");
        EXPECT_THAT(colors_until({0, 0, 255, 128}),
                    testing::AnyOf(testing::SizeIs(1), testing::ElementsAre(inverted, testing::_)));
        update(filter, R"({"look": "invert"})");
        EXPECT_THAT(colors_until(inverted), testing::Not(testing::Contains(red)));

        obs_source_set_enabled(filter.get(), false);
        colors_until(red);
        stop_feeding();
        obs_source_set_enabled(filter.get(), true);
        watch(source);
        for (const Pixels& frame : next_frames(4)) EXPECT_GT(color_distance(frame[0], red), 3);
        feed(source, red_shot->frame);
        EXPECT_THAT(colors_until(inverted), testing::Not(testing::Contains(red))) << kind;
    }
}

TEST_F(ObsFilter, AFrameThatAMediaSourceShowsAfterASeekIsNotShownBare) {
    const Source media = red_source("media");
    const Source filter = add_filter(media, R"({"look": "invert"})");
    colors_until(inverted);
    stop_feeding();
    next_frames(4);
    obs_source_set_video_frame(media.get(), &red_shot->frame);
    EXPECT_THAT(colors_until(inverted), testing::ElementsAre(inverted));
}

TEST_F(ObsFilter, APausedSourceDoesNotGetTheLookTwice) {
    const Source media = red_source("media");
    const Source filter = add_filter(media, R"({"look": "invert"})");
    colors_until(inverted);
    stop_feeding();
    for (const bool is_on : {false, true}) {
        obs_source_set_enabled(filter.get(), is_on);
        EXPECT_THAT(colors_until(inverted), testing::ElementsAre(inverted));
    }
    obs_source_filter_remove(media.get(), filter.get());
    const Source again = add_filter(media, R"({"look": "invert"})");
    EXPECT_THAT(colors_until(black), testing::Not(testing::Contains(red)));
}

TEST_F(ObsFilter, FiltersStackInTheOrderOfTheirList) {
    const Source camera = red_source();
    const Source swap = add_filter(camera, "{}", "swap_red_and_blue");
    const Source first = add_filter(camera, "{" + shader("vec4(c.r, 0, 0, 1)") + "}");
    const Source second = add_filter(camera, R"({"look": "invert"})");
    colors_until({225, 255, 255});
    obs_source_filter_set_order(camera.get(), swap.get(), OBS_ORDER_MOVE_BOTTOM);
    colors_until({255, 255, 55});
}

TEST_F(ObsFilter, ControlsMixAndModulatorsReachTheLook) {
    const Source camera = red_source();
    const std::string look = shader("vec4(ink.r, level, at.x, 1) * (flash ? 0.0 : 1.0)", R"(,
        {"NAME": "ink", "TYPE": "color"}, {"NAME": "level", "TYPE": "float", "DEFAULT": 0},
        {"NAME": "at", "TYPE": "point2D", "MIN": [0, 0], "MAX": [1, 1]}, {"NAME": "flash", "TYPE": "bool"})");
    const Source filter =
        add_filter(camera, "{" + look + R"(, "a.fs/0/ink": 4278190180, "a.fs/0/at/x": 0.4})");
    colors_until({100, 0, 102});
    update(filter, R"({"mix": 0.5})");
    colors_until({150, 15, 66});

    update(filter,
           R"({"mix": 1, "audio_source": "Mic", "a.fs/modulators": [{"value": " level = 0..1:level"}]})");
    colors_until({100, 0, 102});
    const Source microphone = make("microphone", "{}", "Mic");
    std::vector<float> tone(960);
    for (int i = 0; float& sample : tone) sample = i++ % 96 < 48 ? 0.5F : -0.5F;
    EXPECT_TRUE(eventually([&] {
        const obs_source_audio audio{{reinterpret_cast<const std::uint8_t*>(tone.data())},
                                     960,
                                     SPEAKERS_MONO,
                                     AUDIO_FORMAT_FLOAT,
                                     48'000,
                                     os_gettime_ns()};
        for (int i = 0; i < 3; ++i) obs_source_output_audio(microphone.get(), &audio);
        return next_frames(1).back()[0].g > 200;
    }));
    obs_source_set_name(microphone.get(), "Voice");
    obs_source_save(filter.get());
    EXPECT_STREQ(obs_data_get_string(Data(obs_source_get_settings(filter.get())).get(), "audio_source"),
                 "Voice");
}

TEST_F(ObsFilter, AHotkeyKeepsItsKeyWhenTheSourceIsSavedAndLoaded) {
    const auto hotkey = [] {
        obs_hotkey_id found = OBS_INVALID_HOTKEY_ID;
        const auto visit = [](void* kept, obs_hotkey_id id, obs_hotkey_t* each) {
            if (std::string(obs_hotkey_get_name(each)).ends_with(".hotkey_2"))
                *static_cast<obs_hotkey_id*>(kept) = id;
            return true;
        };
        obs_enum_hotkeys(visit, &found);
        return found;
    };
    ASSERT_EVENTUALLY(hotkey() == OBS_INVALID_HOTKEY_ID);
    Source camera = make("camera", "{}", "Camera");
    add_filter(camera, R"({"hotkey_2": "invert"})");
    ASSERT_EVENTUALLY(hotkey() != OBS_INVALID_HOTKEY_ID);
    obs_key_combination_t key{0, OBS_KEY_F7};
    obs_hotkey_load_bindings(hotkey(), &key, 1);
    const Data saved(obs_save_source(camera.get()));
    camera.reset();
    ASSERT_EVENTUALLY(hotkey() == OBS_INVALID_HOTKEY_ID);

    camera.reset(obs_load_source(saved.get()));
    feed(camera, red_shot->frame);
    watch(camera);
    next_frames(3);
    for (const bool is_pressed : {false, true, false}) obs_hotkey_inject_event(key, is_pressed);
    colors_until(inverted);
}

TEST_F(ObsFilter, EveryLookHasAControlForEachParameterWhichChangesNothingAtItsDefault) {
    const Source filter = make("gobo_filter");
    const Data settings(obs_source_get_settings(filter.get()));
    for (const auto builtin : {gobo_builtin_effect, gobo_builtin_preset}) {
        for (std::size_t i = 0; const gobo_info* look = builtin(i); ++i) {
            update(filter, fmt::format(R"({{"look": "{}"}})", look->name));
            const Properties page(obs_source_properties(filter.get()));
            const plugin::Chain chain(gobo_chain_create());
            plugin::check(gobo_chain_append(chain.get(), look->name));
            for (std::size_t p = 0; gobo_chain_parameter(chain.get(), 0, p)->is_of_layer == 0; ++p) {
                const gobo_parameter& about = *gobo_chain_parameter(chain.get(), 0, p);
                const std::string key = fmt::format("{}/0/{}{}", look->name, about.name,
                                                    about.type == GOBO_TYPE_POINT ? "/x" : "");
                EXPECT_NE(obs_properties_get(page.get(), key.c_str()), nullptr) << key;
                EXPECT_FALSE(obs_data_has_user_value(settings.get(), key.c_str())) << key;
            }
        }
    }
}

}  // namespace
}  // namespace gobo::test
