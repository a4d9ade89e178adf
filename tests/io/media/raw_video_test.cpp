#include "raw_video.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>
#include <hwy/highway.h>

#include <random>

#include "frames.hpp"
#include "tools.hpp"

namespace gobo::test {
namespace {

constexpr Size card_size{64, 32};
constexpr std::array<Rgba, 4> bars{{{200, 40, 30}, {30, 180, 60}, {40, 50, 210}, {128, 128, 128}}};

const std::vector<std::pair<Packing, std::string>> ffmpeg_names{
    {Packing::i420, "yuv420p"}, {Packing::nv12, "nv12"}, {Packing::nv21, "nv21"}, {Packing::yuyv, "yuyv422"},
    {Packing::uyvy, "uyvy422"}, {Packing::rgba, "rgba"}, {Packing::rgbx, "rgb0"}, {Packing::bgra, "bgra"},
    {Packing::bgrx, "bgr0"},    {Packing::rgb, "rgb24"}, {Packing::bgr, "bgr24"}};

Frame colour_bars(FrameFormat format = {.size = card_size}) {
    return painted(format, [&](int x, int /*y*/) { return bars.at(std::min(3, x * 4 / format.size.width)); });
}

std::span<const std::uint8_t> bytes_of(const std::string& text) {
    return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

std::string written(const Frame& frame, const RawFormat& format) {
    std::vector<std::uint8_t> bytes(size_of(format));
    RawWriter{format}(frame, bytes);
    return {bytes.begin(), bytes.end()};
}

class RawVideo : public testing::Test {
protected:
    RawVideo() { write_clip({colour_bars()}, picture); }

    TempDir folder;
    std::string picture = folder / "bars.png";
};

TEST_F(RawVideo, ReadsEachPackingAsFfmpegWritesIt) {
    for (const auto& [packing, name] : ffmpeg_names) {
        const std::optional<Frame> frame =
            RawReader({packing, card_size}, {})(bytes_of(decode(picture, name)));
        ASSERT_TRUE(frame) << name;
        for (int bar = 0; bar < 4; ++bar)
            EXPECT_LE(color_distance(color_at(*frame, 16 * bar + 8, 9), bars.at(bar)), 3) << name;
    }
}

TEST_F(RawVideo, UnpacksEverySampleAsFfmpegDoesOnEveryTarget) {
    for (const Size size : {Size{2, 2}, {7, 5}, {130, 3}, {256, 4}}) {
        for (const auto& [packing, name] : std::span(ffmpeg_names).subspan(1, 4)) {
            const RawFormat format{packing, size};
            // Exactly the picture, so that ASan sees a read past its end.
            std::vector<std::uint8_t> bytes(size_of(format));
            std::ranges::generate(bytes, std::minstd_rand(size.width));
            write_file(folder / "raw", std::string(bytes.begin(), bytes.end()));
            const std::string planar =
                decode(folder / "raw", name.starts_with("nv") ? "yuv420p" : "yuv422p", "null",
                       fmt::format("-f rawvideo -s {}x{} -pix_fmt {}", size.width, size.height, name));
            for (const auto target : hwy::SupportedAndGeneratedTargets()) {
                hwy::SetSupportedTargetsForTest(target);
                const Frame frame = RawReader(format, {})(bytes).value();
                std::string ours;
                for (int plane = 0; plane < 3; ++plane) {
                    const auto [width, height] = frame.format.plane_size(plane);
                    for (int y = 0; y < height; ++y)
                        ours.append(frame.planes[plane].row(y), frame.planes[plane].row(y) + width);
                }
                EXPECT_EQ(ours, planar) << name << " " << size.width << " " << hwy::TargetName(target);
            }
            hwy::SetSupportedTargetsForTest(0);
        }
    }
}

TEST_F(RawVideo, WritesEachPackingAsFfmpegReadsIt) {
    const ColorTags hd{.matrix = Matrix::bt709, .range = Range::limited};
    const ColorTags jpeg{.matrix = Matrix::bt601, .range = Range::full};
    for (const FrameFormat& from : {FrameFormat{card_size},
                                    {card_size, Layout::yuv420, false, hd},
                                    {card_size, Layout::yuv422, false, jpeg}}) {
        for (const auto& [packing, name] : ffmpeg_names) {
            write_file(folder / "raw", written(colour_bars(from), {packing, card_size}));
            const std::string read =
                decode(folder / "raw", "rgba", "null", "-f rawvideo -s 64x32 -pix_fmt " + name);
            for (int bar = 0; bar < 4; ++bar) {
                EXPECT_LE(color_distance(rgba_at(read, 64, 16 * bar + 8, 9), bars.at(bar)), 4)
                    << describe(from) << " " << name;
            }
        }
    }
}

TEST_F(RawVideo, PaddedRowsAndSwappedPlanesReadBack) {
    for (const RawFormat& format : {RawFormat{Packing::yv12, card_size, 96},
                                    {Packing::nv12, card_size, 80},
                                    {Packing::yuyv, card_size, 160}}) {
        const std::optional<Frame> frame =
            RawReader(format, {.mirror = true})(bytes_of(written(colour_bars(), format)));
        ASSERT_TRUE(frame);
        EXPECT_LE(color_distance(color_at(*frame, 56, 31), bars[0]), 3);
    }
}

TEST_F(RawVideo, DamagedBuffersArePassedOver) {
    EXPECT_FALSE(RawReader({Packing::yuyv, card_size}, {})(bytes_of(std::string(64 * 32 * 2 - 1, 'x'))));
    RawReader reader({Packing::mjpeg, card_size}, {});
    EXPECT_FALSE(reader(bytes_of("not a picture")));
    EXPECT_FALSE(reader({}));
    const std::optional<Frame> frame =
        reader(bytes_of(read_file(ffmpeg("-i " + picture + " -q:v 1 -pix_fmt yuvj420p", folder / "a.jpg"))));
    ASSERT_TRUE(frame);
    EXPECT_LE(color_distance(color_at(*frame, 8, 9), bars[0]), 4);
}

TEST_F(RawVideo, LaterJpegFramesAreDecodedAsTheFirstIs) {
    // The last two are not for libjpeg-turbo. Cameras leave out the Huffman tables, which are the standard
    // ones.
    for (const std::string pixels :
         {"yuvj422p", "yuvj420p", "yuvj444p", "yuv422p -strict -1 -color_range tv"}) {
        SCOPED_TRACE(pixels);
        std::string jpeg = read_file(
            ffmpeg("-y -i " + picture + " -q:v 1 -huffman default -pix_fmt " + pixels, folder / "a.jpg"));
        const std::size_t tables = jpeg.find("\xff\xc4");
        jpeg.erase(tables, 2 + 256 * static_cast<std::uint8_t>(jpeg.at(tables + 2)) +
                               static_cast<std::uint8_t>(jpeg.at(tables + 3)));
        RawReader reader({Packing::mjpeg, card_size}, {});
        const Frame first = reader(bytes_of(jpeg)).value();
        for (const std::string& between :
             {jpeg, jpeg.substr(0, jpeg.size() - 60), std::string("no picture")}) {
            reader(bytes_of(between));
            const Frame later = reader(bytes_of(jpeg)).value();
            ASSERT_EQ(later.format, first.format);
            EXPECT_LE(max_difference(later, first), 1);
        }
    }
}

TEST_F(RawVideo, AnotherShapeIsLetterboxedAndAnOddSizeCropped) {
    const std::string boxed = written(flat({.size = {32, 32}}, bars[0]), {Packing::rgba, card_size});
    EXPECT_EQ(rgba_at(boxed, 64, 15, 9), Rgba{});
    EXPECT_LE(color_distance(rgba_at(boxed, 64, 16, 9), bars[0]), 1);
    EXPECT_EQ(rgba_at(boxed, 64, 48, 9), Rgba{});

    const Frame stripes = painted({.size = {65, 33}}, [](int x, int /*y*/) { return bars.at(x % 2); });
    EXPECT_EQ(rgba_at(written(stripes, {Packing::rgba, card_size}), 64, 33, 9), bars[1]);
}

TEST(RawWriter, WritesNothingPastTheEndOfItsBuffer) {
    for (const auto& [packing, name] : ffmpeg_names) {
        for (const int width : {2, 30, 64, 66, 322}) {
            for (const Layout layout : {Layout::yuv420, Layout::rgb}) {
                const RawFormat format{.packing = packing, .size = {width, 6}};
                std::vector<std::uint8_t> bytes(size_of(format) + 256, 0xa5);
                RawWriter{format}(colour_bars({.size = format.size, .layout = layout}),
                                  std::span(bytes).first(size_of(format)));
                EXPECT_EQ(std::ranges::count(std::span(bytes).last(256), 0xa5), 256) << name << " " << width;
            }
        }
    }
}

}  // namespace
}  // namespace gobo::test
