#include "camera_mode.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace gobo::test {
namespace {

using enum Packing;

/// As a common USB 2 webcam lists them.
const std::vector<CameraMode> webcam{
    {yuyv, {640, 480}, {30}},    {yuyv, {640, 360}, {30}},   {yuyv, {1280, 720}, {10}},
    {yuyv, {1920, 1080}, {5}},   {mjpeg, {640, 480}, {30}},  {mjpeg, {640, 360}, {30}},
    {mjpeg, {1280, 720}, {60}},  {mjpeg, {1280, 720}, {30}}, {mjpeg, {1280, 720}, {15}},
    {mjpeg, {1920, 1080}, {30}}, {grey, {1280, 720}, {30}}};

std::string best(const SourceOptions& options) {
    return describe(best_mode(webcam, options));
}

TEST(CameraMode, MjpegAt30BeatsYuyvAt10) {
    EXPECT_EQ(best({}), "1280x720 mjpeg 30 fps");
    EXPECT_EQ(best({.size = Size{1920, 1080}}), "1920x1080 mjpeg 30 fps");
}

TEST(CameraMode, RawWinsWhereItIsFastEnough) {
    EXPECT_EQ(best({.size = Size{640, 480}}), "640x480 yuyv 30 fps");
    EXPECT_EQ(best({.rate = Rate{10}}), "1280x720 yuyv 10 fps");
}

TEST(CameraMode, ASizeBetweenModesIsScaledDownFromOneOfItsShape) {
    EXPECT_EQ(best({.size = Size{960, 540}}), "1280x720 mjpeg 30 fps");
    EXPECT_EQ(best({.size = Size{320, 240}}), "640x480 yuyv 30 fps");
    EXPECT_EQ(best({.size = Size{0, 1080}}), "1920x1080 mjpeg 30 fps");
    EXPECT_EQ(best({.rate = Rate{60}}), "1280x720 mjpeg 60 fps");
}

TEST(CameraMode, AModeThatIsAskedForExactlyIsChosenInAnyOrder) {
    std::vector<CameraMode> modes = webcam;
    std::mt19937 random(1);
    for (const CameraMode& wanted : webcam) {
        std::ranges::shuffle(modes, random);
        const CameraMode chosen = best_mode(modes, {.size = wanted.size, .rate = wanted.rate});
        EXPECT_EQ(chosen.size, wanted.size);
        EXPECT_EQ(chosen.rate, wanted.rate);
    }
}

}  // namespace
}  // namespace gobo::test
