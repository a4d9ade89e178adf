#include "painter.hpp"

#include <gtest/gtest.h>

#include <random>

#include "frames.hpp"

namespace gobo::demo {
namespace {

constexpr Color white = rgb(0xffffff);

Frame black(Size size) {
    return test::flat({.size = size}, {0, 0, 0});
}

/// The share of a pixel that lies inside the triangle, by counting points.
double sampled_coverage(const Shape& triangle, int x, int y) {
    constexpr int side = 32;
    int inside = 0;
    for (int row = 0; row < side; ++row) {
        for (int column = 0; column < side; ++column) {
            const Point p{x + (column + 0.5F) / side, y + (row + 0.5F) / side};
            int to_the_left = 0;
            for (int edge = 0; edge < 3; ++edge) {
                const Corner a = triangle[edge];
                const Corner b = triangle[(edge + 1) % 3];
                to_the_left += (b.x - a.x) * (p.y - a.y) < (b.y - a.y) * (p.x - a.x) ? 1 : 0;
            }
            inside += to_the_left % 3 == 0 ? 1 : 0;
        }
    }
    return 1.0 * inside / (side * side);
}

TEST(Painter, CoverageMatchesPointSamplingInsideAndPastTheFrame) {
    std::mt19937 random(1);
    std::uniform_real_distribution<float> place(-6, 14);
    for (int round = 0; round < 100; ++round) {
        Shape triangle(3);
        for (Corner& corner : triangle) corner = {place(random), place(random)};
        const Frame frame = black({8, 7});
        Painter(frame).fill(triangle, white);
        for (int y = 0; y < 7; ++y) {
            for (int x = 0; x < 8; ++x) {
                ASSERT_NEAR(test::color_at(frame, x, y).g / 255.0, sampled_coverage(triangle, x, y), 0.05)
                    << "round " << round << " at " << x << "," << y;
            }
        }
    }
}

TEST(Painter, ACircleHasItsArea) {
    const Frame frame = black({64, 64});
    Painter(frame).fill(circle({31.3F, 32.6F}, 30), white);
    double area = 0;
    for (int y = 0; y < 64; ++y) {
        for (int x = 0; x < 64; ++x) area += test::color_at(frame, x, y).g / 255.0;
    }
    EXPECT_NEAR(area, std::numbers::pi * 30 * 30, 10);
}

TEST(Painter, ShapeAndPaintFollowTheOriginScaleAndAngle) {
    const Frame frame = black({8, 8});
    // A quarter turn clockwise points x down and y to the left.
    Painter(frame).at({1, 1}, 2).at({2, 0}, 2, turn / 4).fill(box(0, 0, 1, 0.5F), [](Point p) {
        return Color{160 * p.x, 160 * p.y, 200, 0.5F};
    });
    const Frame expected = test::painted(frame.format, [](int x, int y) {
        if (x < 3 || x > 4 || y < 1 || y > 4) return Rgba{};
        return Rgba{static_cast<std::uint8_t>(20 * y - 10), static_cast<std::uint8_t>(90 - 20 * x), 100};
    });
    EXPECT_EQ(test::max_difference(frame, expected), 0);
}

}  // namespace
}  // namespace gobo::demo
