#include <nlohmann/json.hpp>

#include "program.hpp"

namespace gobo::test {
namespace {

using namespace std::string_literals;
using nlohmann::json;

class ScatterCli : public Cli {
protected:
    /// The rows below the header, which must be this one.
    static std::vector<std::vector<double>> rows_of(const std::string& csv, const std::string& header) {
        const std::vector<std::string> lines = split(csv, '\n');
        EXPECT_EQ(lines.at(0), header);
        std::vector<std::vector<double>> rows(lines.size() - 1);
        for (std::size_t i = 0; i < rows.size(); ++i) {
            for (const std::string& field : split(lines[i + 1], ',')) rows[i].push_back(std::stod(field));
        }
        return rows;
    }

    std::string pixels_of(const std::string& name) {
        return output_of({"ffmpeg", "-v", "error", "-i", name, "-pix_fmt", "rgba", "-f", "rawvideo", "-"},
                         here);
    }

    /// As Tiled draws it.
    std::string rasterized(const std::string& map) {
        output_of({"env", "QT_QPA_PLATFORM=offscreen", "tmxrasterizer", map, "tiled.png"}, here);
        return pixels_of("tiled.png");
    }
};

TEST_F(ScatterCli, EveryFormatHoldsTheSamePoints) {
    const std::string csv =
        ok("scatter --size 200x120 --count 40 --seed 3 -o a.CSV -o a.json -o a.tmj -o a.png -o -");
    EXPECT_EQ(read_file(folder / "a.CSV"), csv);
    const auto rows = rows_of(csv, "x,y");
    const json points = json::parse(read_file(folder / "a.json")).at("points");
    const json objects = json::parse(read_file(folder / "a.tmj")).at("layers").at(0).at("objects");
    const std::string preview = pixels_of("a.png");
    ASSERT_EQ(rows.size(), 40);
    for (std::size_t i = 0; i < rows.size(); ++i) {
        for (const json& point : {points.at(i), objects.at(i)})
            EXPECT_THAT(rows[i], testing::ElementsAre(point.at("x"), point.at("y")));
        EXPECT_EQ(preview.at(4 * (static_cast<int>(rows[i][1]) * 200 + static_cast<int>(rows[i][0]))),
                  '\xff');
    }
    const std::string drawn = rasterized("a.tmj");
    EXPECT_EQ(drawn.size(), 200 * 120 * 4);
    EXPECT_NE(drawn.find_first_not_of('\0'), std::string::npos);
    EXPECT_EQ(gobo("scatter --size 9x9 --count 1 -o b.csv -o a.png").status, 1);
    EXPECT_FALSE(std::filesystem::exists(folder / "b.csv"));
}

TEST_F(ScatterCli, TheMapCanBeInvertedStretchedAndSeeThrough) {
    write_file(
        folder / "map.pam",
        "P7\nWIDTH 3\nHEIGHT 1\nDEPTH 2\nMAXVAL 255\nTUPLTYPE GRAYSCALE_ALPHA\nENDHDR\n\x40\xff\xc0\xff\xff\x00"s);
    ok("run map.pam -o map.png");
    const auto shares = [&](const std::string& options) {
        std::array<int, 3> counts{};
        for (const auto& row : rows_of(ok("scatter map.png --count 400" + options), "x,y"))
            ++counts.at(static_cast<int>(row[0]));
        return counts;
    };
    const auto about = [](int count) {
        return testing::AllOf(testing::Gt(count - 9), testing::Lt(count + 9));
    };
    EXPECT_THAT(shares(""), testing::ElementsAre(about(100), about(300), 0));
    EXPECT_THAT(shares(" --invert"), testing::ElementsAre(about(300), about(100), 0));
    EXPECT_THAT(shares(" --normalize"), testing::ElementsAre(0, 400, 0));
    for (const auto& row : rows_of(ok("scatter map.png --normalize --size 100x30 --count 400"), "x,y"))
        EXPECT_EQ(static_cast<int>(row[0] * 0.03), 1);
    ok("run --size 8x8 -o black.png");
    EXPECT_THAT(gobo("scatter black.png --count 5").err, testing::HasSubstr("all black"));
    EXPECT_THAT(gobo("scatter black.png --invert -y -o black.png").err, testing::HasSubstr("also the input"));
}

TEST_F(ScatterCli, LevelsAreTilesThatTiledDraws) {
    write_file(folder / "map.pgm", "P5 3 2 255\n\x00\x55\xaa\xff\xff\x00"s);
    ok("run map.pgm -o map.png");
    EXPECT_EQ(ok("scatter map.png --levels 4 -o - -o a.json -o a.png", {"-o", "a \"[]\" b.tmj"}),
              "x,y,level\n0,0,0\n1,0,1\n2,0,2\n0,1,3\n1,1,3\n2,1,0\n");
    EXPECT_EQ(json::parse(read_file(folder / "a.json")).at("grid"), json({{0, 1, 2}, {3, 3, 0}}));
    EXPECT_EQ(pixels_of("a.png"), pixels_of("map.pgm"));
    const std::string drawn = rasterized("a \"[]\" b.tmj");
    const std::string tiles = pixels_of("a \"[]\" b.tiles-4.png");
    ASSERT_EQ(drawn.size(), 48 * 32 * 4);
    for (int level = 0; level < 3; ++level)
        EXPECT_EQ(drawn.substr(64 * level, 4), tiles.substr(64 * level, 4));
    EXPECT_EQ(drawn.substr(16 * 48 * 4, 4), tiles.substr(64 * 3, 4));

    write_file(folder / "c.tiles-4.png", "painted");
    ok("scatter map.png --levels 4 -y -o c.tmj");
    EXPECT_EQ(read_file(folder / "c.tiles-4.png"), "painted");
}

TEST_F(ScatterCli, AJigsawNamesEachPiece) {
    const auto rows = rows_of(ok("scatter --jigsaw 10x8 --size 2000x800 -o - -o a.tmj -o a.png -o a.json"),
                              "x,y,piece,column,row");
    ASSERT_EQ(rows.size(), 80);
    EXPECT_THAT(rows[13], testing::ElementsAre(testing::_, testing::_, 13, 3, 1));
    for (const auto& row : rows) EXPECT_TRUE(std::abs(row[0] - 1000) >= 550 || std::abs(row[1] - 400) >= 225);
    EXPECT_EQ(json::parse(read_file(folder / "a.json")).at("points").at(13).at("x"), rows[13][0]);
    EXPECT_EQ(rasterized("a.tmj").size(), pixels_of("a.png").size());
}

}  // namespace
}  // namespace gobo::test
