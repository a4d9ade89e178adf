#include "av.hpp"

#include <algorithm>
#include <array>
#include <cstdarg>
#include <mutex>
#include <sstream>
#include <utility>

#include "fail.hpp"
#include "media.hpp"
#include "text.hpp"

namespace gobo::media {
namespace {

struct Route {
    std::mutex mutex;
    Warn detail;
};

Route& route() {
    static Route instance;
    return instance;
}

struct LogCapture {
    /// FFmpeg may log a line in pieces.
    std::string partial;
    std::string first_error;
    bool input_cut = false;
    std::int64_t width = 0;
    std::int64_t height = 0;
};

thread_local LogCapture heard;

void hear_line(void* object, int level, const std::string& line) {
    if (level <= AV_LOG_ERROR && heard.first_error.empty()) heard.first_error = line;
    for (const char* sign : {"File ended prematurely", "Failed to open segment", ": partial file"})
        heard.input_cut |= line.find(sign) != std::string::npos;
    // The only place where libavutil tells the size that it has refused.
    if (constexpr std::string_view refusal = "Picture size "; line.starts_with(refusal)) {
        char by = 0;
        std::istringstream(line.substr(refusal.size())) >> heard.width >> by >> heard.height;
    }
    const std::scoped_lock lock(route().mutex);
    if (!route().detail) return;
    const AVClass* kind = object != nullptr ? *static_cast<const AVClass**>(object) : nullptr;
    const bool named = kind != nullptr && kind->item_name != nullptr;
    route().detail(fmt::format("{}: {}", named ? kind->item_name(object) : "ffmpeg", line));
}

void note_damage(void* object, std::string_view format) {
    if (object == nullptr || *static_cast<const AVClass**>(object) != avcodec_get_class()) return;
    auto* damaged = static_cast<std::atomic<bool>*>(static_cast<AVCodecContext*>(object)->opaque);
    // Most of a decoder's complaints are about things that leave the picture whole.
    constexpr std::array signs{"concealing ", "overread",    "error count",
                               "error dc",    "EOI missing", "LZW decode failed"};
    const auto is_said = [&](const char* sign) { return format.starts_with(sign); };
    if (damaged != nullptr && std::ranges::any_of(signs, is_said)) *damaged = true;
}

void analyze(void* object, int level, const char* format, va_list arguments) {
    level &= 0xff;  // The rest is a colour.
    if (level <= AV_LOG_INFO) note_damage(object, format);
    if (level > AV_LOG_WARNING) return;
    std::array<char, 1024> piece{};
    if (std::vsnprintf(piece.data(), piece.size(), format, arguments) >= std::ssize(piece)) {
        piece[piece.size() - 2] = '\n';
    }
    heard.partial += piece.data();
    for (std::size_t end = 0; (end = heard.partial.find('\n')) != std::string::npos;) {
        if (end > 0) hear_line(object, level, printable(heard.partial.substr(0, end)));
        heard.partial.erase(0, end + 1);
    }
}

}  // namespace

std::string error_text(int code) {
    std::array<char, AV_ERROR_MAX_STRING_SIZE> text{};
    av_strerror(code, text.data(), text.size());
    return text.data();
}

int check(int code, std::string_view action) {
    if (code < 0) fail("cannot {}: {}", action, error_text(code));
    return code;
}

void capture_media_log() {
    static std::once_flag once;
    std::call_once(once, av_log_set_callback, analyze);
    heard = {};
}

std::string logged_reason(int code) {
    return heard.first_error.empty() ? error_text(code) : heard.first_error;
}

void watch_for_damage(AVCodecContext& decoder, std::atomic<bool>& damaged) {
    decoder.opaque = &damaged;
}

bool take_logged_cut() {
    return std::exchange(heard.input_cut, false);
}

void check_logged_size() {
    if (heard.width > 0 && heard.height > 0) check_frame_size(heard.width, heard.height);
}

}  // namespace gobo::media

void gobo::route_media_log(Warn detail) {
    media::capture_media_log();
    const std::scoped_lock lock(media::route().mutex);
    media::route().detail = std::move(detail);
}
