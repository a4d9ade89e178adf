#include <dshow.h>
// After dshow.h, which it needs.
#include <dvdmedia.h>

#include "camera_rig.hpp"
#include "checks.hpp"

namespace gobo::test {
namespace {

template <class Header>
std::optional<dshow::SampleLayout> layout_for(const GUID& subtype, Size size, Header header = {}) {
    header.bmiHeader = {.biWidth = size.width, .biHeight = size.height};
    return dshow::layout_of(
        {.majortype = MEDIATYPE_Video,
         .subtype = subtype,
         .formattype = std::is_same_v<Header, VIDEOINFOHEADER> ? FORMAT_VideoInfo : FORMAT_VideoInfo2,
         .cbFormat = sizeof header,
         .pbFormat = reinterpret_cast<BYTE*>(&header)});
}

TEST(DirectShow, MediaTypesAreReadAsWebcamsWriteThem) {
    const auto plain = layout_for<VIDEOINFOHEADER>;
    EXPECT_EQ(plain(MEDIASUBTYPE_MJPG, {1280, 720}, {})->format.packing, Packing::mjpeg);
    EXPECT_FALSE(plain(MEDIASUBTYPE_YUY2, {640, 480}, {})->is_bottom_up);
    EXPECT_TRUE(plain(MEDIASUBTYPE_RGB24, {322, 240}, {})->is_bottom_up);
    EXPECT_EQ(plain(MEDIASUBTYPE_RGB24, {322, 240}, {})->format.stride, 968);
    EXPECT_FALSE(plain(MEDIASUBTYPE_RGB32, {320, -240}, {})->is_bottom_up);
    EXPECT_FALSE(plain(MEDIASUBTYPE_RGB565, {320, 240}, {}));
    EXPECT_FALSE(plain(MEDIASUBTYPE_YUY2, {320, INT_MIN}, {}));

    VIDEOINFOHEADER2 tagged{};
    tagged.dwControlFlags = 0x80 | 1 << 12 | 1 << 15;
    EXPECT_EQ(layout_for(MEDIASUBTYPE_NV12, {1920, 1080}, tagged)->format.tags,
              (ColorTags{.matrix = Matrix::bt709, .range = Range::full}));

    EXPECT_EQ(dshow::rate_of(333'333), (Rate{30, 1}));
    EXPECT_EQ(dshow::rate_of(333'667), (Rate{30'000, 1001}));
    EXPECT_EQ(dshow::rate_of(1'333'333).fps(), 7.5);
}

TEST(DirectShow, TheNearestModeIsChosen) {
    const StopFlag stop = false;
    const auto described = [&](const SourceOptions& options) {
        return camera_input("gobo", options).open(stop)->describe();
    };
    EXPECT_EQ(described({}), "camera Gobo Camera, 1280x720 i420 30 fps");
    EXPECT_EQ(described({.size = Size{1800, 1000}, .rate = Rate{60, 1}}),
              "camera Gobo Camera, 1920x1080 i420 60 fps");
    EXPECT_REFUSED(camera_input("brio", {}), Error, "there is Gobo Camera");
}

TEST(DirectShow, GoboCameraNeverFeedsItself) {
    {
        const StopFlag stop = false;
        const auto source = camera_input("gobo", {}).open(stop);
        EXPECT_REFUSED(feed_camera({320, 240}), Error, "would feed itself");
    }
    const auto sink = feed_camera({320, 240});
    EXPECT_REFUSED(camera_input("", {}), Error, "there is no camera, and Gobo Camera would feed itself");
    EXPECT_REFUSED(camera_input("gobo", {}), Error, "would feed itself");
}

}  // namespace
}  // namespace gobo::test
