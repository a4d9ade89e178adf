#include "picture_track.hpp"

#include <algorithm>
#include <numeric>

#include "fail.hpp"
#include "picture.hpp"

namespace gobo::media {

PictureTrack::PictureTrack(Bytes head, const Read& read, std::int64_t size) {
    const auto check_length = [](std::int64_t length) {
        if (length > std::int64_t{pictures::max_file_gibibytes} << 30)
            fail("it is past the limit of {} GiB for a picture file", pictures::max_file_gibibytes);
    };
    check_length(size);
    Bytes file = std::move(head);
    file.reserve(std::max<std::int64_t>(size, 0));
    Bytes piece(1 << 16);
    for (int count = 0; (count = read(piece.data(), static_cast<int>(piece.size()))) != AVERROR_EOF;) {
        file.insert(file.end(), piece.begin(), piece.begin() + check(count, "read it"));
        check_length(std::ssize(file));
    }
    reader_ = pictures::open(std::move(file));
}

void PictureTrack::describe(AVStream& stream) const {
    stream.codecpar->codec_type = AVMEDIA_TYPE_VIDEO;
    stream.time_base = tick_base;
    if (is_still()) return;
    const std::vector<Ticks>& durations = reader_->durations;
    const Ticks length = std::reduce(durations.begin(), durations.end());
    stream.start_time = 0;
    stream.duration = length.count();
    // 30 fps is stored as 33, 34 and 33 ms.
    const auto [shortest, longest] = std::ranges::minmax(durations);
    const bool even = longest - shortest <= std::chrono::milliseconds(1);
    const double fps = 1 / to_seconds(even ? length / std::ssize(durations) : shortest);
    stream.r_frame_rate = stream.avg_frame_rate = av_d2q(fps, 1000);
}

int PictureTrack::read(AVPacket& packet) {
    const std::size_t count = std::max<std::size_t>(reader_->durations.size(), 1);
    if (frames_ >= count) return AVERROR_EOF;
    if (const std::exception_ptr error = error_from([&] { attach_raster(packet, reader_->next()); })) {
        if (std::exchange(frames_, count) == 0) std::rethrow_exception(error);
        return AVERROR_INVALIDDATA;
    }
    packet.flags = AV_PKT_FLAG_KEY;
    packet.pts = packet.dts = time_.count();
    packet.duration = is_still() ? 0 : reader_->durations[frames_].count();
    time_ += Ticks(packet.duration);
    ++frames_;
    return 0;
}

}  // namespace gobo::media
