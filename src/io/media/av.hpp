#pragma once

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavfilter/avfilter.h>
#include <libavformat/avformat.h>
#include <libavutil/opt.h>
#include <libavutil/pixdesc.h>
}

#include <atomic>
#include <memory>
#include <new>
#include <string>
#include <string_view>

#include "ticks.hpp"

/// Owners and small helpers for FFmpeg's C types.
namespace gobo::media {

/// Calls an FFmpeg function that frees an object, whether it takes the pointer or the pointer's address.
template <auto release>
struct Release {
    template <class T>
    void operator()(T* object) const {
        if constexpr (std::is_invocable_v<decltype(release), T**>) {
            release(&object);
        } else {
            release(object);
        }
    }
};

template <class T, auto release>
using Owner = std::unique_ptr<T, Release<release>>;

using AvFrame = Owner<AVFrame, av_frame_free>;
using AvPacket = Owner<AVPacket, av_packet_free>;
using AvCodec = Owner<AVCodecContext, avcodec_free_context>;

inline void free_custom_io(AVIOContext* io) {
    av_freep(static_cast<void*>(&io->buffer));
    avio_context_free(&io);
}

/// From avio_alloc_context().
using CustomIo = Owner<AVIOContext, free_custom_io>;

template <class T>
T* allocated(T* object) {
    if (object == nullptr) throw std::bad_alloc();
    return object;
}

inline AvFrame new_frame() {
    return AvFrame(allocated(av_frame_alloc()));
}

inline AvPacket new_packet() {
    return AvPacket(allocated(av_packet_alloc()));
}

class Dictionary {
public:
    /// From "key=value,key=value".
    explicit Dictionary(const std::string& pairs) {
        av_dict_parse_string(&entries_, pairs.c_str(), "=", ",", 0);
    }
    ~Dictionary() { av_dict_free(&entries_); }
    Dictionary(const Dictionary&) = delete;
    Dictionary& operator=(const Dictionary&) = delete;

    AVDictionary** address() { return &entries_; }

private:
    AVDictionary* entries_ = nullptr;
};

/// Empty if there is none.
inline std::string tag(const AVDictionary* tags, const char* name) {
    const AVDictionaryEntry* entry = av_dict_get(tags, name, nullptr, 0);
    return entry != nullptr ? entry->value : "";
}

/// The time base of every packet between the demuxer and the muxer.
inline constexpr AVRational tick_base{1, Ticks::period::den};

inline Ticks to_ticks(std::int64_t time, AVRational base) {
    return Ticks(av_rescale_q(time, base, tick_base));
}

inline std::int64_t from_ticks(Ticks time, AVRational base) {
    return av_rescale_q(time.count(), tick_base, base);
}

std::string error_text(int code);

/// Returns `code` unless it is an error, which it throws as "cannot <action>: <cause>".
int check(int code, std::string_view action);

/// Takes FFmpeg's log away from standard error, and forgets what it has said on this thread.
void capture_media_log();

/// The first error that FFmpeg has logged on this thread since capture_media_log(), or else error_text().
/// Its codes are few ("Invalid argument"), and the reason is often in the log alone.
std::string logged_reason(int code);

/// Has `damaged` set when the decoder, on any of its threads, says that it has made up part of a picture.
/// Several say so in the log alone. Call it before the decoder is opened.
void watch_for_damage(AVCodecContext& decoder, std::atomic<bool>& damaged);

/// Whether a demuxer has said on this thread, since the last call, that part of its input is missing. That of
/// a playlist then goes on to the next file, as if all were well.
bool take_logged_cut();

/// Throws, naming the limit, if FFmpeg has refused a picture on this thread for its size.
void check_logged_size();

}  // namespace gobo::media
