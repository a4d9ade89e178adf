#include "installed.hpp"
#include "loopback.hpp"

namespace gobo::test {
namespace {

/// Files for the names that the manual uses.
constexpr const char* manual_files = R"(
    gobo run demo --size 320x180 --frames 4 -o talk.mp4 -o clip.mov -o clip.mp4 -o set.mp4 -o film.mov \
        -o photo.jpg -o room.jpg -o sprite.png -o skin.jpg -o forest.png -o heights.png
    cp "$SOURCE/tests/fuzz/inputs/mesh/accepted-glb" head.glb
    printf 'GIMP Palette\n0 0 0\n255 128 0\n' >db32.gpl
    printf 'LUT_1D_SIZE 2\n0 0 0.1\n1 0.9 0.8\n' >look.cube
    awk '/^```glsl/ && !done { on = 1; next } on && /^```/ { on = 0; done = 1 } on' \
        "$PREFIX/share/doc/gobo/docs/writing-effects.md" | tee bands.fs MyShader.fs Spectrum.fs >"Bad TV.fs"
    ffmpeg -v error -f lavfi -i sine=d=1 song.mp3
    gobo run --preset matrix --save-preset mine.toml
    mkdir frames photos
    cp photo.jpg photos
    heif-enc photo.jpg -o photo.heic)";

/// Devices and addresses give way to the demo scene and a file. The studio must open its window, and end well
/// when it is interrupted.
constexpr const char* without_devices = R"sh(
    export GOBO_SHADER_PATH=$PWD
    gobo() {
        local words=() last=
        for word; do
            case $last:$word in
                -o:*://* | -o:vcam* | -o:window | -o:pipewire* | -o:spout*) word=sent-${#words[@]}.mp4 ;;
                --osc:*) word=$port ;;
                --audio:mic* | --audio:system) word=song.mp3 ;;
                *:--matrix | --matrix:*) last=$word && continue ;;
                *:camera* | *:spout* | *:pipewire* | *://*) word=demo ;;
            esac
            words+=("$word") last=$word
        done
        case $1 in
            run) command gobo "${words[@]}" --frames 2 -y ;;
            scatter) command gobo "$@" -y ;;
            studio) XDG_STATE_HOME=$PWD/state xvfb-run -a bash -ec 'gobo "$@" &
                timeout 60 xdotool search --sync --onlyvisible --name "^Gobo Studio$"; kill $!; wait $!' - "${words[@]}" ;;
            *) command gobo "$@" ;;
        esac
    }
    gobo-parallel() {
        [ "$1" != -S ] || shift 2
        command gobo-parallel -y "$@"
    }
)sh";

TEST_F(Installed, TheManualsCommandsRun) {
    sh(manual_files);
    const std::vector<std::string> commands = lines_of(sh(R"(cd "$PREFIX/share/doc/gobo"
        sed -n '/^```sh/,/^```$/p' README.md docs/*.md | grep -E '^gobo(-parallel)? ' | grep -v '^gobo doctor')"));
    ASSERT_GT(commands.size(), 35);
    const std::string preamble = "port=" + free_port(SOCK_DGRAM) + without_devices;
    for (const std::string& command : commands) {
        const Outcome outcome = attempt(preamble + command);
        EXPECT_EQ(outcome.status, 0) << command << "\n" << outcome.err;
    }
}

TEST_F(Installed, EveryOptionThatTheManualListsIsTaken) {
    const std::vector<std::string> options = lines_of(sh(R"(cd "$PREFIX/share/doc/gobo/docs"
        for pair in run:command-line scatter:scatter; do
            grep '^| `-' ${pair#*:}.md | cut -d'|' -f2 | grep -oE -- '--[a-z-]+' | sed "s/^/${pair%:*} /"
        done)"));
    ASSERT_GT(options.size(), 30);
    for (const std::string& line : options) {
        const std::size_t space = line.find(' ');
        EXPECT_THAT(lines_of(sh("gobo __complete " + line.substr(0, space) + " - | cut -f1")),
                    testing::Contains(line.substr(space + 1)));
    }
}

}  // namespace
}  // namespace gobo::test
