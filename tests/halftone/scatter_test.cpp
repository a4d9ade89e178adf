#include <numeric>
#include <set>

#include "checks.hpp"
#include "random_frames.hpp"
#include "sheet.hpp"

namespace gobo::test {
namespace {

using halftone::jigsaw;
using halftone::Kernel;
using halftone::Point;
using halftone::scatter;

/// The distance from each point to its nearest neighbour.
std::vector<double> gaps(std::vector<Point> points) {
    std::ranges::sort(points, {}, &Point::x);
    const Point* const all = points.data();
    const int count = static_cast<int>(points.size());
    std::vector<double> nearest(count, 1e9);
    for (int i = 0; i < count; ++i) {
        for (const int step : {-1, 1}) {
            for (int j = i + step; j >= 0 && j < count && step * (all[j].x - all[i].x) < nearest[i];
                 j += step)
                nearest[i] = std::min(nearest[i],
                                      std::hypot(double{all[j].x} - all[i].x, double{all[j].y} - all[i].y));
        }
    }
    return nearest;
}

bool all_lit(const std::vector<Point>& points, const Sheet<>& map) {
    return std::ranges::all_of(points, [&](Point point) {
        const int x = static_cast<int>(std::floor(point.x));
        const int y = static_cast<int>(std::floor(point.y));
        return x >= 0 && y >= 0 && x < map.width && y < map.height && map.view().row(y)[x] > 0;
    });
}

TEST(Scatter, GivesExactlyTheCountAndNoneOnBlack) {
    Dice dice(1);
    const auto names = Kernel::names();
    for (int round = 0; round < 120; ++round) {
        const int sparseness = dice.between(1, 3) * dice.between(1, 9);
        const int brightest = dice.one_in(3) ? 2 : 255;
        Sheet<> map =
            Sheet<>::of(dice.one_in(8) ? 1 : dice.between(1, 200), dice.between(1, 120), [&](int x, int y) {
                return (x / 9 + y / 7) % 3 > 0 && dice.one_in(sparseness) ? dice.between(0, brightest) : 0;
            });
        map.cells.back() = 1;
        const halftone::ScatterOptions options{
            .count = dice.between(1, 30) * dice.between(1, 3) * dice.between(1, 9),
            .kernel = Kernel::parse(names[round % 2 == 0 ? 0 : round / 2 % names.size()]),
            .noise = dice.between(0, 2) / 2.0,
            .jitter = dice.between(0, 2) / 2.0,
            .seed = dice.byte()};
        SCOPED_TRACE(round);
        const std::vector<Point> points = scatter(map.view(), options);
        ASSERT_EQ(points.size(), options.count);
        ASSERT_TRUE(all_lit(points, map));
        ASSERT_GT(std::ranges::min(gaps(points)), 0);
    }
}

TEST(Scatter, FindsTheFewLitPixelsOfALargeMap) {
    Sheet<> map(2000, 2000);
    for (int i = 0; i < 1600; ++i) map.cells[i * 2477] = 255;
    const std::vector<Point> points = scatter(map.view(), {.count = 3});
    EXPECT_EQ(points.size(), 3);
    EXPECT_TRUE(all_lit(points, map));
    EXPECT_REFUSED(scatter(map.view(), {.count = 1'000'000}), Error, "cannot fit");
    EXPECT_REFUSED(scatter(Sheet<>(9, 9).view()), Error, "all black");
}

TEST(Scatter, FollowsTheSeed) {
    const auto with = [](std::uint64_t seed) {
        return scatter(Sheet<>(64, 64, 9).view(), {.count = 99, .seed = seed});
    };
    EXPECT_EQ(with(4), with(4));
    EXPECT_NE(with(4), with(5));
}

TEST(Scatter, IsEvenAtAnyDensity) {
    for (const int count : {300, 2000, 20'000}) {
        for (const std::uint64_t seed : {0, 1, 2}) {
            double sum = 0;
            for (const double gap :
                 gaps(scatter(Sheet<>(800, 600, seed == 1 ? 3 : 255).view(), {.count = count, .seed = seed})))
                sum += gap;
            EXPECT_THAT(sum / count * 2 * std::sqrt(count / 480'000.0),
                        testing::AllOf(testing::Gt(1.6), testing::Lt(1.95)))
                << count;
        }
    }
}

TEST(Scatter, IsEvenInEachRegionOfAMap) {
    for (const int shade : {1, 4, 12, 31, 64, 128, 200}) {
        for (const bool sparse_first : {false, true}) {
            const auto is_white = [&](double x) { return sparse_first ? x >= 600 : x < 300; };
            const Sheet<> map = Sheet<>::of(900, 600, [&](int x, int) { return is_white(x) ? 255 : shade; });
            const std::vector<Point> all = scatter(map.view(), {.count = shade < 20 ? 20'000 : 3000});
            for (const bool white : {false, true}) {
                std::vector<Point> part = all;
                std::erase_if(part, [&](Point point) { return is_white(point.x) != white; });
                const std::vector<double> nearest = gaps(part);
                const auto count = static_cast<double>(part.size());
                const double area = white ? 180'000 : 360'000;
                EXPECT_GT(std::reduce(nearest.begin(), nearest.end()) / count * 2 * std::sqrt(count / area),
                          1.55)
                    << shade << " " << white;
            }
        }
    }
}

TEST(Scatter, EachBandOfARampGetsItsShareWhicheverWayItRuns) {
    for (int way = 0; way < 4; ++way) {
        const auto along = [way](double x, double y) {
            return way % 2 == 0 ? (way < 2 ? x : y) : 1000 - (way < 2 ? x : y);
        };
        const Sheet<> ramp = Sheet<>::of(
            1000, 1000, [&](int x, int y) { return std::lround(along(x + 0.5, y + 0.5) * 0.255); });
        std::array<int, 10> counts{};
        for (const Point point : scatter(ramp.view(), {.count = 100'000}))
            ++counts.at(static_cast<int>(along(point.x, point.y) / 100));
        for (int band = 0; band < 10; ++band)
            EXPECT_NEAR(counts[band] / (1000.0 * (2 * band + 1)), 1, 0.02) << way << " " << band;
    }
}

TEST(Scatter, WithoutACountEachWhitePixelIsAPoint) {
    const Sheet<> map = Sheet<>::of(90, 50, [](int x, int) { return x; });
    Sheet<> marked(90, 50);
    for (const Point point : scatter(map.view(), {.noise = 0, .jitter = 1}))
        marked.grid().row(static_cast<int>(point.y))[static_cast<int>(point.x)] += 255;
    EXPECT_EQ(marked.cells, dithered({}, map).cells);
}

TEST(Scatter, KeepsItsDistanceOrRefuses) {
    const Sheet<> islands =
        Sheet<>::of(300, 100, [](int x, int) { return x < 100 ? 255 : (x < 200 ? 0 : 10); });
    for (const double distance : {0.001, 3.0, 6.0}) {
        const std::vector<Point> points = scatter(islands.view(), {.count = 500, .min_distance = distance});
        EXPECT_EQ(points.size(), 500);
        EXPECT_TRUE(all_lit(points, islands));
        EXPECT_GE(std::ranges::min(gaps(points)), distance);
    }
    EXPECT_GE(std::ranges::min(gaps(scatter(islands.view(), {.min_distance = 4}))), 4);
    EXPECT_REFUSED(scatter(islands.view(), {.count = 100, .min_distance = 18}), Error, "cannot fit");
    EXPECT_REFUSED(scatter(islands.view(), {.count = 1'000'000, .min_distance = 1}), Error, "cannot fit");
}

TEST(Jigsaw, EachPieceHasItsOwnPlaceAroundAClearCentre) {
    for (const Size size : {Size{2, 2}, {3, 3}, {2, 5}, {3, 2}, {10, 8}, {41, 2}, {50, 40}}) {
        for (std::uint64_t seed = 0; seed < 8; ++seed) {
            std::set<std::pair<float, float>> taken;
            const std::vector<Point> places = jigsaw(size.width, size.height, {.seed = seed});
            for (const auto [x, y] : places) {
                taken.emplace(std::floor(x), std::floor(y));
                const float across = (std::abs(x - size.width) - 0.5F) / size.width;
                const float down = (std::abs(y - size.height) - 0.5F) / size.height;
                ASSERT_THAT(std::max(across, down), testing::AllOf(testing::Ge(0.5), testing::Lt(1)));
            }
            EXPECT_EQ(places.size(), size.width * size.height);
            EXPECT_EQ(taken.size(), places.size());
        }
    }
    EXPECT_FALSE(std::ranges::is_sorted(jigsaw(10, 8), {}, &Point::y));
}

}  // namespace
}  // namespace gobo::test
