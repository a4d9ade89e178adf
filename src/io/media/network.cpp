#include "network.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "media.hpp"
#include "text.hpp"

namespace gobo {
namespace {

using namespace std::chrono_literals;

struct Address {
    explicit Address(const std::string& url) {
        std::array<char, 256> name{};
        av_url_split(nullptr, 0, nullptr, 0, name.data(), name.size(), &port, nullptr, 0, url.c_str());
        host = name.data();
    }

    std::string host;
    int port = -1;
};

}  // namespace

bool is_url(const std::string& input) {
    const std::size_t end = input.find("://");
    if (end == std::string::npos || end < 2) return false;
    const std::string scheme = media::scheme_of(input);
    return scheme[0] >= 'a' &&
           scheme.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789+-.") == std::string::npos;
}

bool is_live_url(const std::string& input) {
    constexpr std::array schemes{"rtsp", "rtsps", "rtmp", "rtmps", "srt", "udp", "rtp", "tcp"};
    return is_url(input) && std::ranges::count(schemes, media::scheme_of(input)) > 0;
}

std::string without_secrets(const std::string& url) {
    const std::size_t colon = url.find_first_of(":;/");
    const std::size_t begin = std::min(url.find_first_not_of(":;/\\", colon), url.size());
    const std::string front = lower_case(url.substr(0, begin));
    const std::string authority = url.substr(begin, url.find_first_of("/\\?# ", begin) - begin);
    const std::string host = authority.substr(authority.rfind('@') + 1);
    // A password may hold a / that was not escaped, and what seems the host is then the start of it.
    const bool is_unsure =
        url.find('@', begin + authority.size()) != std::string::npos && host.find(':') != std::string::npos;
    return is_unsure ? front + "..." : front + host;
}

bool is_mistyped_url(const std::string& name) {
    constexpr std::array schemes{"http", "https", "rtmp", "rtmps", "rtp",
                                 "rtsp", "rtsps", "srt",  "tcp",   "udp"};
    const std::size_t end = name.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ");
    if (name.starts_with("://")) return true;
    if (end == std::string::npos || end < 3 || is_url(name)) return false;
    const std::string word = lower_case(name.substr(0, end));
    const std::string_view rest = std::string_view(name).substr(end);
    if (std::ranges::count(schemes, word) == 0)
        return rest.starts_with(":/") && word != "file" && word != "camera" && word != "vcam";
    return rest.starts_with("//") ||
           ((rest[0] == ':' || rest[0] == ';') && rest.find_first_of("/\\@?") != std::string_view::npos);
}

std::string hide_secrets(std::string text) {
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (at > 0 && std::string_view(" '\"(=[").find(text[at - 1]) == std::string_view::npos) continue;
        const bool quoted = at > 0 && text[at - 1] == '\'';
        std::size_t end = std::min(text.find(' ', at), text.size());
        if (const std::string word = text.substr(at, end - at);
            !(is_url(word) || is_mistyped_url(word)) || media::scheme_of(word) == "file")
            continue;
        if (quoted)
            end = std::min({text.find("' ", at), text.find("'; ", at), text.find("': ", at), text.size()});
        while (std::string_view(":;,')").find(text[end - 1]) != std::string_view::npos) --end;
        text.replace(at, end - at, without_secrets(text.substr(at, end - at)));
    }
    return text;
}

namespace media {

std::string scheme_of(const std::string& url) {
    return lower_case(url.substr(0, url.find("://")));
}

std::string stream_options(const std::string& url, bool writing) {
    const std::string scheme = scheme_of(url);
    if (scheme.starts_with("rtsp")) return writing ? "rtsp_transport=tcp" : "rtsp_flags=prefer_tcp";
    if (scheme != "udp") return "tcp_nodelay=1";
    // Whatever the URL says, FFmpeg would bind every interface.
    const std::string host = Address(url).host;
    const bool loopback = host == "localhost" || host == "::1" || host.starts_with("127.");
    // Seven packets of a transport stream fit one Ethernet frame.
    return (writing ? "pkt_size=1316" : "overrun_nonfatal=1,buffer_size=4194304") +
           (loopback ? ",localaddr=" + host : "");
}

AVIOInterruptCB IoTimeout::callback() {
    const auto is_over = [](void* opaque) -> int {
        const IoTimeout& self = *static_cast<IoTimeout*>(opaque);
        return self.has_run_out() || (self.stop_ && Clock::now() - self.began_.load() >= self.grace_);
    };
    return {is_over, this};
}

void IoTimeout::connecting(const std::string& url) {
    allow(url.find("listen", url.find('?')) == std::string::npos ? 10s : 0s);
}

void IoTimeout::transferring() {
    allow(5s);
}

void IoTimeout::give_up() {
    allow(-1s);
}

void IoTimeout::allow(std::chrono::seconds limit) {
    began_ = Clock::now();
    limit_ = limit;
}

bool IoTimeout::has_run_out() const {
    return limit_.load() != 0s && Clock::now() - began_.load() > limit_.load();
}

std::string IoTimeout::explain(int code) const {
    if (has_run_out() || code == AVERROR_EXIT)
        return fmt::format("no answer for {} s", limit_.load().count());
    return code == AVERROR(EIO) ? "the other end does not answer, or has refused" : error_text(code);
}

}  // namespace media
}  // namespace gobo
