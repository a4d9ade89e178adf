#pragma once

#include <optional>
#include <string>

#include "av.hpp"
#include "network.hpp"
#include "picture_track.hpp"
#include "pipe_reader.hpp"

namespace gobo::media {

/// For decoders, which count the padding of each row against their limit.
inline constexpr std::int64_t decoder_pixel_limit = max_pixels + std::int64_t{128} * max_side;

/// One open file, URL or pipe. Its errors give the cause and leave naming it to the caller.
class Container {
public:
    /// What it must have.
    enum class Wanted { video, audio };

    Container(const std::string& name, const StopFlag& stop, Wanted wanted = Wanted::video);
    Container(const Container&) = delete;
    Container& operator=(const Container&) = delete;

    AVFormatContext& context() const { return *context_; }
    bool has_video() const { return video_ != nullptr; }
    AVStream& video() const { return *video_; }
    /// If audio was wanted.
    AVStream& first_audio() const { return *audio_; }

    /// By the first of FFmpeg's names for the format.
    bool is(std::string_view format) const;

    /// PNG, JPEG and the like: one picture, or several back to back, with no times.
    bool holds_pictures() const;
    /// Whether a picture library reads it, and not FFmpeg. See raster_of().
    bool decodes() const { return track_.has_value(); }
    /// For people: "h264", "heif".
    std::string_view codec_name() const;
    /// One of AVInputFormat's.
    bool has_flag(int flag) const { return !track_ && (context_->iformat->flags & flag) != 0; }
    bool seekable() const;
    bool is_live() const { return live_; }

    /// Goes back to the beginning of a seekable input, with a new context() and new streams.
    void reopen();

    /// At the end of the input: whether its bytes, or those of a file that it lists, stop in the middle of
    /// something.
    bool ends_abruptly();

    /// Throws if its name is that of a format that is known not to be read.
    void refuse_unread_format() const;

    /// Answers as av_read_frame() does, but throws when a live stream ends or stalls.
    int read(AVPacket& packet);

private:
    void open();
    bool open_with_library();
    void attach_pipe(AVFormatContext& context);
    [[noreturn]] void explain(int code) const;
    void find_streams();
    int read_y4m(AVPacket& packet);

    std::string name_;
    const StopFlag& stop_;
    Wanted wanted_;
    IoTimeout timeout_;
    bool remote_ = false;
    bool live_ = false;
    std::optional<PipeReader> pipe_;
    CustomIo io_;
    Owner<AVFormatContext, avformat_close_input> context_;
    AVStream* video_ = nullptr;
    AVStream* audio_ = nullptr;
    std::optional<PictureTrack> track_;
    /// Null leaves it to FFmpeg to tell.
    const AVInputFormat* format_ = nullptr;
    std::int64_t last_position_ = -1;

    Owner<AVBufferPool, av_buffer_pool_uninit> y4m_buffers_;
    int y4m_frame_bytes_ = 0;
    std::int64_t y4m_header_bytes_ = 0;
};

}  // namespace gobo::media
