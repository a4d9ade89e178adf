#include "float_picture.hpp"
#include "program.hpp"

namespace gobo::test {
namespace {

using testing::HasSubstr;

class SkinCli : public Cli {
protected:
    FloatPicture channel(const std::string& name, int side, int index) {
        const std::string bytes = output_of(
            {"ffmpeg", "-v", "error", "-i", name, "-pix_fmt", "rgb24", "-f", "rawvideo", "-"}, here);
        return {reinterpret_cast<const std::uint8_t*>(&bytes.at(index)), side, side, 3};
    }
};

TEST_F(SkinCli, TheBackOfTheHeadShowsNoLine) {
    GOBO_DATA_OR_SKIP(head, "mesh/head");
    const auto roughness = [&](const std::string& seams) {
        const Outcome outcome = gobo(
            "run --size 96x96 -y -o a.png -e skin flip_v=on yaw=180 light_yaw=150 zoom=14 center=0.5,0.25 "
            "shine=0 seams=" +
                seams,
            {"mesh=" + head + "/LeePerrySmith.glb"});
        EXPECT_EQ(outcome.err, "");
        const FloatPicture red = channel("a.png", 96, 0);
        return (red - red.blurred(4)).cropped(12, 12, 72, 72).rms();
    };
    EXPECT_LT(roughness("on"), 0.5);
    EXPECT_GT(roughness("off"), 2);
}

TEST_F(SkinCli, MapsAreUprightAndEachMaterialKeepsItsOwn) {
    write_file(
        folder / "a.obj",
        "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 2 0 0\nv 0 2 0\nv 1 2 0\nv 2 2 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"
        "usemtl pic\nf 1/1 2/2 5/3 4/4\nusemtl green\nf 2/1 3/2 6/3 5/4\n");
    write_file(folder / "a.mtl", "newmtl pic\nmap_Kd top.png\nnewmtl green\nKd 0 1 0\n");
    const std::string draw =
        "run --size 32x32 -y -o a.png -e skin mesh=a.obj lightmap=128 yaw=0 pitch=0 light_yaw=0 "
        "light_pitch=60 shine=0";
    EXPECT_THAT(gobo(draw).err, HasSubstr("without the texture 'top.png'"));
    const auto make = [&](const char* name, const std::string& color) {
        output_of({"ffmpeg", "-v", "error", "-f", "lavfi", "-i",
                   "color=s=8x8:r=1:d=1,format=rgb24,geq=" + color, name},
                  here);
    };
    make("top.png", "r='255*lt(Y,4)':g=0:b=0");
    make("up.png", "r=128:g=218:b=218");
    const auto level = [&](const std::string& more, int index, int x, int y) {
        EXPECT_EQ(gobo(draw + more).err, "");
        return channel("a.png", 32, index).cropped(x, y, 2, 2).mean();
    };
    EXPECT_GT(level("", 0, 8, 8), 150);
    EXPECT_LT(level(" flip_v=on", 0, 8, 8), 10);
    const double flat = level("", 1, 22, 8);
    EXPECT_GT(flat, 150);
    EXPECT_GT(level(" normal=up.png", 1, 22, 8), flat + 15);
}

TEST_F(SkinCli, ABackgroundThatTheVideoHidesBringsAWarning) {
    const std::string command = "run --size 16x16 --frames 2 -o null -e skin lightmap=64 background=ff0000";
    EXPECT_THAT(split(gobo(command).err, '\n'), testing::ElementsAre(HasSubstr("set input=none")));
    EXPECT_EQ(gobo(command + " input=none").err, "");
}

TEST_F(SkinCli, ATextureRepeatsOverTiledUvsAndVertexColoursShow) {
    output_of({"ffmpeg", "-v", "error", "-f", "lavfi", "-i",
               "color=s=32x32:r=1:d=1,format=rgb24,geq=r='255*lt(X,16)':g='255*gte(X,16)':b=0", "halves.tga"},
              here);
    const auto draw = [&](const std::string& mesh, const std::string& more) {
        write_file(folder / "a.obj", mesh);
        EXPECT_EQ(
            gobo("run --size 64x64 -y -o a.png -e skin mesh=a.obj lightmap=128 yaw=0 pitch=0 light_yaw=0 "
                 "shine=0" +
                 more)
                .err,
            "");
        const FloatPicture redness = channel("a.png", 64, 0) - channel("a.png", 64, 1);
        std::string stripes = " ";
        for (int x = 0; x < 64; ++x) {
            const double lead = redness.cropped(x, 32, 1, 1).mean();
            if (const char color = lead > 0 ? 'r' : 'g'; std::abs(lead) > 50 && color != stripes.back())
                stripes += color;
        }
        return stripes;
    };
    EXPECT_EQ(
        draw("v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt -1 0\nvt 1.9 0\nvt 1.9 3\nvt -1 3\nf 1/1 2/2 3/3 4/4\n",
             " albedo=halves.tga"),
        " rgrgrg");
    EXPECT_EQ(draw("v 0 0 0 0 1 0\nv 1 0 0 1 0 0\nv 1 1 0 1 0 0\nv 0 1 0 0 1 0\nf 1 2 3 4\n", ""), " gr");
}

TEST_F(SkinCli, OverlappingUvsMatterOnlyToABakedLightmap) {
    write_file(folder / "a.obj",
               "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nvt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\nf 1/1 4/2 3/3\n");
    const std::string draw = "run --size 16x16 --frames 2 -o null -e skin mesh=a.obj lightmap=64";
    EXPECT_EQ(gobo(draw).err, "");
    const Outcome outcome = gobo(draw + " view=baked");
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(split(outcome.err, '\n'), testing::ElementsAre(HasSubstr("overlap on 100%")));
}

}  // namespace
}  // namespace gobo::test
