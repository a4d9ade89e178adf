// gobo-parallel against one whole run, both lossless.

#include "eventually.hpp"
#include "installed.hpp"
#include "loopback.hpp"

namespace gobo::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Parts : public Installed {
protected:
    /// Five seconds with a gap in the second, and sound.
    void make_clip(const std::string& options) {
        sh("ffmpeg -f lavfi -i \"testsrc2=160x90:30000/1001:d=5,select='not(between(n,27,40))'\" -f lavfi -i "
           "sine=d=5 "
           "-fps_mode passthrough -g 40 " +
           options);
    }

    /// A line for each frame: its hash, and its time in milliseconds.
    std::vector<std::pair<std::string, int>> frames_of(const std::string& file) {
        std::istringstream rows(sh(fmt::format(
            R"(ffmpeg -i {} -map 0:v -fps_mode passthrough -enc_time_base 1:1000 -f framemd5 - |
               awk -F', *' '!/^#/ {{ print $6, $3 }}')",
            file)));
        std::vector<std::pair<std::string, int>> frames;
        for (std::pair<std::string, int> row; rows >> row.first >> row.second;) frames.push_back(row);
        return frames;
    }

    void expect_same_video(const std::string& joined, const std::string& whole) {
        const auto frames = frames_of(joined);
        const auto expected = frames_of(whole);
        ASSERT_GT(expected.size(), 100);
        ASSERT_EQ(frames.size(), expected.size());
        for (std::size_t i = 0; i < frames.size(); ++i) {
            ASSERT_EQ(frames[i].first, expected[i].first) << i;
            ASSERT_NEAR(frames[i].second, expected[i].second, 2) << i;
        }
    }

    std::string audio_of(const std::string& file) {
        return sh("ffmpeg -i " + file + " -map 0:a -c copy -f md5 -");
    }
};

TEST_F(Parts, JoinWithNoFrameLostOrDoubled) {
    make_clip("in.mp4");
    make_clip("-c:a flac -vf setpts=PTS+0.3/TB late.mkv");
    for (const auto& [input, output, options] :
         {std::tuple("in.mp4", "mp4", "-e ascii ramp=' .\"$#' hysteresis=off autolight=0 --crf 0"),
          std::tuple("in.mp4", "mov", "--fps 24 --codec prores"),
          std::tuple("late.mkv", "mkv", "--codec ffv1"),
          std::tuple("in.mp4", "mkv", "-e ascii -e dither --preroll 9 --crf 0")}) {
        SCOPED_TRACE(options);
        sh(fmt::format("gobo run {0} {2} -y -o whole.{1}; gobo-parallel -y --part 1 {0} joined.{1} {2}",
                       input, output, options));
        expect_same_video(fmt::format("joined.{}", output), fmt::format("whole.{}", output));
        EXPECT_EQ(audio_of(fmt::format("joined.{}", output)), audio_of(input));
    }
    sh("gobo-parallel --part 2 in.mp4 joined.webm");
    EXPECT_EQ(frames_of("joined.webm").size(), 136);
    EXPECT_EQ(sh("ffprobe -show_entries stream=codec_name -of csv=p=0 joined.webm"), "vp9\nopus\n");
}

TEST_F(Parts, FollowASoundFileAsAWholeRunDoes) {
    make_clip("in.mp4");
    sh(R"sh(ffmpeg -f lavfi -i 'aevalsrc=sin(400*t)*mod(t\,0.7)/(1+t):d=9' song.flac
        set -- --audio song.flac --bpm 97 --codec ffv1 -e blur radius=0..9:bass mix=1..0.3:noise:1beat
        gobo run in.mp4 "$@" -o whole.mkv; gobo-parallel --part 2 in.mp4 joined.mkv "$@")sh");
    expect_same_video("joined.mkv", "whole.mkv");
    EXPECT_EQ(sh("ffprobe -show_entries stream=codec_name -of csv=p=0 joined.mkv"), "ffv1\nflac\n");
    EXPECT_NEAR(std::stod(sh("ffprobe -show_entries format=duration -of csv=p=0 joined.mkv")), 5, 0.15);
}

TEST_F(Parts, GoOverSshAndResumeAfterAFailure) {
    // The other machine has a home of its own, and while `broken` exists, its gobo is interrupted in the
    // third part.
    const TempDir far;
    const std::string port = free_port(SOCK_STREAM);
    sh(fmt::format(R"(cd {0}; mkdir -p home bin /run/sshd || true
        ssh-keygen -qN '' -t ed25519 -f host; ssh-keygen -qN '' -t ed25519 -f user; touch broken
        printf '%s\n' '#!/bin/bash' 'echo "${{@: -1}}" >>{0}/asked' \
            "real=${{PREFIX@Q}}/bin/gobo" '[[ -e {0}/broken && $* == *part-00003* ]] || exec "$real" "$@"' \
            '"$real" "$@" --frames 3; exit 130' >bin/gobo
        chmod +x bin/gobo
        printf '%s\n' 'ListenAddress 127.0.0.1:{1}' 'HostKey {0}/host' 'AuthorizedKeysFile {0}/user.pub' 'PidFile none' \
            'StrictModes no' 'UsePAM yes' 'PasswordAuthentication no' 'KbdInteractiveAuthentication no' \
            'ForceCommand cd {0}/home && HOME=$PWD PATH={0}/bin:$PATH exec bash -c "$SSH_ORIGINAL_COMMAND"' >sshd_config
        printf '%s\n' 'HostName 127.0.0.1' 'Port {1}' 'IdentityFile {0}/user' 'IdentitiesOnly yes' 'BatchMode yes' \
            'UserKnownHostsFile {0}/known' 'StrictHostKeyChecking accept-new' 'LogLevel ERROR' >ssh_config)",
                   far.path().string(), port));
    const Process server({"/usr/sbin/sshd", "-De", "-f", far / "sshd_config"});
    ASSERT_EVENTUALLY(server.errors().find("listening") != std::string::npos) << server.errors();

    make_clip("\"my \\$clip.mp4\"");
    sh("mkdir 'my looks'; printf '000000\\nff8800\\n' >'my looks/two.hex'");
    const std::string effects = " -e dither 'palette=my looks/two.hex' stable=off --crf 0";
    const auto render_on = [&](const std::string& logins) {
        return attempt(
            fmt::format("HOME={0} PARALLEL_SSH='ssh -F {0}/ssh_config' gobo-parallel -y -S {1} --part 1 "
                        "--copy 'my looks/two.hex' 'my $clip.mp4' 'all done.mp4' {2}",
                        far.path().string(), logins, effects));
    };
    const Outcome first = render_on("far");
    EXPECT_EQ(first.status, 1);
    ASSERT_THAT(first.err, HasSubstr("1 of 4 parts are missing"));
    EXPECT_THAT(attempt("gobo-parallel --part 1 'my $clip.mp4' 'all done.mp4' -e ascii").err,
                HasSubstr("other options"));

    sh("printf '000000\\nff8801\\n' >'my looks/two.hex'");
    EXPECT_THAT(render_on("far").err, HasSubstr("changed files"));
    sh("printf '000000\\nff8800\\n' >'my looks/two.hex'");

    std::filesystem::remove(far / "broken");
    std::filesystem::remove(far / "asked");
    const Outcome second = render_on("far");
    ASSERT_EQ(second.status, 0) << second.err;
    EXPECT_THAT(lines_of(read_file(far / "asked")), ElementsAre(HasSubstr("part-00003.mp4")));
    sh("gobo run 'my $clip.mp4'" + effects + " -o whole.mp4");
    expect_same_video("'all done.mp4'", "whole.mp4");
    EXPECT_EQ(audio_of("'all done.mp4'"), audio_of("'my $clip.mp4'"));

    const Outcome both = render_on(":,far");
    ASSERT_EQ(both.status, 0) << both.err;
    expect_same_video("'all done.mp4'", "whole.mp4");
    EXPECT_THAT(folder.names(), ElementsAre("all done.mp4", "my $clip.mp4", "my looks", "whole.mp4"));
    EXPECT_EQ(sh(fmt::format("find {} -name 'input.*' -o -name 'part-*'", far / "home")), "");
}

TEST_F(Parts, MemoryThatFadesIsPrerolledAndAnyOtherRefused) {
    make_clip("in.mp4");
    const auto trail = [&](const char* kept) {
        write_file(folder / "trail.fs",
                   fmt::format(R"(/*{{"INPUTS": [{{"NAME": "inputImage", "TYPE": "image"}}],
            "PASSES": [{{"TARGET": "old", "PERSISTENT": true}}]}}*/
            void main() {{ gl_FragColor = vec4(max(IMG_THIS_PIXEL(inputImage).rgb, IMG_THIS_PIXEL(old).rgb - {}), 1); }})",
                               kept));
    };
    trail("0.1");
    sh("gobo run in.mp4 -e trail.fs --codec ffv1 -o whole.mkv; gobo-parallel --part 3 in.mp4 joined.mkv -e "
       "trail.fs --codec ffv1");
    expect_same_video("joined.mkv", "whole.mkv");
    for (const std::string effect : {"dither", "dither kernel=bayer palette=auto:8"}) {
        const Outcome outcome = attempt("gobo-parallel --part 3 in.mp4 out.mp4 -e " + effect);
        EXPECT_EQ(outcome.status, 2);
        EXPECT_THAT(outcome.err, HasSubstr("kernel=blue-noise"));
    }
    sh("gobo-parallel --part 3 in.mp4 out.mp4 -e dither kernel=blue-noise");
}

TEST_F(Parts, ReplaceNoFileIfTheInputIsCutOrTheNameIsTakenMeanwhile) {
    make_clip("-an in.mkv");
    sh("head -c $(($(stat -c %s in.mkv) * 2 / 3)) in.mkv >cut.mkv; echo kept >old.mp4");
    EXPECT_EQ(attempt("gobo-parallel -y --part 2 cut.mkv old.mp4 -q").status, 3);
    EXPECT_GT(frames_of("old.partial.mp4").size(), 40);
    const Outcome taken =
        attempt(R"(parallel() { echo kept >../new.mp4; command parallel "$@"; }; export -f parallel
        gobo-parallel in.mkv new.mp4)");
    EXPECT_EQ(taken.status, 1);
    EXPECT_EQ(frames_of("new-2.mp4").size(), 136);
    EXPECT_EQ(sh("cat old.mp4 new.mp4"), "kept\nkept\n");
    EXPECT_THAT(attempt("ffmpeg -i in.mkv -c copy a.ts; cat a.ts a.ts >b.ts; gobo-parallel b.ts b.mp4").err,
                HasSubstr("jumps"));
}

TEST_F(Parts, MistakesAreNamedAndNothingIsLost) {
    sh("gobo run demo --size 64x36 --frames 9 -o in.mp4; echo kept >old.mp4; mkdir own.mp4.parts; touch "
       "own.mp4.parts/x");
    for (const auto& [arguments, status, cause] :
         {std::tuple("in.mp4 old.mp4", 1, "add -y"), std::tuple("-y in.mp4 in.mp4", 2, "is the input"),
          std::tuple("in.mp4 out.gif", 2, "must be .mp4"),
          std::tuple("in.mp4 -e ascii", 2, "give INPUT and OUTPUT"),
          std::tuple("in.mp4 out.mp4 --start=1", 2, "--start=1 cannot"),
          std::tuple("old.mp4 out.mp4", 1, "cannot read"),
          std::tuple("--copy ../a in.mp4 out.mp4", 2, "leads down"),
          std::tuple("in.mp4 out.mp4 --part 1", 2, "goes before INPUT"),
          std::tuple("in.mp4 own.mp4", 1, "in the way"),
          std::tuple("in.mp4 typo.mp4 -e asci", 2, "did you mean 'ascii'")}) {
        const Outcome outcome = attempt(fmt::format("gobo-parallel {}", arguments));
        EXPECT_EQ(outcome.status, status) << arguments;
        EXPECT_THAT(outcome.err, HasSubstr(cause));
    }
    sh("gobo-parallel --part=1 in.mp4 out.mp4 -e ascii");
    EXPECT_THAT(folder.names(), ElementsAre("in.mp4", "old.mp4", "out.mp4", "own.mp4.parts"));
    EXPECT_EQ(read_file(folder / "old.mp4"), "kept\n");
}

}  // namespace
}  // namespace gobo::test
