#include "demuxer.hpp"

#include <algorithm>
#include <filesystem>
#include <span>

#include "audio_analysis.hpp"
#include "fail.hpp"
#include "media.hpp"
#include "text.hpp"
#include "transparency.hpp"

namespace gobo::media {
namespace {

using namespace std::chrono_literals;

/// A time from a damaged file may be anything. Within this, sums of a few cannot overflow.
bool is_sane(std::int64_t ticks) {
    constexpr std::int64_t bound = std::int64_t{1} << 61;
    return ticks > -bound && ticks < bound;
}

Ticks stated(std::int64_t time, AVRational base) {
    const Ticks ticks = time == AV_NOPTS_VALUE ? Ticks{} : to_ticks(time, base);
    return is_sane(ticks.count()) ? ticks : Ticks{};
}

Rate nominal_rate(AVFormatContext& context, AVStream& video) {
    // With uneven timestamps, the first guess can be as high as the time base.
    for (const auto& [guess, most] : {std::pair(av_guess_frame_rate(&context, &video, nullptr), 240),
                                      std::pair(video.avg_frame_rate, 1000)}) {
        if (guess.num <= 0 || guess.den <= 0 || av_q2d(guess) > most || av_q2d(guess) < 0.001) continue;
        Rate rate;
        av_reduce(&rate.num, &rate.den, guess.num, guess.den, 240'000);
        return rate;
    }
    return {};
}

}  // namespace

Demuxer::Demuxer(const std::string& input, const SourceOptions& options, const StopFlag& stop,
                 const Warn& warn)
    : stop_(stop) {
    find_sequence(input, warn);
    container_.emplace(pattern_ ? pattern_->path_of(numbers_.front()).string() : input, stop);
    if (pattern_ && !container_->holds_pictures() && !container_->is("gif")) {
        fail("a numbered sequence must be of pictures; name one video at a time");
    }
    // Phones append previews and gain maps to a photograph, which are not further frames.
    const std::string extension = lower_case(std::filesystem::path(input).extension().string());
    one_picture_ = container_->holds_pictures() && container_->seekable() &&
                   (extension == ".jpg" || extension == ".jpeg");
    later_alpha_ = find_later_alpha();
    choose_streams(warn);
    measure(options);

    if (options.start <= Ticks{}) return;
    if (pattern_) {
        pictures_ = std::clamp<std::int64_t>(rate_.frame_at(options.start) - 1, 0, std::ssize(numbers_) - 1);
    } else if (!container_->holds_pictures() && !container_->has_flag(AVFMT_NOTIMESTAMPS)) {
        const Ticks from = options.start - rate_.time_of(lead_in_pictures);
        if (options.needs_audio && !audio_.empty()) kept_audio_ = AudioAnalysis::memory;
        if (seek(from - (kept_audio_ - audio_lead))) {
            if (gather(from)) return;
            // The seek went too far, or found no key frame: read from the beginning instead.
            container_->reopen();
            discard_other_streams();
            for (auto& [number, clock] : clocks_) clock = {.index = clock.index};
            gathered_.clear();
            damage_.clear();
            ended_ = false;
        }
        gather(from);
    }
}

void Demuxer::find_sequence(const std::string& input, const Warn& warn) {
    std::error_code ignored;
    if (std::filesystem::exists(input, ignored) || is_url(input)) return;
    pattern_ = SequencePattern::parse(input);
    if (!pattern_) return;
    numbers_ = pattern_->existing();
    if (numbers_.empty()) fail("no file has such a name as '{}'", pattern_->path_of(1).string());
    if (const auto gap = std::ranges::adjacent_find(numbers_, [](auto a, auto b) { return b != a + 1; });
        gap != numbers_.end()) {
        warn(fmt::format("'{}' is missing; the sequence goes on without the missing files",
                         pattern_->path_of(*gap + 1).string()));
    }
}

void Demuxer::choose_streams(const Warn& warn) {
    AVFormatContext& context = container_->context();
    const int video = container_->video().index;
    clocks_[video] = {};
    // A broadcast may carry several channels, each with its own sound.
    const AVProgram* program = av_find_program_from_stream(&context, nullptr, video);
    for (const AVStream* stream : std::span(context.streams, context.nb_streams)) {
        const AVCodecParameters& parameters = *stream->codecpar;
        if (parameters.codec_type != AVMEDIA_TYPE_AUDIO) continue;
        if (program != nullptr &&
            std::count(program->stream_index, program->stream_index + program->nb_stream_indexes,
                       static_cast<unsigned>(stream->index)) == 0) {
            continue;
        }
        if (parameters.sample_rate <= 0 || parameters.ch_layout.nb_channels <= 0) {
            warn(fmt::format("the sound in stream {} cannot be read, and is left out", stream->index));
            continue;
        }
        clocks_[stream->index] = {.index = static_cast<int>(audio_.size())};
        audio_.push_back(read_track(*stream));
    }
    discard_other_streams();
}

/// Subtitles are still read, since they count towards the length that the header states.
void Demuxer::discard_other_streams() {
    const AVFormatContext& context = container_->context();
    for (AVStream* stream : std::span(context.streams, context.nb_streams)) {
        if (!clocks_.contains(stream->index) && stream->codecpar->codec_type != AVMEDIA_TYPE_SUBTITLE) {
            stream->discard = AVDISCARD_ALL;
        }
    }
}

void Demuxer::measure(const SourceOptions& options) {
    if (pattern_ || container_->holds_pictures()) {
        rate_ = options.rate.value_or(Rate{});
        if (pattern_) length_ = rate_.time_of(std::ssize(numbers_));
        return;
    }
    AVFormatContext& context = container_->context();
    AVStream& video = container_->video();
    rate_ = nominal_rate(context, video);
    if (container_->has_flag(AVFMT_NOTIMESTAMPS)) return;

    // The container's own start time is rounded to microseconds, and counts streams that are not in use.
    std::optional<Ticks> first;
    for (const auto& [number, clock] : clocks_) {
        const AVStream& stream = *context.streams[number];
        if (stream.start_time == AV_NOPTS_VALUE) continue;
        first = std::min(first.value_or(Ticks::max()), stated(stream.start_time, stream.time_base));
    }
    beginning_ = first.value_or(Ticks{});
    video_start_ = std::max(stated(video.start_time, video.time_base) - beginning_, Ticks{});
    // FFmpeg shortens an AVI's duration to fit what is left of the file. A streamed one claims 2^30 frames.
    const bool counted = container_->is("avi");
    if (counted && video.nb_frames >= 1 << 30) return;
    if (const Ticks own = stated(counted ? video.nb_frames : video.duration, video.time_base);
        own > Ticks{}) {
        length_ = own + video_start_;
    } else if (const Ticks whole = stated(context.duration, {1, AV_TIME_BASE}); whole > Ticks{}) {
        length_ = whole;
    }
}

bool Demuxer::find_later_alpha() {
    if (!pattern_) return container_->is("gif") && container_->seekable() && gif_turns_clear(*container_);
    const AVCodecID codec = container_->video().codecpar->codec_id;
    const bool found = std::ranges::any_of(std::span(numbers_).subspan(1), [&](std::int64_t number) {
        return stop_ || declares_alpha(pattern_->path_of(number).string(), codec);
    });
    // What was said of those files is not about the first.
    capture_media_log();
    return found;
}

StreamMetadata Demuxer::metadata() const {
    const AVFormatContext& context = container_->context();
    StreamMetadata metadata{.title = tag(context.metadata, "title")};
    for (const AVChapter* chapter : std::span(context.chapters, context.nb_chapters)) {
        metadata.chapters.push_back({tag(chapter->metadata, "title"),
                                     stated(chapter->start, chapter->time_base) - beginning_,
                                     stated(chapter->end, chapter->time_base) - beginning_});
    }
    for (const AVStream* stream : std::span(context.streams, context.nb_streams))
        metadata.subtitle_tracks += stream->codecpar->codec_type == AVMEDIA_TYPE_SUBTITLE ? 1 : 0;
    return metadata;
}

bool Demuxer::seek(Ticks time) {
    if (!container_->seekable() && !container_->is("hls")) return false;
    // Where the clock may jump there is no index, and a seek lands anywhere between key frames.
    const bool unindexed = container_->has_flag(AVFMT_TS_DISCONT);
    if (unindexed && time >= length_.value_or(Ticks{})) return false;
    // Sound can be stored a little ahead of its pictures.
    const Ticks target = std::min(time, length_.value_or(time)) - (unindexed ? 30s : 1s);
    if (target <= Ticks{}) return false;
    const AVStream& video = container_->video();
    av_seek_frame(&container_->context(), video.index, from_ticks(beginning_ + target, video.time_base),
                  AVSEEK_FLAG_BACKWARD);
    return true;
}

/// Reads up to `start` without decoding, and keeps what is needed from there on. Says whether that
/// begins with a key frame.
bool Demuxer::gather(Ticks start) {
    bool found = false;
    while (AvPacket packet = next_packet()) {
        const bool video = packet->stream_index == video_index;
        if (!video && Ticks(packet->pts + packet->duration) < start - kept_audio_) continue;
        const bool past = video && packet->dts != AV_NOPTS_VALUE && Ticks(packet->dts) > start;
        // AVI has decoding times alone, and the picture may be shown a few frames later.
        const bool timed = packet->pts != AV_NOPTS_VALUE;
        if (video && (packet->flags & AV_PKT_FLAG_KEY) != 0 && (timed || packet->dts != AV_NOPTS_VALUE) &&
            (timed ? Ticks(packet->pts) : Ticks(packet->dts) + 500ms) <= start) {
            std::erase_if(gathered_, [](const AvPacket& old) { return old->stream_index == video_index; });
            found = true;
        }
        gathered_.push_back(std::move(packet));
        if (past) break;
    }
    return found;
}

AvPacket Demuxer::read() {
    if (stop_) return nullptr;
    if (gathered_.empty()) return pattern_ || container_->holds_pictures() ? next_picture() : next_packet();
    AvPacket packet = std::move(gathered_.front());
    gathered_.pop_front();
    return packet;
}

AvPacket Demuxer::next_picture() {
    if (pattern_ ? pictures_ == std::ssize(numbers_) : one_picture_ && pictures_ == 1) return nullptr;
    AvPacket packet = new_packet();
    const std::int64_t index = pictures_++;
    if (pattern_ && index > 0) {
        const std::string name = pattern_->path_of(numbers_[index]).string();
        try {
            check(Container(name, stop_).read(*packet), "read it");
        } catch (const Error& error) {
            // An empty packet stands for it, and reading goes on.
            damage_ = fmt::format("has a bad file, '{}' ({})", name, error.what());
        }
    } else if (container_->read(*packet) < 0) {
        return nullptr;
    }
    packet->stream_index = video_index;
    packet->pts = packet->dts = rate_.time_of(index).count();
    packet->duration = rate_.time_of(index + 1).count() - packet->pts;
    return packet;
}

AvPacket Demuxer::next_packet() {
    while (!ended_) {
        AvPacket packet = new_packet();
        const int code = container_->read(*packet);
        if (stop_) break;
        if (take_logged_cut()) damage_ = "is cut short or damaged";
        if (code == AVERROR(EAGAIN)) continue;
        if (code < 0) {
            note_end(code);
            break;
        }
        av_packet_rescale_ts(packet.get(), container_->context().streams[packet->stream_index]->time_base,
                             tick_base);
        for (std::int64_t* time : {&packet->pts, &packet->dts}) {
            const bool known = is_sane(*time) && !container_->has_flag(AVFMT_NOTIMESTAMPS);
            *time = known ? *time - beginning_.count() : AV_NOPTS_VALUE;
        }
        if (packet->duration < 0 || Ticks(packet->duration) > 24h) packet->duration = 0;
        if (const std::int64_t time = std::max(packet->pts, packet->dts); time != AV_NOPTS_VALUE) {
            reached_ = std::max(reached_, Ticks(time + packet->duration));
        }
        const auto clock = clocks_.find(packet->stream_index);
        if (clock == clocks_.end()) continue;
        // Transport streams that were simply joined get this flag at the seam.
        if ((packet->flags & AV_PKT_FLAG_CORRUPT) != 0 &&
            (!container_->has_flag(AVFMT_TS_DISCONT) || container_->is("mpeg")))
            damage_ = "is cut short or damaged";
        retime(*packet, clock->second);
        return packet;
    }
    return nullptr;
}

void Demuxer::retime(AVPacket& packet, Clock& clock) {
    packet.stream_index = clock.index;
    if (packet.dts != AV_NOPTS_VALUE && clock.expected && container_->has_flag(AVFMT_TS_DISCONT)) {
        const auto lead = [&](Ticks shift) { return Ticks(packet.dts) + shift - *clock.expected; };
        if (lead(clock.shift) < -Ticks(packet.duration) - 50ms || lead(clock.shift) > 10s) {
            // The first stream to meet a jump closes it, and the others follow so as to stay in step.
            if (latest_shift_ == clock.shift || abs(lead(latest_shift_)) > 2s) latest_shift_ = -lead(Ticks{});
            clock.shift = latest_shift_;
        }
    }
    for (std::int64_t* time : {&packet.pts, &packet.dts}) {
        if (*time != AV_NOPTS_VALUE) *time += clock.shift.count();
    }
    if (clock.index != video_index) {
        if (packet.pts == AV_NOPTS_VALUE) packet.pts = clock.expected.value_or(Ticks{}).count();
        packet.dts = packet.pts;
    } else if (container_->has_flag(AVFMT_NOTIMESTAMPS)) {
        packet.duration = 0;
    }
    if (packet.dts != AV_NOPTS_VALUE) clock.expected = Ticks(packet.dts + packet.duration);
}

void Demuxer::note_end(int code) {
    ended_ = true;
    const AVFormatContext& context = container_->context();
    if (code == AVERROR_EOF && context.pb != nullptr && context.pb->error < 0) code = context.pb->error;
    if (code != AVERROR_EOF) {
        damage_ =
            code == AVERROR_INVALIDDATA ? "is cut short or damaged" : "broke off (" + error_text(code) + ")";
    }
    if (damage_.empty() && container_->ends_abruptly()) damage_ = "is cut short";
    const bool all_read =
        std::ranges::none_of(std::span(context.streams, context.nb_streams), [](const AVStream* stream) {
            return stream->discard == AVDISCARD_ALL && stream->codecpar->codec_type == AVMEDIA_TYPE_VIDEO;
        });
    // Some headers count the length from time 0, and some leave out the last frame's.
    const Ticks slack = std::max(beginning_, Ticks{}) + rate_.time_of(1) + 250ms;
    if (all_read && length_ && context.duration_estimation_method == AVFMT_DURATION_FROM_STREAM &&
        reached_ + slack < *length_) {
        damage_ =
            fmt::format("is cut short at {:.1f} s of {:.1f} s", to_seconds(reached_), to_seconds(*length_));
    }
}

}  // namespace gobo::media
