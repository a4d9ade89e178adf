#include "muxer.hpp"

#include "early_commit.hpp"
#include "fail.hpp"
#include "media.hpp"

namespace gobo::media {
namespace {

using namespace std::chrono_literals;

/// How much of a live recording is written at a time, and so may be lost in a crash.
constexpr std::chrono::milliseconds piece = 250ms;

}  // namespace

Muxer::Muxer(const std::string& path, const char* format, bool overwrite, bool live)
    : name_("'" + path + "'"),
      live_(live),
      file_(std::in_place, path, overwrite, OutputFile::Check::at_commit) {
    allocate("file:" + file_->staging_path().string(), format);
    if (file_->is_pipe()) {
        attach_pipe(path);
    } else {
        check_written(avio_open(&context_->pb, context_->url, AVIO_FLAG_WRITE));
    }
}

void Muxer::attach_pipe(const std::string& path) {
    // The bytes are const from FFmpeg 7 on.
    const auto write_bytes = [](void* opaque, auto* bytes, int size) {
        Muxer& self = *static_cast<Muxer*>(opaque);
        std::string copy(bytes, bytes + size);
        self.pipe_error_ = self.pipe_->write(copy);
        return self.pipe_error_ ? AVERROR(EIO) : size;
    };
    constexpr int size = 1 << 15;
    pipe_.emplace(path);
    pipe_io_.reset(allocated(avio_alloc_context(static_cast<std::uint8_t*>(allocated(av_malloc(size))), size,
                                                1, this, nullptr, write_bytes, nullptr)));
    context_->pb = pipe_io_.get();
    context_->flags |= AVFMT_FLAG_CUSTOM_IO;
}

Muxer::Muxer(const std::string& url, const char* format, const StopFlag& stop)
    : name_("to " + without_secrets(url)), live_(true), timeout_(std::in_place, stop, 500ms) {
    allocate(url, format);
    context_->interrupt_callback = timeout_->callback();
    timeout_->connecting(url);
    if ((context_->oformat->flags & AVFMT_NOFILE) != 0) return;
    Dictionary options(stream_options(url, true));
    check_written(avio_open2(&context_->pb, url.c_str(), AVIO_FLAG_WRITE, &context_->interrupt_callback,
                             options.address()));
}

// RTSP frees its sockets and its inner muxers only in the trailer, and GIF the frame that it holds back.
// Others get none, since that of an abandoned MP4 would move the whole file.
Muxer::~Muxer() {
    if (!under_way_ || (file_ && context_->pb == nullptr)) return;
    if (context_->pb != nullptr && std::string_view(context_->oformat->name) != "gif") return;
    if (timeout_) timeout_->give_up();
    av_write_trailer(context_.get());
}

void Muxer::allocate(const std::string& url, const char* format) {
    AVFormatContext* context = nullptr;
    check_written(avformat_alloc_output_context2(&context, nullptr, format, url.c_str()));
    context_.reset(context);
    if (!live_) return;
    context->flush_packets = 1;
    // Pictures do not wait long for sound that has stopped.
    context->max_interleave_delta = std::chrono::microseconds(piece).count();
}

void Muxer::free_context(AVFormatContext* context) {
    if ((context->flags & AVFMT_FLAG_CUSTOM_IO) == 0) avio_closep(&context->pb);
    avformat_free_context(context);
}

AVStream& Muxer::add_stream(const AVCodecParameters& parameters, AVRational time_base) {
    AVStream& stream = *allocated(avformat_new_stream(context_.get(), nullptr));
    check_written(avcodec_parameters_copy(stream.codecpar, &parameters));
    stream.codecpar->codec_tag = 0;
    stream.time_base = time_base;
    return stream;
}

AVStream& Muxer::add_stream(const AVCodecContext& encoder) {
    AVStream& stream = *allocated(avformat_new_stream(context_.get(), nullptr));
    check_written(avcodec_parameters_from_context(stream.codecpar, &encoder));
    stream.time_base = encoder.time_base;
    return stream;
}

int Muxer::encoder_flags() const {
    return (context_->oformat->flags & AVFMT_GLOBALHEADER) != 0 ? AV_CODEC_FLAG_GLOBAL_HEADER : 0;
}

void Muxer::set_title_and_chapters(const StreamMetadata& metadata) {
    if (!metadata.title.empty()) av_dict_set(&context_->metadata, "title", metadata.title.c_str(), 0);
    if (metadata.chapters.empty()) return;
    constexpr AVRational milliseconds{1, 1000};
    // The context frees them.
    context_->chapters =
        static_cast<AVChapter**>(allocated(av_calloc(metadata.chapters.size(), sizeof(void*))));
    for (const Chapter& given : metadata.chapters) {
        auto* chapter = static_cast<AVChapter*>(allocated(av_mallocz(sizeof(AVChapter))));
        context_->chapters[context_->nb_chapters++] = chapter;
        chapter->id = context_->nb_chapters;
        chapter->time_base = milliseconds;
        chapter->start = from_ticks(given.start, milliseconds);
        chapter->end = from_ticks(given.end, milliseconds);
        if (!given.title.empty()) av_dict_set(&chapter->metadata, "title", given.title.c_str(), 0);
    }
}

void Muxer::begin() {
    std::string settings;
    if (timeout_) {
        settings = stream_options(context_->url, true) + ",flvflags=no_duration_filesize";
    } else if (live_ || context_->pb->seekable == 0) {
        settings =
            fmt::format("movflags=+delay_moov+default_base_moof,frag_duration={},cluster_time_limit={}",
                        std::chrono::microseconds(piece).count(), piece.count());
    } else {
        // MP4 and MOV get their index first, so that they play while they download. Their edit lists, which
        // place each track in time, are in whole units of movie_timescale.
        settings = "movflags=+faststart,movie_timescale=60000";
    }
    Dictionary options(settings);
    capture_media_log();
    const int code = avformat_write_header(context_.get(), options.address());
    under_way_ = code >= 0;
    check_written(timeout_ ? code : 0);
    if (code < 0) fail("cannot write {}: {}", name_, logged_reason(code));
}

void Muxer::write(AVPacket& packet, const AVStream& stream, AVRational time_base) {
    const Ticks time = to_ticks(packet.pts, time_base);
    packet.stream_index = stream.index;
    av_packet_rescale_ts(&packet, time_base, stream.time_base);
    if (timeout_) timeout_->transferring();
    check_written(av_interleaved_write_frame(context_.get(), &packet));
    if (live_ && file_ && stream.index == 0 && time > 2 * piece)
        check_written(commit_early(*file_, context_->pb));
}

void Muxer::finish() {
    if (timeout_) timeout_->transferring();
    under_way_ = false;
    check_written(av_write_trailer(context_.get()));
    if (context_->pb != nullptr) avio_flush(context_->pb);
    check_written(0);
    if (!pipe_) check_written(avio_closep(&context_->pb));
}

std::int64_t Muxer::file_size() const {
    return static_cast<std::int64_t>(std::filesystem::file_size(file_->staging_path()));
}

void Muxer::commit() {
    if (file_) file_->commit();
}

std::string Muxer::commit_partial() {
    return file_ ? file_->commit_partial().string() : "";
}

void Muxer::check_written(int code) const {
    PipeWriter::check(pipe_error_, name_);
    if (context_ && context_->pb != nullptr && context_->pb->error < 0) code = context_->pb->error;
    if (code < 0) fail("cannot write {}: {}", name_, timeout_ ? timeout_->explain(code) : error_text(code));
}

}  // namespace gobo::media
