// The person mask on real footage. docs/layers.md defines the measures.

#include <fmt/core.h>
#include <hwy/targets.h>

#include <cstring>

#include "network.hpp"
#include "pillow.hpp"

namespace gobo::test {
namespace {

class Person : public WithPillow {
protected:
    void SetUp() override {
        if (std::string_view(GOBO_PERSON_MODEL).empty() && std::getenv("GOBO_NO_SKIPS") == nullptr)
            GTEST_SKIP() << "this build has no person model";
    }

    /// Every frame, as full-range luma.
    std::string greys_of(const std::string& name, const std::string& filters = "null") {
        return tool(fmt::format("ffmpeg -v error -i {} -vf {} -pix_fmt gray -f rawvideo -", name, filters));
    }

    std::string masks_of(const std::string& arguments) {
        ok("run " + arguments + " -e erase mask=person mask_show=on -y -o mask.y4m");
        return greys_of("mask.y4m");
    }

    static int level(char byte) { return static_cast<std::uint8_t>(byte); }
    static bool is_set(char byte) { return level(byte) >= 128; }

    static double overlap(std::string_view a, std::string_view b) {
        double both = 0;
        double either = 0;
        for (std::size_t i = 0; i < a.size(); i += 3) {
            both += is_set(a[i]) && is_set(b[i]) ? 1 : 0;
            either += is_set(a[i]) || is_set(b[i]) ? 1 : 0;
        }
        return both / either;
    }

    /// The head scan on a clear ground, moving over a photo at 720p: scene.y4m, and its true mask, truth.y4m.
    void make_scene(const std::string& head, const std::string& photo, const std::string& light,
                    const std::string& path, int frames) {
        if (!std::filesystem::exists(folder / "head.png")) {
            ok("run --size 900x720 -e skin flip_v=on lightmap=512 input=none background=00000000 zoom=1.3 "
               "center=0.5,0.42",
               {"mesh=" + head + "/LeePerrySmith.glb", "albedo=" + head + "/Map-COL.jpg", "-o", "head.png"});
        }
        const std::string graph = fmt::format(
            "[0]scale=1280:720,setsar=1,loop=-1:1,split[a][b];[b]geq=0[black];[1]split[c][d];[d]lutrgb=255:"
            "255:255["
            "white];"
            "[a][c]overlay={0},{1},format=yuv420p[scene];[black][white]overlay={0},format=yuv420p[truth]",
            path, light);
        tool(fmt::format(
            "ffmpeg -v error -y -i {0} -i head.png -filter_complex {1} -map [scene] -frames:v {2} scene.y4m "
            "-map [truth] -frames:v {2} truth.y4m",
            photo, graph, frames));
    }
};

TEST_F(Person, TheModelGivesWhatOnnxRuntimeGivesOnEverySimdTarget) {
    GOBO_DATA_OR_SKIP(portrait, "real/portrait_astronaut.png");
    const char* python = std::getenv("GOBO_ONNX_PYTHON");
    if (python == nullptr && std::getenv("GOBO_NO_SKIPS") == nullptr)
        GTEST_SKIP() << "GOBO_ONNX_PYTHON is unset";
    ASSERT_NE(python, nullptr);
    constexpr Size size = vision::Network::size;
    const std::string rgb = tool(fmt::format("ffmpeg -v error -i {} -s {}x{} -pix_fmt rgb24 -f rawvideo -",
                                             portrait, size.width, size.height));
    std::vector<float> input;
    for (const char byte : rgb) input.push_back(static_cast<float>(level(byte)) / 255);
    write_file(folder / "in.f32", {reinterpret_cast<const char*>(input.data()), 4 * input.size()});
    output_of({python, "-B", GOBO_ONNX_PEER, GOBO_PERSON_MODEL, std::to_string(size.width),
               std::to_string(size.height), "in.f32", "out.f32"},
              here);
    const std::string bytes = read_file(folder / "out.f32");
    std::vector<float> wanted(input.size() / 3);
    ASSERT_EQ(bytes.size(), 4 * wanted.size());
    std::memcpy(wanted.data(), bytes.data(), bytes.size());
    ASSERT_GT(std::ranges::max(wanted) - std::ranges::min(wanted), 0.99);

    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
        hwy::SetSupportedTargetsForTest(target);
        vision::Network network(vision::builtin_model());
        std::ranges::copy(input, network.input());
        double worst = 0;
        for (auto peers = wanted.begin(); const float odds : network.run())
            worst = std::max(worst, std::abs(1 / (1 + std::exp(-1.0 * odds)) - *peers++));
        EXPECT_LT(worst, 2e-4) << hwy::TargetName(target);
    }
    hwy::SetSupportedTargetsForTest(0);
}

TEST_F(Person, StillPixelsDoNotFlip) {
    for (const auto& [name, pixels] : {std::pair("webcam_head_720p.264", 1280 * 720),
                                       {"selfie_head_sound_360p.mp4", 640 * 360},
                                       {"webcam_static_book_480p.mkv", 640 * 480}}) {
        GOBO_DATA_OR_SKIP(clip, std::string("real/") + name);
        ok("run " + clip + " --frames 60 --mute -y -o clip.y4m");
        const std::string masks = masks_of("clip.y4m");
        const std::string pictures = greys_of("clip.y4m");
        ASSERT_EQ(masks.size(), pictures.size());
        double still = 0;
        double flipped = 0;
        double selected = 0;
        for (std::size_t i = pixels; i < masks.size(); i += 3) {
            if (std::abs(level(pictures[i]) - level(pictures[i - pixels])) > 2) continue;
            ++still;
            flipped += is_set(masks[i]) != is_set(masks[i - pixels]) ? 1 : 0;
            selected += is_set(masks[i]) ? 1 : 0;
        }
        fmt::print("{}: {:.4f}% flip\n", name, 100 * flipped / still);
        EXPECT_LT(100 * flipped / still, 0.05) << name;
        EXPECT_THAT(selected / still, testing::AllOf(testing::Gt(0.03), testing::Lt(0.6))) << name;
    }
}

TEST_F(Person, AMovingHeadIsFoundWithNoLagLitOrDim) {
    GOBO_DATA_OR_SKIP(head, "mesh/head");
    GOBO_DATA_OR_SKIP(photo, "exif/Landscape_1.jpg");
    for (const char* light :
         {"null", "lutyuv=y=16+(val-16)*0.3:u=128+(val-128)*0.3:v=128+(val-128)*0.3,noise=alls=4:allf=t"}) {
        make_scene(head, photo, light, "x=20*n:y=0", 16);
        const double found = overlap(masks_of("scene.y4m"), greys_of("truth.y4m"));
        fmt::print("IoU {:.4f}\n", found);
        EXPECT_GT(found, 0.95) << light;
    }
}

TEST_F(Person, WithNobodyTheEffectCoversEverything) {
    GOBO_DATA_OR_SKIP(photo, "exif/Landscape_1.jpg");
    ok("run " + photo + " --crop 1800x500+0+0 --size 320x -e sobel -o whole.png");
    for (const std::string mask : {"person", "background"}) {
        ok(fmt::format("run {} --crop 1800x500+0+0 --size 320x -e sobel mask={} -y -o masked.png", photo,
                       mask));
        EXPECT_EQ(python("print(same('whole.png', 'masked.png'))"), "True") << mask;
    }
}

TEST_F(Person, OnceTheyHaveLeftTheEffectCoversEverythingAgain) {
    GOBO_DATA_OR_SKIP(photo, "exif/Landscape_1.jpg");
    GOBO_DATA_OR_SKIP(portrait, "real/portrait_astronaut.png");
    tool("ffmpeg -v error -i " + photo + " -i " + portrait +
         " -filter_complex [0]scale=384:256,setsar=1,loop=-1:1[room];[1]scale=256:256[her];"
         "[room][her]overlay=x=64:enable='between(n\\,3\\,9)',noise=alls=3:allf=t -frames:v 50 -pix_fmt "
         "yuv420p visit.y4m");
    const std::string masks = masks_of("visit.y4m");
    constexpr std::size_t pixels = 384 * 256;
    for (std::size_t frame = 0; frame < 50; ++frame) {
        const bool is_whole = std::ranges::all_of(masks.substr(frame * pixels, pixels), is_set);
        EXPECT_EQ(is_whole, frame < 3 || frame > 9) << frame;
    }
}

TEST_F(Person, FollowKeepsTheHeadInAnUprightPictureAndRestsWhenItDoes) {
    GOBO_DATA_OR_SKIP(portrait, "real/portrait_astronaut.png");
    // She stands at the left, walks to the right in the second second, and stands there.
    tool("ffmpeg -v error -f lavfi -i color=0x9aa4ad:s=640x240:r=10:d=7 -i " + portrait +
         " -filter_complex "
         "[1]crop=300:400:70:0,scale=-2:240[her];[0][her]overlay=x='40+360*clip(t-1\\,0\\,1)' walk.y4m");
    ok("run walk.y4m --size 240x240 --fit cover --follow -o followed.y4m");
    const std::string followed = greys_of("followed.y4m");
    const std::string masks = masks_of("followed.y4m");
    constexpr int pixels = 240 * 240;
    for (const int frame : {0, 69}) {
        double count = 0;
        double columns = 0;
        for (int i = 0; i < pixels / 2; ++i) {
            count += is_set(masks[frame * pixels + i]) ? 1 : 0;
            columns += is_set(masks[frame * pixels + i]) ? i % 240 : 0;
        }
        EXPECT_LT(count, pixels / 4) << frame;
        EXPECT_NEAR(columns / count, 120, 20) << frame;
    }
    EXPECT_EQ(followed.compare(0, pixels, followed, 9 * pixels, pixels), 0);
    EXPECT_EQ(followed.compare(66 * pixels, pixels, followed, 69 * pixels, pixels), 0);
}

}  // namespace
}  // namespace gobo::test
