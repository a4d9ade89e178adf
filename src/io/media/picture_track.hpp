#pragma once

#include <functional>

#include "av.hpp"
#include "pictures.hpp"

namespace gobo::media {

/// A file that a picture library reads, as the video stream of a container.
class PictureTrack {
public:
    /// Answers as the read callback of an AVIOContext does.
    using Read = std::function<int(std::uint8_t* bytes, int size)>;

    /// `head` is what has been read already, and `size` that of the whole if it is known.
    PictureTrack(Bytes head, const Read& read, std::int64_t size);

    std::string_view format() const { return reader_->format; }
    bool is_still() const { return reader_->durations.empty(); }

    void describe(AVStream& stream) const;

    /// Answers as av_read_frame() does, but throws if the first picture cannot be decoded.
    int read(AVPacket& packet);

private:
    std::unique_ptr<pictures::Reader> reader_;
    std::size_t frames_ = 0;
    Ticks time_{};
};

}  // namespace gobo::media
