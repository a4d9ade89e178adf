#pragma once

#include <optional>

#include "demuxer.hpp"
#include "gif_blocks.hpp"
#include "picture.hpp"

namespace gobo::media {

/// For AVCodecContext::get_buffer2. A picture file tells its size only to the decoder, and this is the last
/// moment before the work.
int get_buffer_within_limits(AVCodecContext* context, AVFrame* frame, int flags);

/// Decodes video into pictures whose times rise, and in which each lasts until the next. Those of a live
/// stream do not wait for the next, and have their nominal duration.
class Decoder {
public:
    Decoder(const Demuxer& demuxer, int threads);

    /// Null ends the input. Call pull() until it gives nothing before the next push().
    void push(const AVPacket* packet);
    std::optional<Picture> pull();

    /// Whether the last picture has been pulled.
    bool ended() const { return drained_ && !held_; }

    /// Whether anything has failed to decode since the last call.
    bool take_damage();
    /// Makes that leave out the packets so far that have given no picture at all.
    void forget_errors() { failed_ = false; }

private:
    void open_codec();
    std::optional<Picture> receive();
    void note_error();
    Picture describe(AvFrame frame) const;
    void settle_times(Picture& picture) const;

    const Container& container_;
    Ticks frame_time_;
    std::atomic<bool> damaged_ = false;
    int threads_;
    /// Null for as long as every packet comes decoded.
    AvCodec context_;
    std::optional<Picture> decoded_;
    GifDisposal gif_disposal_;
    /// Of the latest picture file.
    PictureMetadata metadata_;
    std::optional<Picture> held_;
    /// When the latest picture begins and ends.
    std::optional<std::pair<Ticks, Ticks>> previous_;
    bool flushing_ = false;
    int errors_in_a_row_ = 0;
    bool drained_ = false;
    bool failed_ = false;
};

}  // namespace gobo::media
