#include <algorithm>
#include <deque>
#include <utility>

#include "fail.hpp"
#include "media.hpp"
#include "normalizer.hpp"
#include "rate_converter.hpp"
#include "track_analyzer.hpp"

namespace gobo {
namespace {

using namespace media;
using namespace std::chrono_literals;

/// Runs `work`, and puts the input's name on whatever goes wrong.
template <class Work>
auto naming(const std::string& name, Work&& work) {
    try {
        return work();
    } catch (const Error& error) {
        fail("cannot read {}: {}", name, error.what());
    }
}

/// Cuts the range that the options ask for out of an input.
///
///     Demuxer -> Decoder -> (the range) -> Normalizer -> RateConverter -> (--frames) -> read()
///            \-> sound, held until the video has passed it ----------------------------/
///
/// Its frames are those of a whole run. So the pictures on either side of the range go to a deinterlacer, and
/// --fps counts its slots from where a whole run would, and cuts the range out of those.
class MediaSource final : public Source {
public:
    MediaSource(const std::string& input, std::string name, const SourceOptions& options,
                const StopFlag& stop, Warn warn)
        : name_(std::move(name)),
          options_(options),
          stop_(stop),
          warn_(std::move(warn)),
          demuxer_(input, options, stop, warn_),
          decoder_(demuxer_, options.threads),
          least_gap_(demuxer_.rate().time_of(1) + rounding),
          audio_reached_(options.mute ? 0 : demuxer_.audio().size(), Ticks::min()) {
        info_.rate = options.rate.value_or(demuxer_.rate());
        if (!options.mute) info_.audio = demuxer_.audio();
        if (options.needs_audio && !demuxer_.audio().empty()) analyzer_.emplace(demuxer_);
        info_.offset = options.start;
        if (options.duration) end_ = options.start + *options.duration;
        Picture first = first_picture();
        normalizer_.emplace(first, options, demuxer_.has_later_alpha());
        info_.format = normalizer_->format();
        stored_as_ = fmt::format("{} {}x{} {}", demuxer_.container().codec_name(), first.frame->width,
                                 first.frame->height,
                                 av_get_pix_fmt_name(static_cast<AVPixelFormat>(first.frame->format)));
        if (options.rate || is_still_) converter_.emplace(info_.rate);
        expect_duration(first);
        keep_metadata(first);
        for (Picture& earlier : std::exchange(lead_in_, {})) {
            if (cuts_slots()) {
                earlier.pts -= origin_;
                normalizer_->push(std::move(earlier));
            } else {
                normalizer_->push_neighbour(std::move(earlier));
            }
        }
        admit(std::move(first));
    }

    const StreamInfo& info() const override { return info_; }

    std::string describe() const override {
        const std::string rate = info_.still ? "" : fmt::format(", {:.5g} fps", info_.rate.fps());
        const std::size_t tracks = info_.audio.size();
        const std::string audio =
            tracks == 0 ? "" : fmt::format(", {} sound track{}", tracks, tracks > 1 ? "s" : "");
        return fmt::format("{} ({}{}{}{})", name_, stored_as_, normalizer_->steps(), rate, audio);
    }

    std::string damage() const override { return damage_; }

    std::optional<Item> read() override {
        return naming(name_, [&]() -> std::optional<Item> {
            while (!stop_) {
                if (auto packet = due_audio()) return AudioChunk{std::move(packet)};
                if (!video_ended_) {
                    if (std::optional<Frame> frame = next_frame()) return *std::move(frame);
                } else if (!wants_more_audio()) {
                    break;
                } else {
                    feed();
                }
            }
            // The sound may go on after the last picture.
            if (!was_cut_) report_damage();
            return std::nullopt;
        });
    }

private:
    /// Moves one packet on from the demuxer.
    void feed() {
        AvPacket packet = analyzer_ ? analyzer_->read() : demuxer_.read();
        input_ended_ = !packet;
        if (packet && packet->dts != AV_NOPTS_VALUE) input_reached_ = Ticks(packet->dts);
        if (packet && packet->stream_index != Demuxer::video_index) {
            if (options_.mute) return;
            const Ticks end(packet->pts + packet->duration);
            audio_reached_[packet->stream_index] = end;
            if (end >= options_.start - audio_lead) held_audio_.push_back(std::move(packet));
        } else if (!range_ended_ && !video_ended_) {
            decoder_.push(packet.get());
        }
    }

    std::optional<Picture> wait_for_picture() {
        for (; !decoder_.ended(); feed()) {
            if (std::optional<Picture> picture = decoder_.pull()) return picture;
            if (input_ended_) break;
        }
        return std::nullopt;
    }

    Picture first_picture() {
        std::optional<Picture> picture = wait_for_picture();
        if (!picture) explain_no_picture();
        const Container& container = demuxer_.container();
        is_still_ = decoder_.ended() && !demuxer_.is_sequence() &&
                    (container.holds_pictures() || container.is("gif") || container.is("apng"));
        const Ticks start = options_.start;
        if (is_still_) {
            // Whatever follows a whole picture in its file is no part of it.
            if (container.holds_pictures()) decoder_.forget_errors();
            if (!stop_ && (decoder_.take_damage() || !demuxer_.damage().empty()))
                fail("it is cut short or damaged");
            picture->pts = origin_ = start;
            return *std::move(picture);
        }
        // Each picture lasts until the next. One from before the start is needed only to fill a gap.
        while (picture->pts < start - rounding) {
            const Ticks left = picture->end() - start;
            if (decoder_.ended() ? left > rounding : left >= least_gap_) {
                if (cuts_slots()) break;
                picture->pts = start;
                picture->duration = left;
                break;
            }
            const Ticks length = picture->end();
            // What is decoded on the way may refer to frames that were skipped.
            decoder_.take_damage();
            lead_in_.push_back(*std::move(picture));
            if (std::ssize(lead_in_) > lead_in_pictures) lead_in_.pop_front();
            picture = wait_for_picture();
            if (stop_) explain_no_picture();
            if (!picture) {
                fail("--start {:g} is past the end: its video is {:g} s long", to_seconds(start),
                     std::round(to_seconds(length) * 1000) / 1000);
            }
        }
        place(*picture);
        return *std::move(picture);
    }

    bool cuts_slots() const { return options_.rate && !is_still_; }

    /// Settles where time 0 lies.
    void place(Picture& first) {
        const Ticks start = options_.start;
        const auto whole_run_from = [&](Ticks video_start) {
            return video_start < least_gap_ || demuxer_.audio().empty() ? video_start : Ticks{};
        };
        if (start == Ticks{}) {
            info_.offset = origin_ = whole_run_from(first.pts);
        } else if (cuts_slots()) {
            origin_ = whole_run_from(demuxer_.video_start());
            const Ticks since = std::max(start - rounding - origin_, Ticks{});
            info_.offset = origin_ + info_.rate.time_of(info_.rate.first_frame_from(since));
        } else {
            info_.offset = origin_ = first.pts - start < least_gap_ ? first.pts : start;
        }
        if (end_ && first.pts >= *end_ - rounding && first.pts - info_.offset >= least_gap_) {
            // The range ends before the video begins: its first picture stands in.
            first.duration = first.end() - info_.offset;
            first.pts = info_.offset;
        }
    }

    [[noreturn]] void explain_no_picture() const {
        if (stop_) fail("stopped before its first frame");
        check_logged_size();
        demuxer_.container().refuse_unread_format();
        if (demuxer_.container().is("mov") && !demuxer_.container().seekable()) {
            fail(
                "an MP4 with its index at the end cannot be streamed; save it as a file first, or make it "
                "with -movflags +faststart");
        }
        fail("no frame of it can be decoded; it is damaged, or is not video or a picture");
    }

    void expect_duration(Picture& first) {
        std::optional<Ticks> limit = options_.duration;
        if (options_.frames) {
            // Any count beyond this lasts for years, and must not overflow.
            const Ticks span = info_.rate.time_of(std::min<std::int64_t>(
                *options_.frames, std::int64_t{1'000'000'000} * info_.rate.num / info_.rate.den));
            limit = std::min(limit.value_or(span), span);
        }
        if (is_still_) {
            info_.still = !limit || info_.rate.frame_at(*limit) <= 1;
            info_.duration = first.duration = limit.value_or(info_.rate.time_of(1));
        } else if (const auto length = demuxer_.length(); length && *length > info_.offset) {
            info_.duration = std::min(limit.value_or(Ticks::max()), *length - info_.offset);
        } else {
            info_.duration = limit;
        }
    }

    /// Chapters are cut to the range.
    void keep_metadata(const Picture& first) {
        info_.metadata = demuxer_.metadata();
        if (first.dpi < 65'535.0) info_.metadata.dpi = first.dpi;
        const bool has_end = info_.duration && (options_.duration || options_.frames);
        for (Chapter& chapter : info_.metadata.chapters) {
            chapter.start = std::max(chapter.start - info_.offset, Ticks{});
            chapter.end = std::min(chapter.end - info_.offset, has_end ? *info_.duration : Ticks::max());
        }
        std::erase_if(info_.metadata.chapters,
                      [](const Chapter& chapter) { return chapter.end <= chapter.start; });
    }

    /// The mirror image of the rule for the start, so that consecutive ranges fit together.
    void admit(Picture picture) {
        range_ended_ = decoder_.ended();
        if (end_ && !cuts_slots() && picture.end() >= *end_ - rounding) {
            if (picture.end() - *end_ >= least_gap_) picture.duration = *end_ - picture.pts;
            range_ended_ = was_cut_ = true;
        }
        picture.pts -= origin_;
        // A live run fits a picture of a new size to its outputs itself.
        const Size size{picture.frame->width, picture.frame->height};
        if (std::exchange(stored_size_, size).value_or(size) != size && demuxer_.container().is_live()) {
            normalizer_.emplace(picture, options_);
        }
        normalizer_->push(std::move(picture));
        wants_neighbour_ = range_ended_ && !decoder_.ended() && normalizer_->reads_neighbours();
        if (wants_neighbour_) range_ended_ = false;
        if (range_ended_) normalizer_->flush();
        report_damage();
    }

    void close_range(Picture neighbour) {
        normalizer_->push_neighbour(std::move(neighbour));
        normalizer_->flush();
        range_ended_ = true;
    }

    /// Takes one step towards the next frame.
    std::optional<Frame> next_frame() {
        if (std::optional<Frame> frame = converter_ ? converter_->pull() : normalizer_->pull()) {
            frame->pts -= info_.offset - origin_;
            if (cuts_slots() && frame->pts < Ticks{}) return std::nullopt;
            video_reached_ = frame->pts + frame->duration;
            if (analyzer_) frame->audio = analyzer_->analyze(info_.offset + video_reached_, frame->duration);
            const bool last_slot = cuts_slots() && end_ && info_.offset + video_reached_ >= *end_ - rounding;
            if (++frames_ == options_.frames || last_slot) video_ended_ = was_cut_ = true;
            return frame;
        }
        if (std::optional<Frame> frame = normalizer_->pull()) {
            converter_->push(*std::move(frame));
        } else if (range_ended_) {
            video_ended_ = !converter_ || std::exchange(converter_ended_, true);
            if (!video_ended_) converter_->end();
            if (video_ended_ && frames_ == 0 && cuts_slots())
                fail("--start {:g} is past its last frame at that --fps", to_seconds(options_.start));
        } else if (std::optional<Picture> picture = decoder_.pull()) {
            wants_neighbour_ ? close_range(*std::move(picture)) : admit(*std::move(picture));
        } else {
            feed();
        }
        return std::nullopt;
    }

    /// In the input's time. Known once the video has ended.
    std::optional<Ticks> audio_end() const {
        return was_cut_ || options_.trims_audio ? info_.offset + video_reached_ : end_;
    }

    bool wants_more_audio() const {
        if (input_ended_ || audio_reached_.empty()) return false;
        const std::optional<Ticks> end = audio_end();
        // A track may have ended long ago, and is not waited for.
        return !end || (std::ranges::min(audio_reached_) < *end && input_reached_ < *end + 5s);
    }

    std::shared_ptr<const AudioPacket> due_audio() {
        while (!held_audio_.empty()) {
            const AVPacket& next = *held_audio_.front();
            const bool may_be_cut = options_.frames || end_ || options_.trims_audio;
            if (may_be_cut && !video_ended_ &&
                Ticks(next.pts + next.duration) > info_.offset + video_reached_)
                break;
            auto audio = std::make_shared<AudioPacket>();
            audio->track = next.stream_index;
            audio->origin = info_.audio.at(audio->track);
            audio->packet = std::move(held_audio_.front());
            held_audio_.pop_front();
            audio->packet->dts = audio->packet->pts -= info_.offset.count();
            if (video_ended_ && audio_end()) audio->cut = *audio_end() - info_.offset;
            if (!audio->cut || Ticks(audio->packet->pts) < *audio->cut) return audio;
        }
        return nullptr;
    }

    void report_damage() {
        const bool undecodable = decoder_.take_damage();
        // A stream that is joined between key frames always begins that way.
        if (!damage_.empty() || stop_ || demuxer_.container().is_live() ||
            (!undecodable && demuxer_.damage().empty()))
            return;
        damage_ = name_ + " " +
                  (demuxer_.damage().empty() ? "is damaged, or uses something that this FFmpeg cannot decode"
                                             : demuxer_.damage());
        if (options_.warns_of_damage) warn_(damage_ + "; keeping the frames that can be decoded");
    }

    std::string name_;
    SourceOptions options_;
    const StopFlag& stop_;
    Warn warn_;
    Demuxer demuxer_;
    Decoder decoder_;
    std::optional<AnalyzingDemuxer> analyzer_;
    std::optional<Normalizer> normalizer_;
    std::optional<RateConverter> converter_;
    StreamInfo info_;
    std::string stored_as_;
    std::optional<Size> stored_size_;
    bool is_still_ = false;

    /// A longer wait for the next picture is a gap in variable-rate video.
    Ticks least_gap_;

    /// The last pictures before the range.
    std::deque<Picture> lead_in_;

    // In the input's time.
    /// Time 0 for the normalizer and the converter.
    Ticks origin_{};
    std::optional<Ticks> end_;
    Ticks input_reached_{};
    std::vector<Ticks> audio_reached_;
    std::deque<AvPacket> held_audio_;

    std::int64_t frames_ = 0;
    Ticks video_reached_{};
    bool input_ended_ = false;
    bool wants_neighbour_ = false;
    bool range_ended_ = false;
    bool converter_ended_ = false;
    bool video_ended_ = false;
    /// Whether --duration or --frames ended the video, and not the input.
    bool was_cut_ = false;
    std::string damage_;
};

}  // namespace

std::unique_ptr<Source> open_media(const std::string& input, const SourceOptions& options,
                                   const StopFlag& stop, Warn warn) {
    if (!warn) warn = [](const std::string&) {};
    std::string name = input == "-" ? "standard input" : "'" + input + "'";
    if (is_url(input)) name = without_secrets(input);
    return naming(name,
                  [&] { return std::make_unique<MediaSource>(input, name, options, stop, std::move(warn)); });
}

}  // namespace gobo
