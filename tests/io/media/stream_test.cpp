#include <fcntl.h>
#include <fmt/core.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "checks.hpp"
#include "frames.hpp"
#include "tools.hpp"

namespace gobo::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;

/// Closes the descriptor, once it has taken the place of a standard stream, and restores that stream later.
class Redirect {
public:
    Redirect(int stream, int descriptor) : stream_(stream), saved_(fcntl(stream, F_DUPFD_CLOEXEC, 0)) {
        std::fflush(stdout);
        dup2(descriptor, stream);
        close(descriptor);
    }
    ~Redirect() {
        dup2(saved_, stream_);
        close(saved_);
    }
    Redirect(const Redirect&) = delete;
    Redirect& operator=(const Redirect&) = delete;

private:
    int stream_;
    int saved_;
};

std::array<int, 2> new_pipe() {
    std::array<int, 2> ends{};
    EXPECT_EQ(pipe2(ends.data(), O_CLOEXEC), 0);
    return ends;
}

Clip read_piped(const std::string& path, const SourceOptions& options = {}) {
    const auto [reading, writing] = new_pipe();
    const Process cat({"cat", path}, {.out = writing});
    close(writing);
    const Redirect input(STDIN_FILENO, reading);
    return read_clip("-", options);
}

/// Gives every request on a loopback port the same answer.
class HttpServer {
public:
    explicit HttpServer(std::string answer) : listener_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
        sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
        auto* generic = reinterpret_cast<sockaddr*>(&address);
        socklen_t size = sizeof address;
        EXPECT_EQ(bind(listener_, generic, size), 0);
        listen(listener_, 4);
        getsockname(listener_, generic, &size);
        url_ = fmt::format("http://127.0.0.1:{}/clip.ts", ntohs(address.sin_port));
        // FFmpeg would otherwise ask any proxy that the environment names.
        setenv("no_proxy", "127.0.0.1", 1);
        thread_ = std::thread([this, answer = std::move(answer)] {
            for (int client = 0; (client = accept(listener_, nullptr, nullptr)) >= 0; close(client)) {
                ++requests_;
                std::string request;
                for (char byte = 0; !request.ends_with("\r\n\r\n") && recv(client, &byte, 1, 0) == 1;)
                    request += byte;
                send(client, answer.data(), answer.size(), MSG_NOSIGNAL);
            }
        });
    }
    ~HttpServer() {
        shutdown(listener_, SHUT_RDWR);
        thread_.join();
        close(listener_);
    }
    HttpServer(const HttpServer&) = delete;
    HttpServer& operator=(const HttpServer&) = delete;

    const std::string& url() const { return url_; }
    int requests() const { return requests_; }

private:
    int listener_;
    std::string url_;
    std::atomic<int> requests_ = 0;
    std::thread thread_;
};

std::string ok(const std::string& body) {
    return fmt::format("HTTP/1.1 200 OK\r\nContent-Length: {}\r\n\r\n{}", body.size(), body);
}

TEST(MediaUrl, IsSchemeAndTwoSlashes) {
    EXPECT_TRUE(is_url("HTTPS://a/b"));
    EXPECT_TRUE(is_url("rtmp+tls://a"));
    for (const char* name : {"take:12:30.mp4", "://a", "c://a", "clips/http://a", "12://a"})
        EXPECT_FALSE(is_url(name)) << name;
}

TEST(MediaUrl, NoMessageShowsMoreThanItsHostHoweverItIsTyped) {
    for (const std::string url :
         {"http://user:SECRET@host/x?token=SECRET", "HTTPS://host?SECRET", "rtmp:/host/live/SECRET",
          "rtmp//host/SECRET", "rtmp:///host/SECRET", "rtmp:host/live/SECRET", "rtmp;//host/SECRET",
          "rtpm:/host/SECRET", "srt://host:9#SECRET", "rtsp://user:SECRET/SECRET@host/x",
          "rtsp://user:SECRET@SECRET@host", "rtmp://host/a@SECRET"}) {
        for (const std::string& text :
             {url, "cannot read '" + url + " SECRET': gone", fmt::format("a ({0}) and {0}; b", url)})
            EXPECT_THAT(hide_secrets(text), testing::Not(HasSubstr("SECRET"))) << text;
    }
    EXPECT_EQ(hide_secrets("cannot read 'http://u:p@host:80/x': gone"), "cannot read 'http://host:80': gone");
    for (const char* plain :
         {"write camera:/dev/video0", "'C:/clips/a.mp4' exists", "'file:///a/b.mp4'", "'http/a.mp4'",
          "cannot send to http://; use rtmp", "rtsp://, rtmp:// or https://"})
        EXPECT_EQ(hide_secrets(plain), plain);
}

TEST(MediaUrl, IsReadFromAServer) {
    const std::string answer = ok(read_file(awkward("start_600s.ts")));
    const HttpServer whole(answer);
    const Clip clip = read_clip(whole.url(), {.start = 500ms});
    EXPECT_EQ(clip.frames.size(), 15U);
    EXPECT_EQ(clip.info.audio.size(), 1U);
    EXPECT_THAT(clip.warnings, ElementsAre());

    const HttpServer broken(answer.substr(0, answer.size() / 2));
    EXPECT_THAT(read_clip(broken.url()).warnings, ElementsAre(HasSubstr(without_secrets(broken.url()))));
    const HttpServer missing("HTTP/1.1 404 Not Found\r\n\r\n");
    EXPECT_REFUSED(read_clip(missing.url()), Error, "404");
}

TEST(MediaUrl, ALocalPlaylistDoesNotReachTheNetwork) {
    const TempDir folder;
    const HttpServer server(ok(read_file(awkward("start_600s.ts"))));
    const auto playlist = [&](const std::string& segment) {
        write_file(folder / "a.m3u8",
                   "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n" + segment + "\n#EXT-X-ENDLIST\n");
        return folder / "a.m3u8";
    };
    EXPECT_EQ(read_clip(playlist(awkward("start_600s.ts"))).frames.size(), 30U);
    EXPECT_THROW(read_clip(playlist(server.url())), Error);
    EXPECT_EQ(server.requests(), 0);
}

TEST(MediaPipe, TakesVideoAndPictures) {
    const TempDir folder;
    const Frame expected = read_clip(awkward("plain.mp4")).frames.at(15);
    for (const std::string name : {"a.y4m", "a.mkv", "a.264"}) {
        const std::string copy = name == "a.y4m" ? "" : " -c copy";
        const Clip clip =
            read_piped(ffmpeg("-i " + awkward("plain.mp4") + copy, folder / name), {.start = 500ms});
        ASSERT_EQ(clip.frames.size(), 15U) << name;
        EXPECT_EQ(channels_at(clip.frames[0], 124, 175), channels_at(expected, 124, 175)) << name;
        EXPECT_THAT(clip.warnings, ElementsAre());
    }
    EXPECT_TRUE(read_piped(awkward("reference.png")).info.still);
    EXPECT_EQ(read_piped(ffmpeg("-i " + awkward("plain.mp4"), folder / "a.gif")).frames.size(), 30U);
    EXPECT_EQ(read_piped(ffmpeg("-i " + awkward("plain.mp4") + " -f image2pipe -c:v png", folder / "pngs"))
                  .frames.size(),
              30U);
    EXPECT_REFUSED(read_piped(awkward("zero_bytes.mp4")), Error, "standard input: it is empty");
}

TEST(MediaPipe, AnMp4WithItsIndexLastNeedsAFile) {
    const TempDir folder;
    const std::string path = ffmpeg("-f lavfi -i testsrc2=d=2 -preset ultrafast -qp 0", folder / "a.mp4");
    EXPECT_REFUSED(read_piped(path), Error, "index at the end");
    const Redirect input(STDIN_FILENO, open(path.c_str(), O_RDONLY));
    EXPECT_EQ(read_clip("-").frames.size(), 50U);
}

TEST(MediaPipe, StopsWhileItWaits) {
    const TempDir folder;
    const std::string fifo = folder / "fifo";
    ASSERT_EQ(mkfifo(fifo.c_str(), 0600), 0);
    StopFlag stop{false};
    const auto stop_soon = [&] {
        stop = false;
        return std::jthread([&] {
            std::this_thread::sleep_for(100ms);
            stop = true;
        });
    };
    {
        const std::jthread stopper = stop_soon();
        EXPECT_REFUSED(open_media(fifo, {}, stop, {}), Error, "stopped");
    }
    stop = false;
    const int writer = open(fifo.c_str(), O_RDWR);
    const std::string frame = "FRAME\n" + std::string(6144, 'a');
    const std::string bytes = "YUV4MPEG2 W64 H64 F30:1\n" + frame + frame + "FRAME\nhalf";
    ASSERT_EQ(write(writer, bytes.data(), bytes.size()), std::ssize(bytes));
    const auto source = open_media(fifo, {}, stop, [](const std::string& line) { ADD_FAILURE() << line; });
    EXPECT_TRUE(source->read());
    const std::jthread stopper = stop_soon();
    EXPECT_FALSE(source->read());
    close(writer);
}

TEST(MediaPipe, Y4mGoesToStandardOutputUntilThePipeCloses) {
    const TempDir folder;
    {
        const Redirect output(STDOUT_FILENO, creat((folder / "a.y4m").c_str(), 0600));
        transcode(awkward("bt709_untagged_hd.mp4"), "-", {.frames = 3});
    }
    EXPECT_TRUE(decode(folder / "a.y4m", "yuv420p") ==
                decode(awkward("bt709_untagged_hd.mp4"), "yuv420p", "trim=end_frame=3"));

    std::signal(SIGPIPE, SIG_IGN);
    const auto into_closed_pipe = [] {
        const auto [reading, writing] = new_pipe();
        close(reading);
        const Redirect output(STDOUT_FILENO, writing);
        transcode(awkward("plain.mp4"), "-");
    };
    EXPECT_REFUSED(into_closed_pipe(), Error, "closed the pipe");
}

}  // namespace
}  // namespace gobo::test
