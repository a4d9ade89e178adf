#include "installed.hpp"

namespace gobo::test {
namespace {

using testing::HasSubstr;
using testing::Not;

std::string build_example(const std::string& name, const std::string& options) {
    return fmt::format(
        R"(cmake -G Ninja -S "$SOURCE/examples/{}" -B build -DCMAKE_PREFIX_PATH="$PREFIX" {} >&2 )"
        R"(-DCMAKE_CXX_COMPILER="{}" -DCMAKE_CXX_COMPILER_LAUNCHER="{}"; ninja -j2 -C build >&2; )",
        name, options, GOBO_COMPILER, GOBO_LAUNCHER);
}

constexpr const char* only_highway = "-DCMAKE_DISABLE_FIND_PACKAGE_{fmt,PkgConfig,Freetype}=ON";

TEST_F(Installed, TheProgramRunsAndNoFileNamesWhereItWasBuilt) {
    EXPECT_EQ(sh("gobo run demo --preset matrix -e crt --frames 3 -o out.mp4;"
                 "ffprobe -show_entries stream=nb_frames -of csv=p=0 out.mp4"),
              "3\n");
    EXPECT_EQ(attempt(R"(grep -rlIF -e "$SOURCE/" -e /first/ "$PREFIX")").out, "");
}

TEST_F(Installed, TheManPageHasEveryOptionAndEffect) {
    const Outcome page = attempt("MANWIDTH=100 man --warnings gobo");
    EXPECT_EQ(page.err, "");
    for (const char* text : {"-o, --output OUTPUT", "--min-distance PIXELS", "kernel=floyd-steinberg",
                             "sweetie-16", "'X 7 / 3 5 1 : 16'", "gobo run camera -e ascii -o vcam"})
        EXPECT_THAT(page.out, HasSubstr(text));
}

TEST_F(Installed, TheManualsLinksLeadToItsOwnFiles) {
    EXPECT_EQ(sh(R"sh(cd "$PREFIX/share/doc/gobo"
        grep -oP '\]\(\K(?!http)[^)#]+' *.md docs/*.md |
            while IFS=: read -r page link; do [ -e "$(dirname "$page")/$link" ] || echo "$page $link"; done)sh"),
              "");
}

TEST_F(Installed, TheDesktopEntryIsValidAndHasItsIcon) {
    EXPECT_EQ(sh(R"(cd "$PREFIX/share"; desktop-file-validate applications/gobo.desktop
                    test -s "icons/hicolor/scalable/apps/$(sed -n s/^Icon=//p applications/gobo.desktop).svg")"),
              "");
}

TEST_F(Installed, AGameFindsHalftoneAlone) {
    EXPECT_THAT(sh(build_example("forest", only_highway) + "build/forest"), HasSubstr("\n120 trees"));
    EXPECT_THAT(sh("ldd build/forest"), Not(testing::ContainsRegex("libav|GL|freetype")));
}

TEST_F(Installed, AGameBuildsHalftoneAloneFromSource) {
    const std::string options =
        " -DCMAKE_BUILD_TYPE=Debug -DCMAKE_UNITY_BUILD=ON -DCMAKE_CXX_FLAGS=-DHWY_COMPILE_ONLY_STATIC"
        R"( -DGOBO_REPOSITORY=unused -DFETCHCONTENT_SOURCE_DIR_GOBO="$SOURCE")";
    EXPECT_THAT(sh(build_example("forest", only_highway + options) + "build/forest"),
                HasSubstr("\n120 trees"));
}

TEST_F(Installed, AProgramFindsTheEngineWhichCanGoIntoASharedLibrary) {
    sh(build_example("ripples", "") + "build/ripples >ripples.ppm");
    EXPECT_THAT(sh("ldd build/ripples"), Not(testing::ContainsRegex("libav|GL")));
    const std::string luma = sh("ffmpeg -i ripples.ppm -f rawvideo -pix_fmt gray -");
    EXPECT_EQ(luma.size(), 640 * 360);
    // Glyphs have many sharp edges, which the rings do not.
    int steps = 0;
    for (std::size_t i = 1; i < luma.size(); ++i)
        steps += std::abs(static_cast<std::uint8_t>(luma[i]) - static_cast<std::uint8_t>(luma[i - 1])) > 40
                     ? 1
                     : 0;
    EXPECT_GT(steps, 640 * 360 / 12);
    sh(GOBO_COMPILER
       R"( -shared -o plugin.so -Wl,--whole-archive "$PREFIX"/lib*/libgobo_*.a -Wl,--no-whole-archive)");
}

}  // namespace
}  // namespace gobo::test
