#include "checks.hpp"
#include "device_choice.hpp"
#include "device_node.hpp"

namespace gobo::test {
namespace {

using namespace v4l2;

VideoDevice camera(int number, const std::string& name, const std::string& bus,
                   Packing packing = Packing::yuyv) {
    return {.path = "/dev/video" + std::to_string(number),
            .name = name,
            .bus = bus,
            .captures = true,
            .modes = {{packing, {640, 480}}}};
}

VideoDevice vcam(int number, const std::string& name, bool free) {
    VideoDevice device = camera(number, name, "platform:v4l2loopback-" + std::to_string(number));
    device.is_virtual = true;
    device.takes_output = free;
    device.captures = !free;
    return device;
}

const std::vector<VideoDevice> laptop{vcam(0, "OBS Virtual Camera", false),
                                      camera(1, "Integrated Camera", "usb-8", Packing::grey),
                                      camera(2, "Integrated Camera", "usb-8"),
                                      camera(4, "HD Pro Webcam C920", "usb-1"),
                                      vcam(9, "Spare", true),
                                      vcam(10, "Gobo", true)};

TEST(CameraChoice, TheDefaultIsARealCameraThatSeesColour) {
    EXPECT_EQ(choose_camera(laptop, "").path, "/dev/video2");
    EXPECT_REFUSED(choose_camera({laptop[0]}, ""), Error, "camera:/dev/video0");
}

TEST(CameraChoice, ANameFindsOneOrSaysWhyNot) {
    EXPECT_EQ(choose_camera(laptop, "c920").path, "/dev/video4");
    EXPECT_EQ(choose_camera(laptop, "INTEGRATED").path, "/dev/video2");
    EXPECT_EQ(choose_camera(laptop, "usb-1").path, "/dev/video4");
    EXPECT_EQ(choose_camera(laptop, "/dev/video1").path, "/dev/video1");
    EXPECT_REFUSED(choose_camera(laptop, "cam"), Error, "more than one");
    EXPECT_REFUSED(choose_camera(laptop, "brio"), Error, "HD Pro Webcam C920");
    EXPECT_REFUSED(choose_camera(laptop, "0"), UsageError, "/dev/video0");
    EXPECT_REFUSED(choose_camera(laptop, "Spare"), Error, "nothing is feeding");
    EXPECT_REFUSED(choose_camera(laptop, "/dev/null"), Error, "not a video device");
}

TEST(CameraChoice, AfterASwapTheSameCameraIsFoundOrNone) {
    const std::vector then{camera(0, "Brio", "usb-1"), camera(2, "C920", "usb-2")};
    const std::vector swapped{camera(0, "C920", "usb-2"), camera(2, "Brio", "usb-7")};
    EXPECT_EQ(choose_camera(swapped, "brio").path, "/dev/video2");
    EXPECT_EQ(find_again(then[0], then, swapped).path, "/dev/video2");
    EXPECT_REFUSED(find_again(then[0], then, {swapped[0]}), Error, "is gone");

    const std::vector twins{camera(0, "Brio", "usb-1"), camera(2, "Brio", "usb-2")};
    EXPECT_REFUSED(find_again(twins[0], twins, {camera(0, "Brio", "usb-2")}), Error, "is gone");
    EXPECT_REFUSED(find_again(laptop[2], laptop, {laptop[1]}), Error, "is gone");
}

TEST(VcamChoice, AFreeOneIsTakenAndABusyOneRefused) {
    EXPECT_EQ(choose_vcam(laptop, "").path, "/dev/video10");
    EXPECT_EQ(choose_vcam(laptop, "spare").path, "/dev/video9");
    EXPECT_REFUSED(choose_vcam(laptop, "obs"), Error, "another program is feeding");
    EXPECT_REFUSED(choose_vcam({laptop[2]}, ""), Error, "sudo modprobe v4l2loopback exclusive_caps=1");
}

TEST(V4l2, ANodeOfAMediaControllerIsNoCamera) {
    v4l2_capability about{.capabilities = V4L2_CAP_DEVICE_CAPS | V4L2_CAP_VIDEO_CAPTURE,
                          .device_caps = V4L2_CAP_VIDEO_CAPTURE | V4L2_CAP_STREAMING};
    EXPECT_TRUE(v4l2::device_of("/dev/video0", about).captures);
    about.device_caps |= V4L2_CAP_IO_MC;
    EXPECT_FALSE(v4l2::device_of("/dev/video0", about).captures);
}

}  // namespace
}  // namespace gobo::test
