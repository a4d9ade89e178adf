#include <fmt/core.h>

#include <numeric>

#include "loopback.hpp"
#include "on_air.hpp"

namespace gobo::test {
namespace {

using testing::HasSubstr;
using testing::Not;

struct Protocol {
    std::string scheme;
    std::string transport;
    std::string path;
    std::string format;
    /// What has FFmpeg wait for the other end: options, and the end of its URL.
    std::string listen;
    std::string query;
};

const Protocol rtmp{"rtmp", "tcp", "/live/secretkey", "flv", "-listen 1 "};
const Protocol rtsp{"rtsp", "tcp", "/cam", "rtsp", "-rtsp_flags listen "};
const Protocol srt{"srt", "udp", "", "mpegts", "", "?mode=listener"};
const Protocol udp{"udp", "udp", "", "mpegts", "", "?localaddr=127.0.0.1"};

class Stream : public OnAir, public testing::WithParamInterface<Protocol> {
protected:
    Stream() { draw_f(); }

    const Protocol& protocol = GetParam();
    std::string port = free_port(protocol.transport == "tcp" ? SOCK_STREAM : SOCK_DGRAM);
    std::string url = protocol.scheme + "://127.0.0.1:" + port + protocol.path;
};

std::string scheme_of(const testing::TestParamInfo<Protocol>& info) {
    return info.param.scheme;
}

using StreamOut = Stream;

TEST_P(StreamOut, ReachesAServerThatComesLateAndComesAgainWithSound) {
    tool("ffmpeg -v error -loop 1 -i f.ppm -f lavfi -i sine -t 1 -r 30 -c:v ffv1 -c:a flac f.mkv");
    const Running sender = start("run f.mkv --loop --bitrate 500k -o " + url + " -o tap.y4m --stats -");
    ASSERT_TRUE(tap_goes_on());
    for (int round = 0; round < 2; ++round) {
        tool("timeout 60 ffmpeg -v error -y -analyzeduration 2500k " + protocol.listen + "-i " + url +
             protocol.query + " -map 0:v -map 0:a -t 2.5 -c:v ffv1 -c:a pcm_s16le got.mkv");
        EXPECT_TRUE(shot("-i got.mkv").shows_f());
        const Outcome level = run(split("ffmpeg -sseof -1 -i got.mkv -af volumedetect -f null -", ' '), here);
        EXPECT_THAT(level.err, HasSubstr("mean_volume: -21."));
    }
    EXPECT_THAT(sender->errors(), Not(HasSubstr("secretkey")));
    stats_of(sender);
}

TEST_P(StreamOut, HasSilenceAndAKeyFrameEveryTwoSecondsAndRtmpAConstantRate) {
    // Few frames, so that a busy machine drops none.
    const Running sender = start("run f.ppm --fps 10 --bitrate 800k -o " + url);
    tool("timeout 60 ffmpeg -v error -analyzeduration 2500k " + protocol.listen + "-i " + url +
         protocol.query + " -map 0:v -map 0:a -t 5 -c:v copy -c:a pcm_s16le got.nut");
    std::vector<int> keys;
    double bits = 0;
    int frame = 0;
    for (const std::string& line :
         split(tool("ffprobe -v error -select_streams v -show_entries packet=size,flags -of csv=p=0 got.nut"),
               '\n')) {
        if (line.empty() || frame == 45) continue;
        if (line.find('K') != std::string::npos) keys.push_back(frame);
        bits += frame++ >= 15 ? 8 * std::stod(line) : 0;
    }
    EXPECT_THAT(keys, testing::ElementsAre(0, 20, 40));
    EXPECT_NEAR(bits / 3, protocol.scheme == "rtmp" ? 800'000 : 0, 40'000);
    const std::string samples = tool("ffmpeg -v error -i got.nut -ac 1 -ar 1000 -f s8 -");
    EXPECT_GT(samples.size(), 3500);
    EXPECT_EQ(samples.find_first_not_of('\0'), std::string::npos);
}

INSTANTIATE_TEST_SUITE_P(, StreamOut, testing::Values(rtmp, rtsp, srt, udp), scheme_of);

class StreamIn : public Stream {
protected:
    Running serve(const std::string& color, const std::string& size) {
        if (protocol.scheme == "rtsp") return launch(GOBO_RTSP_CAMERA " " + port + " " + color);
        return launch("ffmpeg -v error -re -f lavfi -i color=" + color + ":r=30:s=" + size +
                      " -c:v libx264 -tune zerolatency -g 10 " + protocol.listen + "-f " + protocol.format +
                      " " + url + protocol.query);
    }
};

TEST_P(StreamIn, IsHeldWhileTheSenderIsAwayAndResumesAtItsOldSize) {
    Running server = serve("red", "640x360");
    // Only now: FFmpeg stops listening once it has a reader, which later on is at once.
    ASSERT_EVENTUALLY(protocol.scheme == "udp" || is_bound(protocol.transport, port));
    const Running reader = start("run " + url + " -o tap.y4m --stats -");
    ASSERT_EVENTUALLY(tapped().shows(0.5, 0.5, {255, 0, 0}, 30)) << reader->errors();
    const Size size = tapped().size;

    server.reset();
    ASSERT_EVENTUALLY(has_said(reader, "holding the last picture"));
    ASSERT_TRUE(tap_goes_on());
    EXPECT_TRUE(tapped().shows(0.5, 0.5, {255, 0, 0}, 30));

    server = serve("blue", "1280x720");
    ASSERT_EVENTUALLY(tapped().shows(0.02, 0.98, {0, 0, 255}, 30)) << reader->errors();
    EXPECT_EQ(tapped().size, size);
    EXPECT_THAT(reader->errors(), Not(HasSubstr("secretkey")));
    const nlohmann::json stats = stats_of(reader);
    EXPECT_GE(stats["reconnects"], 1);
    EXPECT_EQ(frames_in("tap.y4m"), tapped_frames());
}

INSTANTIATE_TEST_SUITE_P(, StreamIn, testing::Values(rtmp, rtsp, srt, udp), scheme_of);

using StreamSound = OnAir;

TEST_F(StreamSound, GoesOnThroughAGapAndAChangeOfFormatIntoMp4) {
    for (const Protocol& protocol : {rtmp, srt}) {
        const std::string port = free_port(protocol.transport == "tcp" ? SOCK_STREAM : SOCK_DGRAM);
        const std::string url = fmt::format("{}://127.0.0.1:{}{}", protocol.scheme, port, protocol.path);
        const auto serve = [&](const std::string& audio) {
            return launch(fmt::format(
                "ffmpeg -v error -re -f lavfi -i color=red:r=30:s=64x64 -re -f lavfi -i sine=1000 "
                "-c:v libx264 -tune zerolatency -g 10 -c:a aac {} {}-f {} {}{}",
                audio, protocol.listen, protocol.format, url, protocol.query));
        };
        const auto record = [&](int frames) {
            const int until = tapped_frames() + frames;
            return eventually([&] { return tapped_frames() > until; });
        };
        std::filesystem::remove(folder / "tap.y4m");
        Running server = serve("-ar 48000");
        ASSERT_EVENTUALLY(is_bound(protocol.transport, port));
        const Running reader = start("run " + url + " -y -o take.mp4 -o tap.y4m --stats -");
        ASSERT_TRUE(record(20)) << reader->errors();
        server.reset();
        ASSERT_TRUE(record(60));
        server = serve("-ar 32000 -ac 2");
        ASSERT_EVENTUALLY(has_said(reader, "is back"));
        ASSERT_TRUE(record(120));
        stats_of(reader);

        const std::string samples = tool("ffmpeg -v error -i take.mp4 -ac 1 -ar 8000 -f s8 -");
        EXPECT_NEAR(samples.size() / 8000.0, tapped_frames() / 30.0, 1.5) << protocol.scheme;
        const std::string late = samples.substr(samples.size() - 16'000, 4000);
        // A server that falls behind leaves a gap, so the periods are measured and not only counted.
        std::vector<std::size_t> rises;
        for (std::size_t i = 1; i < late.size(); ++i) {
            if (late[i - 1] < 4 && late[i] >= 4) rises.push_back(i);
        }
        ASSERT_GT(rises.size(), 200) << protocol.scheme;
        std::adjacent_difference(rises.begin(), rises.end(), rises.begin());
        EXPECT_GT(10 * std::ranges::count(rises, 8), 9 * std::ssize(rises)) << protocol.scheme;
    }
}

using StreamKey = OnAir;

TEST_F(StreamKey, StaysOutOfEveryMessage) {
    const std::string address = "://127.0.0.1:" + free_port(SOCK_DGRAM);
    for (const std::string& arguments :
         {"run -v -o null SRT" + address + "?connect_timeout=100&streamid=secretkey",
          "run demo rtmp" + address + "/live/secretkey"}) {
        EXPECT_THAT(gobo(arguments).err, testing::AllOf(HasSubstr(address), Not(HasSubstr("secretkey")),
                                                        Not(HasSubstr("not found"))));
    }
}

using StreamEncoder = OnAir;

TEST_F(StreamEncoder, OneThatCannotStartIsNotTriedAgain) {
    // x265 takes no frame that is this small.
    const Outcome outcome = gobo("run --size 2x2 --codec hevc -o udp://127.0.0.1:" + free_port(SOCK_DGRAM));
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err,
                testing::AllOf(HasSubstr("encoder cannot start"), Not(HasSubstr("trying again"))));
}

using MuteServer = OnAir;

TEST_F(MuteServer, DelaysNoOtherOutputAndIsGivenUpOn) {
    const LoopbackSocket server(SOCK_STREAM);
    ASSERT_EQ(listen(server.fd(), 8), 0);
    const std::string address = "://127.0.0.1:" + std::to_string(server.port()) + "/live/key";
    const Running reader = start("run rtsp" + address + " -o null");
    const Running sender = start("run demo --size 160x96 -o tap.y4m -o rtmp" + address);
    ASSERT_TRUE(tap_goes_on());
    ASSERT_EVENTUALLY(has_said(sender, "no answer for 10 s"));
    EXPECT_EQ(sender->stop().status, 1);
    const Outcome outcome = reader->wait();
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("no answer for 10 s"));
}

}  // namespace
}  // namespace gobo::test
