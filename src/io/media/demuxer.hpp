#pragma once

#include <deque>
#include <map>
#include <optional>
#include <vector>

#include "audio_track.hpp"
#include "container.hpp"
#include "sequence_pattern.hpp"
#include "source.hpp"

namespace gobo::media {

/// Timestamps that a container has rounded to milliseconds are off by this much at most.
inline constexpr Ticks rounding = std::chrono::duration_cast<Ticks>(std::chrono::milliseconds(1)) / 2;

/// How much sound before --start is kept, for decoders to settle on.
inline constexpr Ticks audio_lead = std::chrono::milliseconds(100);

/// How many pictures before --start a frame can depend on: one that --fps may choose, and its neighbour for
/// deinterlacing.
inline constexpr int lead_in_pictures = 2;

/// The packets of an input or a numbered sequence, from a key frame before --start's lead-in. Their
/// times are Ticks from the beginning of the input, with any jumps taken out; video packets may have none.
class Demuxer {
public:
    /// The stream_index of a video packet. That of a sound packet is its place in audio().
    static constexpr int video_index = -1;

    Demuxer(const std::string& input, const SourceOptions& options, const StopFlag& stop, const Warn& warn);

    const Container& container() const { return *container_; }
    const std::vector<std::shared_ptr<const AudioTrack>>& audio() const { return audio_; }
    bool is_sequence() const { return pattern_.has_value(); }
    Rate rate() const { return rate_; }

    /// Whether a picture after the first may be transparent.
    bool has_later_alpha() const { return later_alpha_; }

    /// Of the whole input.
    StreamMetadata metadata() const;

    /// As far as the header or the file names tell.
    std::optional<Ticks> length() const { return length_; }

    /// When the first picture is shown, as far as the header tells.
    Ticks video_start() const { return video_start_; }

    /// Null at the end.
    AvPacket read();

    /// What was wrong with the input so far, or nothing.
    const std::string& damage() const { return damage_; }

private:
    struct Clock {
        int index = video_index;
        Ticks shift{};
        std::optional<Ticks> expected;
    };

    void find_sequence(const std::string& input, const Warn& warn);
    void choose_streams(const Warn& warn);
    void discard_other_streams();
    void measure(const SourceOptions& options);
    bool find_later_alpha();
    bool seek(Ticks time);
    bool gather(Ticks start);
    AvPacket next_packet();
    AvPacket next_picture();
    void retime(AVPacket& packet, Clock& clock);
    void note_end(int code);

    const StopFlag& stop_;
    std::optional<SequencePattern> pattern_;
    std::vector<std::int64_t> numbers_;
    std::optional<Container> container_;
    bool one_picture_ = false;
    bool later_alpha_ = false;
    std::int64_t pictures_ = 0;

    std::vector<std::shared_ptr<const AudioTrack>> audio_;
    /// For the streams in use, by their number in the container.
    std::map<int, Clock> clocks_;
    Rate rate_;
    std::optional<Ticks> length_;
    Ticks beginning_{};
    Ticks video_start_{};
    Ticks latest_shift_{};
    Ticks reached_{};

    /// How much sound before --start is read: more, if it is to be analysed.
    Ticks kept_audio_ = audio_lead;
    std::deque<AvPacket> gathered_;
    bool ended_ = false;
    std::string damage_;
};

}  // namespace gobo::media
