#include <gmock/gmock.h>

#include <future>

#include "files.hpp"
#include "frame_clock.hpp"
#include "frei0r/host_clock.hpp"
#include "gl_context.hpp"
#include "gl_host.hpp"
#include "gobo/halftone.hpp"
#include "handles.hpp"
#include "preset.hpp"
#include "random_frames.hpp"
#include "renderer.hpp"

namespace gobo::test {
namespace {

using testing::HasSubstr;

#define EXPECT_OK(call) EXPECT_EQ(call, GOBO_OK) << gobo_last_error()

std::string refusal(gobo_status status, gobo_status expected = GOBO_ERROR_USAGE) {
    return status == expected ? gobo_last_error() : "it gave status " + std::to_string(status);
}

/// An image in any format, addressed sample by sample, and with no help from the library. Each plane is an
/// allocation of its own that ends with its last row.
class Buffer {
public:
    Buffer(gobo_format format, Size size, int padding = 0, bool is_bottom_up = false)
        : image(plugin::image_of(format, size.width, size.height)) {
        const Size chroma{format == GOBO_FORMAT_I444 ? size.width : ceil_div(size.width, 2),
                          is_420() ? ceil_div(size.height, 2) : size.height};
        std::vector<Size> sizes{size, chroma, chroma};
        if (format == GOBO_FORMAT_NV12) sizes = {size, {2 * chroma.width, chroma.height}};
        if (format >= GOBO_FORMAT_YUYV) sizes = {{4 * chroma.width, size.height}};
        if (is_rgb()) sizes = {{4 * size.width, size.height}};
        for (int i = 0; const Size plane : sizes) {
            const int stride = plane.width + padding;
            bytes.at(i).assign(stride * plane.height - padding, unused);
            image.planes[i] = &bytes.at(i)[is_bottom_up ? stride * (plane.height - 1) : 0];
            image.strides[i] = is_bottom_up ? -stride : stride;
            spare_ += padding * (plane.height - 1);
            ++i;
        }
    }

    /// Red, green, blue and alpha, or Y, Cb and Cr.
    std::uint8_t& at(int x, int y, int channel) const {
        const auto byte = [&](int plane, int column, int row) -> std::uint8_t& {
            return static_cast<std::uint8_t*>(image.planes[plane])[row * image.strides[plane] + column];
        };
        const int pair = channel == 0 ? 2 * x : 4 * (x / 2) + 2 * channel - 1;
        switch (image.format) {
            case GOBO_FORMAT_RGBA:
            case GOBO_FORMAT_RGBX: return byte(0, 4 * x + channel, y);
            case GOBO_FORMAT_BGRA:
            case GOBO_FORMAT_BGRX: return byte(0, 4 * x + (channel == 3 ? 3 : 2 - channel), y);
            case GOBO_FORMAT_YUYV: return byte(0, pair, y);
            case GOBO_FORMAT_UYVY: return byte(0, pair ^ 1, y);
            default: break;
        }
        if (channel == 0 || image.format == GOBO_FORMAT_I444) return byte(channel, x, y);
        if (image.format == GOBO_FORMAT_NV12) return byte(1, 2 * (x / 2) + channel - 1, y / 2);
        return byte(channel, x / 2, is_420() ? y / 2 : y);
    }

    FrameFormat format() const {
        if (is_rgb()) return {.size = {image.width, image.height}, .alpha = image.format <= GOBO_FORMAT_BGRA};
        return {.size = {image.width, image.height},
                .layout = is_420()                           ? Layout::yuv420
                          : image.format == GOBO_FORMAT_I444 ? Layout::yuv444
                                                             : Layout::yuv422,
                .tags = {static_cast<Matrix>(image.matrix),
                         image.is_full_range != 0 ? Range::full : Range::limited}};
    }

    void fill(const Frame& frame) const {
        visit([&](int x, int y, int c) { at(x, y, c) = channels_at(frame, x, y)[c]; });
    }

    int difference_from(const Frame& frame) const {
        int most = 0;
        visit([&](int x, int y, int c) {
            most = std::max(most, std::abs(at(x, y, c) - channels_at(frame, x, y)[c]));
        });
        return most;
    }

    bool has_padding_intact() const {
        std::ptrdiff_t found = 0;
        for (const auto& plane : bytes) found += std::ranges::count(plane, unused);
        return found >= spare_;
    }

    gobo_image image;
    std::array<std::vector<std::uint8_t>, 3> bytes;

private:
    static constexpr std::uint8_t unused = 0xa7;

    bool is_rgb() const { return image.format < GOBO_FORMAT_I420; }
    bool is_420() const { return image.format == GOBO_FORMAT_I420 || image.format == GOBO_FORMAT_NV12; }

    void visit(const std::function<void(int x, int y, int channel)>& each) const {
        for (int y = 0; y < image.height; ++y) {
            for (int x = 0; x < image.width; ++x) {
                for (int c = 0; c < (is_rgb() ? 4 : 3); ++c) each(x, y, c);
            }
        }
    }

    int spare_ = 0;
};

class CApi : public testing::Test {
protected:
    void load(const std::string& name = "") {
        if (!name.empty()) {
            chain.reset(gobo_chain_create());
            EXPECT_OK(gobo_chain_append(chain.get(), name.c_str()));
        }
        EXPECT_OK(gobo_renderer_load(renderer.get(), chain.get()));
    }

    void load_shader(const std::string& inputs, const std::string& color) {
        write_file(folder / "ü ∂.fs",
                   "/*{\"INPUTS\": [" + inputs + "]}*/ void main() { gl_FragColor = " + color + "; }");
        load(folder / "ü ∂.fs");
    }

    /// Of a grey input.
    Rgba corner(double seconds = 0) {
        const Buffer picture(GOBO_FORMAT_RGBA, {8, 8});
        picture.fill(flat(picture.format(), {100, 100, 100}));
        status = gobo_renderer_render(renderer.get(), &picture.image, &picture.image, seconds);
        return {picture.at(0, 0, 0), picture.at(0, 0, 1), picture.at(0, 0, 2), picture.at(0, 0, 3)};
    }

    TempDir folder;
    plugin::Chain chain{gobo_chain_create()};
    plugin::Renderer renderer{gobo_renderer_create(nullptr)};
    gobo_status status = GOBO_OK;
};

constexpr const char* red_input = R"({"NAME": "red", "TYPE": "float"})";

TEST_F(CApi, EveryFormatBecomesEveryOtherAtAnySizeAndStride) {
    load();
    Dice dice(1);
    for (int pair = 0; pair < 400; ++pair) {
        const Size size{dice.between(1, 70), dice.between(1, 9)};
        const auto make = [&](int format) {
            Buffer buffer(static_cast<gobo_format>(format % 10), size, dice.between(0, 5), dice.one_in(3));
            buffer.image.matrix = static_cast<gobo_matrix>(dice.between(0, 2));
            buffer.image.is_full_range = dice.between(0, 1);
            return buffer;
        };
        const Buffer input = make(pair);
        const Buffer output = make(pair / 10);
        const Rgba color{dice.byte(), dice.byte(), dice.byte()};
        input.fill(flat(input.format(), color));
        EXPECT_OK(gobo_renderer_render(renderer.get(), &input.image, &output.image, 0));
        EXPECT_LE(output.difference_from(flat(output.format(), color)), 3) << pair;
        EXPECT_TRUE(output.has_padding_intact()) << pair;
    }
}

TEST_F(CApi, PlanesThatAreNotGivenFollowTheFirst) {
    load();
    std::array<std::uint8_t, 12> planar{1, 2, 3, 4, 5, 6, 7, 8, 10, 11, 20, 21};
    std::array<std::uint8_t, 12> woven{};
    const gobo_image input = plugin::image_of(GOBO_FORMAT_I420, 4, 2, planar.data());
    const gobo_image output = plugin::image_of(GOBO_FORMAT_NV12, 4, 2, woven.data());
    EXPECT_OK(gobo_renderer_render(renderer.get(), &input, &output, 0));
    EXPECT_THAT(woven, testing::ElementsAre(1, 2, 3, 4, 5, 6, 7, 8, 10, 20, 11, 21));
}

/// In place, and in new memory for each frame, so an effect that kept a pointer to its input would differ.
TEST_F(CApi, EveryEffectAndPresetGivesInPlaceWhatTheRendererGives) {
    std::vector<std::pair<std::string, ChainSpec>> looks;
    for (std::size_t i = 0; const gobo_info* effect = gobo_builtin_effect(i); ++i)
        looks.emplace_back(effect->name, make_chain({{effect->name}}));
    for (std::size_t i = 0; const gobo_info* preset = gobo_builtin_preset(i); ++i)
        looks.emplace_back(preset->name, load_builtin_preset(preset->name));
    ASSERT_EQ(looks.size(), builtin_effects().size() + builtin_presets().size());
    GlHost host;
    Dice dice(2);
    for (int turn = 0; const auto& [name, spec] : looks) {
        // It draws a model, which takes seconds.
        if (name == "skin") continue;
        load(name);
        EXPECT_OK(gobo_renderer_reset(renderer.get()));
        Renderer reference(spec, {}, host);
        FrameClock clock;
        const auto format = static_cast<gobo_format>(turn++ % 10);
        for (int index = 0; index < 3; ++index) {
            const Buffer picture(format, {75, 50}, index);
            Frame frame = random_scene(dice, picture.format(), index);
            frame.pts = from_seconds(index / 30.0);
            picture.fill(frame);
            const Frame result = reference.start(frame, clock.next(frame.pts))();
            EXPECT_OK(gobo_renderer_render(renderer.get(), &picture.image, &picture.image, index / 30.0));
            EXPECT_EQ(picture.difference_from(host.conversion(result.format, picture.format())(result)), 0)
                << name;
        }
    }
}

TEST_F(CApi, TypedValuesReachAShaderAndAreListed) {
    load_shader(R"({"NAME": "on", "TYPE": "bool"}, {"NAME": "ink", "TYPE": "color"},
                   {"NAME": "size", "LABEL": "How big", "TYPE": "float", "MIN": 0, "MAX": 4, "DEFAULT": 1},
                   {"NAME": "kind", "TYPE": "long", "VALUES": [0, 1], "LABELS": ["a", "b"]})",
                "vec4(on ? ink.g : 0.0, size / 4.0, float(kind), 1)");
    EXPECT_EQ(corner(), (Rgba{0, 64, 0}));
    EXPECT_OK(gobo_chain_set_number(chain.get(), 0, "on", 1));
    EXPECT_OK(gobo_chain_set_color(chain.get(), 0, "ink", 1, 2, 3, 4));
    EXPECT_OK(gobo_chain_set_number(chain.get(), 0, "size", 4));
    EXPECT_OK(gobo_chain_set_number(chain.get(), 0, "kind", 1));
    EXPECT_OK(gobo_chain_set_point(chain.get(), 0, "mask_center", 0.25, 0.5));
    load();
    EXPECT_EQ(corner(), (Rgba{2, 255, 255}));

    std::map<std::string, std::string> listed;
    for (std::size_t i = 0; const gobo_parameter* about = gobo_chain_parameter(chain.get(), 0, i); ++i) {
        listed[about->label] = about->text;
        EXPECT_EQ(about->is_of_layer, i >= 4);
    }
    EXPECT_THAT(listed, testing::IsSupersetOf(std::map<std::string, std::string>{
                            {"How big", "4"}, {"ink", "01020304"}, {"kind", "b"}, {"on", "true"}}));
    EXPECT_THAT(gobo_chain_parameter(chain.get(), 0, 1)->value, testing::ElementsAre(1, 2, 3, 4));
    EXPECT_EQ(gobo_chain_parameter(chain.get(), 0, 2)->max, 4);
    EXPECT_STREQ(gobo_chain_parameter(chain.get(), 0, 3)->choices[1], "b");

    EXPECT_OK(gobo_chain_enable(chain.get(), 0, 0));
    load();
    EXPECT_EQ(corner(), (Rgba{100, 100, 100}));
}

TEST_F(CApi, AnEventFiresForOneFrameOnce) {
    load_shader(R"({"NAME": "bang", "TYPE": "event"})", "vec4(bang ? 1 : 0, 0, 0, 1)");
    EXPECT_OK(gobo_chain_set_number(chain.get(), 0, "bang", 1));
    load();
    EXPECT_EQ(corner().r, 255);
    load();
    EXPECT_EQ(corner().r, 0);
}

TEST_F(CApi, ModulatorsFollowTimeTempoControlsAndSound) {
    load_shader(red_input, "vec4(red, 0, 0, 1)");
    const auto red_with = [&](const char* modulator, double seconds) {
        EXPECT_OK(gobo_chain_set_text(chain.get(), 0, "red", modulator));
        load();
        return corner(seconds).r;
    };
    EXPECT_EQ(red_with("0..1:ramp:5s", 1), 51);
    EXPECT_OK(gobo_renderer_set_tempo(renderer.get(), 240));
    EXPECT_EQ(red_with("0..1:ramp:10beats", 1), 102);
    for (const std::string source : {"cc:21", "note:36", "osc:/a/b"}) {
        EXPECT_EQ(red_with(("0..1:" + source).c_str(), 1), 0);
        EXPECT_OK(gobo_renderer_set_control(renderer.get(), source.c_str(), 0.6));
        EXPECT_EQ(corner(1).r, 153);
    }
    EXPECT_EQ(red_with("0..1:level", 1.1), 0);
    std::vector<float> tone(9600);
    for (int i = 0; float& sample : tone) sample = 0.5F * std::sin(0.05F * static_cast<float>(i++));
    EXPECT_OK(gobo_renderer_add_audio(renderer.get(), tone.data(), tone.size(), 1, 48'000));
    EXPECT_GT(corner(1.3).r, 200);
}

TEST_F(CApi, MixLayersAndSecondInputsApply) {
    load("invert");
    EXPECT_EQ(corner().r, 155);
    EXPECT_OK(gobo_renderer_set_mix(renderer.get(), 0.2));
    EXPECT_EQ(corner().r, 111);
    EXPECT_OK(gobo_renderer_set_mix(renderer.get(), 1));
    const Buffer mask(GOBO_FORMAT_NV12, {4, 4});
    mask.fill(flat(mask.format(), {0, 0, 0}));
    EXPECT_OK(gobo_chain_set_text(chain.get(), 0, "mask", "@m"));
    EXPECT_THAT(refusal(gobo_renderer_load(renderer.get(), chain.get())),
                HasSubstr("gobo_renderer_set_input"));
    EXPECT_OK(gobo_renderer_set_input(renderer.get(), "m", &mask.image));
    load();
    EXPECT_EQ(corner().r, 100);
}

TEST_F(CApi, ItSaysWhenALookMakesAlphaWhichAnOpaqueOutputGetsOverBlack) {
    const Buffer picture(GOBO_FORMAT_YUYV, {16, 16});
    load("ascii");
    EXPECT_EQ(gobo_renderer_makes_alpha(renderer.get(), &picture.image), 0);
    for (const auto& [name, text] : {std::pair{"ramp", " "}, {"fill", "0"}, {"background", "ffffff80"}})
        EXPECT_OK(gobo_chain_set_text(chain.get(), 0, name, text));
    load();
    EXPECT_EQ(gobo_renderer_makes_alpha(renderer.get(), &picture.image), 1);
    EXPECT_OK(gobo_renderer_render(renderer.get(), &picture.image, &picture.image, 0));
    EXPECT_LE(picture.difference_from(flat(picture.format(), {128, 128, 128})), 1);
}

TEST_F(CApi, AFailedRenderGivesBlackAndAFailedLoadKeepsTheLastLook) {
    EXPECT_EQ(corner(), (Rgba{0, 0, 0}));
    EXPECT_THAT(refusal(status), HasSubstr("no chain has been loaded"));
    load("invert");
    EXPECT_EQ(corner(std::nan("")), (Rgba{0, 0, 0}));
    write_file(folder / "bad.fs", "/*{}*/ void main() { nonsense }");
    EXPECT_OK(gobo_chain_append(chain.get(), (folder / "bad.fs").c_str()));
    EXPECT_THAT(refusal(gobo_renderer_load(renderer.get(), chain.get()), GOBO_ERROR_FAILED),
                HasSubstr("bad.fs:1"));
    EXPECT_EQ(corner().r, 155);
}

TEST_F(CApi, WrongCallsAreRefusedWithTheirCause) {
    load("ASCII");
    gobo_chain* const own = chain.get();
    EXPECT_THAT(refusal(gobo_chain_append(own, "matrx")), HasSubstr("'matrix'"));
    EXPECT_THAT(refusal(gobo_chain_append(own, "gone.toml"), GOBO_ERROR_FAILED), HasSubstr("gone.toml"));
    EXPECT_THAT(refusal(gobo_chain_append(nullptr, "ascii")), HasSubstr("chain is NULL"));
    EXPECT_THAT(refusal(gobo_chain_set_number(own, 0, "cel", 8)), HasSubstr("'cell'"));
    EXPECT_THAT(refusal(gobo_chain_set_number(own, 1, "cell", 8)), HasSubstr("no effect"));
    for (const double wrong : {-1.0, 1e300, std::nan("")})
        EXPECT_THAT(refusal(gobo_chain_set_number(own, 0, "cell", wrong)), HasSubstr("cell"));
    EXPECT_THAT(refusal(gobo_chain_set_point(own, 0, "cell", 0, 0)), HasSubstr("int"));
    EXPECT_THAT(refusal(gobo_chain_set_text(own, 0, "cell", nullptr)), HasSubstr("text is NULL"));
    EXPECT_EQ(gobo_chain_effect(own, 1), nullptr);
    EXPECT_THAT(refusal(gobo_renderer_set_control(renderer.get(), "bass", 1)), HasSubstr("cc:21"));
    EXPECT_THAT(refusal(gobo_renderer_set_mix(renderer.get(), 2)), HasSubstr("mix"));

    const Buffer good(GOBO_FORMAT_I420, {8, 8});
    const auto with = [&](const std::function<void(gobo_image&)>& spoil) {
        gobo_image bad = good.image;
        spoil(bad);
        return refusal(gobo_renderer_render(renderer.get(), &bad, &good.image, 0));
    };
    EXPECT_THAT(with([](gobo_image& image) { image.version = 2; }), HasSubstr("API version 1"));
    EXPECT_THAT(with([](gobo_image& image) { image.width = 6; }), HasSubstr("one size"));
    EXPECT_THAT(with([](gobo_image& image) { image.height = 20'000; }), HasSubstr("16"));
    EXPECT_THAT(with([](gobo_image& image) { image.strides[1] = 3; }), HasSubstr("stride of 3"));
    EXPECT_THAT(with([](gobo_image& image) { image.planes[0] = nullptr; }), HasSubstr("no plane 0"));
    EXPECT_THAT(with([](gobo_image& image) { image.format = static_cast<gobo_format>(12); }),
                HasSubstr("format"));
}

TEST_F(CApi, RenderersOnManyThreadsAgreeAndLeaveTheCallersOpenGlAsItWas) {
    GlHost own;
    own.gl();
    glClearColor(0.25, 0, 0, 0);
    const auto render = [](int threads) {
        const gobo_options options{.version = GOBO_API_VERSION, .threads = threads, .seed = 5};
        const plugin::Renderer mine(gobo_renderer_create(&options));
        const plugin::Chain look(gobo_chain_create());
        for (const char* name : {"vhs", "ascii"}) EXPECT_OK(gobo_chain_append(look.get(), name));
        EXPECT_OK(gobo_renderer_load(mine.get(), look.get()));
        const Buffer picture(GOBO_FORMAT_BGRA, {96, 64});
        Dice dice(3);
        picture.fill(random_scene(dice, picture.format()));
        for (int i = 0; i < 5; ++i)
            EXPECT_OK(gobo_renderer_render(mine.get(), &picture.image, &picture.image, i));
        return picture.bytes[0];
    };
    const auto expected = render(1);
    std::array others{std::async(std::launch::async, render, 1), std::async(std::launch::async, render, 2),
                      std::async(std::launch::async, render, 3)};
    for (auto& other : others) EXPECT_EQ(other.get(), expected);
    std::array<float, 4> color{};
    glGetFloatv(GL_COLOR_CLEAR_VALUE, color.data());
    EXPECT_EQ(color[0], 0.25);
}

TEST_F(CApi, ScatterGivesThePointsOfTheCppLibrary) {
    std::vector<std::uint8_t> map(40 * 30);
    for (int i = 0; std::uint8_t& shade : map) shade = 6 * (i++ % 40);
    gobo_scatter_options options;
    gobo_scatter_options_default(&options, GOBO_API_VERSION);
    options.seed = 7;
    std::vector<gobo_point> points(50);
    EXPECT_OK(gobo_scatter(map.data(), 32, 30, 40, &options, points.data(), 50));
    const auto expected = halftone::scatter({map.data(), 32, 30, 40}, {.count = 50, .seed = 7});
    for (int i = 0; i < 50; ++i) EXPECT_EQ((halftone::Point{points[i].x, points[i].y}), expected[i]);
    EXPECT_NE(gobo_scatter(map.data(), 32, 30, 40, nullptr, points.data(), -1), GOBO_OK);
    EXPECT_NE(gobo_scatter(map.data(), 32, 30, 8, nullptr, points.data(), 5), GOBO_OK);
}

TEST(Frei0rClock, TellsSecondsFromMillisecondsAndNoticesSeeks) {
    const auto readings = [](bool in_mlt, const std::vector<double>& times) {
        plugin::HostClock clock(in_mlt);
        std::string told;
        for (const double time : times) {
            const auto [seconds, is_seek] = clock.read(time);
            told += std::to_string(std::lround(100 * seconds)) + (is_seek ? "! " : " ");
        }
        return told;
    };
    EXPECT_EQ(readings(false, {20, 60, 100, 100, 5000}), "2 6 10 10 500! ");
    EXPECT_EQ(readings(false, {0, 0.04, 9, 1}), "0 4 900! 100! ");
    EXPECT_EQ(readings(true, {2, 30, 30.04, 1}), "200 3000! 3004 100! ");
}

}  // namespace
}  // namespace gobo::test
