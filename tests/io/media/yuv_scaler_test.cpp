#include "yuv_scaler.hpp"

#include <gtest/gtest.h>

#include "convert.hpp"
#include "media.hpp"
#include "random_frames.hpp"
#include "resampler.hpp"

namespace gobo::test {
namespace {

using media::make_yuv_scaler;
using media::YuvFilter;

FrameFormat random_yuv(Dice& dice, int least) {
    return {.size = {dice.between(least, 200), dice.between(least, 120)},
            .layout = std::array{Layout::yuv420, Layout::yuv422, Layout::yuv444}.at(dice.between(0, 2))};
}

/// A slope over the picture, whatever its size, as a plane's sample sees it at its middle.
double slope_at(const FrameFormat& format, int plane, int x, int y) {
    const Size shared = format.subsampling(plane);
    return 10 + 5 * plane + 120 * (x + 0.5) * shared.width / format.size.width +
           100 * (y + 0.5) * shared.height / format.size.height;
}

TEST(YuvScaler, EveryPlaneKeepsItsPlaceAtOddSizesToo) {
    Dice dice(1);
    FramePool pool;
    for (int round = 0; round < 60; ++round) {
        const Frame input = pool.make(random_yuv(dice, 24));
        const FrameFormat to = random_yuv(dice, 24);
        SCOPED_TRACE(describe(input.format) + " to " + describe(to));
        for (int plane = 0; plane < 3; ++plane) {
            const auto [width, height] = input.format.plane_size(plane);
            for (int i = 0; i < width * height; ++i)
                input.planes.at(plane).row(i / width)[i % width] =
                    std::lround(slope_at(input.format, plane, i % width, i / width));
        }
        const Frame output = make_yuv_scaler(input.format, to, YuvFilter::bilinear)(input);
        for (int plane = 0; plane < 3; ++plane) {
            const auto [width, height] = to.plane_size(plane);
            double worst = 0;
            // The border bends the slope.
            for (int y = height / 4; y < height * 3 / 4; ++y) {
                for (int x = width / 4; x < width * 3 / 4; ++x)
                    worst = std::max(worst,
                                     std::abs(output.planes.at(plane).row(y)[x] - slope_at(to, plane, x, y)));
            }
            EXPECT_LT(worst, 1.5) << plane;
        }
    }
}

TEST(OddSizes, ColourStaysInPlaceThroughEveryConversion) {
    // At the far corner, chroma that is stretched to fit is off by four levels or more.
    FramePool pool;
    const auto slope = [&](const FrameFormat& format) {
        const Frame rgb =
            painted({.size = format.size, .alpha = format.alpha}, [size = format.size](int x, int y) {
                const auto rise = [](int at, int side) {
                    return static_cast<std::uint8_t>(std::lround(20 + 210 * (at + 0.5) / side));
                };
                return Rgba{rise(x, size.width), 100, rise(y, size.height)};
            });
        return format.is_rgb() ? rgb : reformat(rgb, format, pool);
    };
    const std::vector<FrameFormat> formats{{.size = {15, 13}},
                                           {.size = {15, 13}, .layout = Layout::yuv420},
                                           {.size = {15, 13}, .layout = Layout::yuv420, .alpha = true},
                                           {.size = {15, 13}, .layout = Layout::yuv444},
                                           {.size = {20, 16}, .layout = Layout::yuv420}};
    for (const FrameFormat& from : formats) {
        for (const FrameFormat& to : formats) {
            const Frame input = slope(from);
            const Frame wanted = slope(to);
            std::vector results{make_conversion(from, to)(input)};
            // On its way to RGB, the Resampler repeats chroma.
            if (!to.is_rgb() && !to.alpha) results.push_back(Resampler()(input, {}, to, Filter::linear));
            for (const Frame& got : results) {
                const int x = to.size.width - 5;
                const int y = to.size.height - 5;
                EXPECT_LE(color_distance(color_at(got, x, y), color_at(wanted, x, y)), 3)
                    << describe(from) << " to " << describe(to);
            }
        }
    }
}

TEST(YuvScaler, AFlatFrameStaysFlatDownToOnePixel) {
    for (const YuvFilter filter : {YuvFilter::bilinear, YuvFilter::bicubic}) {
        const std::array<Size, 7> sizes{{{1, 1}, {2, 1}, {1, 3}, {5, 4}, {3, 2000}, {2001, 2}, {640, 360}}};
        for (const Size from : sizes) {
            for (const Size to : sizes) {
                const Frame input = flat({.size = from, .layout = Layout::yuv420}, {200, 90, 30});
                const FrameFormat format{.size = to, .layout = Layout::yuv420};
                EXPECT_EQ(max_difference(make_yuv_scaler(input.format, format, filter)(input),
                                         flat(format, {200, 90, 30})),
                          0)
                    << describe(input.format) << " to " << describe(format);
            }
        }
    }
}

TEST(YuvScaler, RowsNeedNoAlignmentAndMayRunBackwards) {
    Dice dice(2);
    for (int round = 0; round < 20; ++round) {
        const Frame input = random_scene(dice, random_yuv(dice, 1));
        Frame packed{.format = input.format};
        std::array<std::vector<std::uint8_t>, 3> bytes;
        for (int plane = 0; plane < 3; ++plane) {
            const auto [width, height] = input.format.plane_size(plane);
            bytes.at(plane).resize(static_cast<std::size_t>(width) * height);
            packed.planes.at(plane) = round % 2 == 0 ? Plane{bytes.at(plane).data(), width}
                                                     : Plane{&bytes.at(plane).back() + 1 - width, -width};
            copy_plane(input, packed, plane);
        }
        const Conversion scale = make_yuv_scaler(input.format, random_yuv(dice, 1), YuvFilter::bicubic);
        EXPECT_EQ(max_difference(scale(packed), scale(input)), 0);
    }
}

}  // namespace
}  // namespace gobo::test
