#include "container.hpp"

extern "C" {
#include <libavutil/imgutils.h>
}

#include <algorithm>
#include <deque>
#include <filesystem>
#include <ranges>
#include <span>

#include "fail.hpp"
#include "file_formats.hpp"
#include "gif_blocks.hpp"
#include "media.hpp"
#include "text.hpp"
#include "truncation.hpp"

namespace gobo::media {
namespace {

namespace fs = std::filesystem;

constexpr int network_timeout_s = 15;

bool is_cover(const AVStream& stream) {
    return (stream.disposition & AV_DISPOSITION_ATTACHED_PIC) != 0;
}

/// The stream marked as the default, or else the largest.
AVStream* best_video(const AVFormatContext& context) {
    const auto merit = [](const AVStream* stream) {
        return std::pair(stream->disposition & AV_DISPOSITION_DEFAULT,
                         std::int64_t{stream->codecpar->width} * stream->codecpar->height);
    };
    AVStream* best = nullptr;
    for (AVStream* stream : std::span(context.streams, context.nb_streams)) {
        if (stream->codecpar->codec_type != AVMEDIA_TYPE_VIDEO || is_cover(*stream)) continue;
        if (best == nullptr || merit(stream) > merit(best)) best = stream;
    }
    return best;
}

std::string extension_in(const std::string& name, bool is_address) {
    return lower_case(
        fs::path(is_address ? name.substr(0, name.find_first_of("?#")) : name).extension().string());
}

/// FFmpeg looks at 2 kB first, and takes an APNG that has a profile or text there for a still.
const AVInputFormat* apng_format(ByteView head) {
    Bytes padded(head.begin(), head.end());
    padded.resize(head.size() + AVPROBE_PADDING_SIZE);
    const AVProbeData probe{.filename = "", .buf = padded.data(), .buf_size = static_cast<int>(head.size())};
    const AVInputFormat* apng = av_find_input_format("apng");
    return av_probe_input_format(&probe, 1) == apng ? apng : nullptr;
}

bool is_png(ByteView head) {
    return head.size() > 4 && std::ranges::equal(head.subspan(1, 3), std::string_view("PNG"));
}

void check_stated_size(const AVStream* video) {
    if (video != nullptr && video->codecpar->width > 0 && video->codecpar->height > 0) {
        check_frame_size(video->codecpar->width, video->codecpar->height);
    }
}

}  // namespace

Container::Container(const std::string& name, const StopFlag& stop, Wanted wanted)
    : name_(name), stop_(stop), wanted_(wanted), timeout_(stop) {
    std::error_code error;
    const fs::file_status status = fs::status(name, error);
    if (name == "-" || fs::is_other(status)) {
        if (pipe_.emplace(name, stop).is_empty() && !stop)
            fail("it is empty; check the program that writes to it");
    } else if (fs::is_directory(status)) {
        fail(
            "it is a folder; name a file, a numbered sequence such as frame%04d.png, or an output for each "
            "file, as in -o 'out/{{name}}.png'");
    } else if (fs::exists(status)) {
        if (fs::file_size(name, error) == 0) fail("the file is empty");
    } else if (is_url(name)) {
        remote_ = true;
        live_ = is_live_url(name);
    } else {
        fail("{}", fs::status_known(status) ? "no such file; check the name" : error.message());
    }
    open();
}

void Container::attach_pipe(AVFormatContext& context) {
    const auto read_bytes = [](void* opaque, std::uint8_t* bytes, int size) {
        return static_cast<Container*>(opaque)->pipe_->read(bytes, size);
    };
    const auto seek = [](void* opaque, std::int64_t offset, int whence) {
        return static_cast<Container*>(opaque)->pipe_->seek(offset, whence);
    };
    constexpr int size = 1 << 15;
    io_.reset(allocated(avio_alloc_context(static_cast<std::uint8_t*>(allocated(av_malloc(size))), size, 0,
                                           this, read_bytes, nullptr, pipe_->seekable() ? +seek : nullptr)));
    context.pb = io_.get();
}

bool Container::open_with_library() {
    if (pipe_) {
        if (is_png(pipe_->head())) format_ = apng_format(pipe_->head());
        if (!pictures::is_known(pipe_->head())) return false;
        track_.emplace(Bytes(), std::bind_front(&PipeReader::read, &*pipe_), -1);
    } else {
        // A server is asked twice only where the name makes a picture likely.
        constexpr std::array likely{".apng", ".avif", ".heic", ".heif", ".hif", ".tif", ".tiff", ".webp"};
        if (remote_ && std::ranges::count(likely, extension_in(name_, true)) == 0) return false;
        Dictionary options(fmt::format("rw_timeout={}", network_timeout_s * 1'000'000));
        AVIOContext* opened = nullptr;
        const int code = avio_open2(&opened, (remote_ ? name_ : "file:" + name_).c_str(), AVIO_FLAG_READ,
                                    &context_->interrupt_callback, options.address());
        if (code < 0) explain(code);
        const Owner<AVIOContext, avio_closep> io(opened);
        Bytes head;
        const auto read_more = [&](int bytes) {
            const std::size_t had = head.size();
            head.resize(had + bytes);
            head.resize(had + std::max(avio_read(opened, &head[had], bytes), 0));
        };
        read_more(pictures::head_bytes);
        if (is_png(head)) {
            // Its pixels are not worth reading twice, which every frame of a sequence would be.
            constexpr int piece = 1 << 12;
            const auto has_pixels = [&] {
                return !std::ranges::search(
                            head | std::views::drop(std::max<int>(head.size() - piece - 3, 0)),
                            std::string_view("IDAT"))
                            .empty();
            };
            while (!has_pixels() && avio_feof(opened) == 0 && head.size() < 1 << 24) read_more(piece);
            format_ = apng_format(head);
        }
        if (!pictures::is_known(head)) return false;
        track_.emplace(std::move(head), std::bind_front(avio_read, opened), avio_size(opened));
    }
    video_ = allocated(avformat_new_stream(context_.get(), nullptr));
    track_->describe(*video_);
    // A sequence may go on with the plain kind, which FFmpeg reads.
    if (track_->format() == "webp") video_->codecpar->codec_id = AV_CODEC_ID_WEBP;
    return true;
}

void Container::open() {
    capture_media_log();
    context_.reset(allocated(avformat_alloc_context()));
    context_->interrupt_callback = timeout_.callback();
    // Many of these hold a JPEG preview, which FFmpeg would take for the picture.
    if (!may_be_read(extension_in(name_, remote_))) refuse_unread_format();
    if (wanted_ == Wanted::video && open_with_library()) return;
    if (pipe_) attach_pipe(*context_);

    // A local playlist may name other local files, and nothing else.
    std::string settings = "protocol_whitelist=file,pattern_type=none";
    if (live_) {
        // Whatever is read while probing is too old to show by the time that ends.
        settings = stream_options(name_, false) + ",analyzeduration=1000000";
        timeout_.connecting(name_);
    } else if (remote_) {
        settings = fmt::format("rw_timeout={}", network_timeout_s * 1'000'000);
    }
    Dictionary options(settings);
    const std::string url = remote_ ? name_ : "file:" + name_;
    AVFormatContext* opened = context_.release();
    const int code = avformat_open_input(&opened, url.c_str(), format_, options.address());
    context_.reset(opened);
    if (code < 0) explain(code);
    // FFmpeg would draw a text file as a scrolling terminal.
    if (is("tty")) explain(AVERROR_INVALIDDATA);
    find_streams();
}

void Container::reopen() {
    context_.reset();
    if (pipe_) pipe_->seek(0, SEEK_SET);
    open();
}

void Container::explain(int code) const {
    if (stop_) fail("stopped before its first frame");
    check_logged_size();
    refuse_unread_format();
    if (logged_reason(code) == "moov atom not found") fail("it has no MP4 index: it was cut short");
    if (live_) fail("{}", timeout_.explain(code));
    if (code == AVERROR_INVALIDDATA || code == AVERROR_EOF || (code == AVERROR(EINVAL) && !remote_)) {
        fail("it is not {} that FFmpeg can open, or it is damaged",
             wanted_ == Wanted::audio ? "sound" : "video or a picture");
    }
    fail("{}", code == AVERROR(EIO) ? logged_reason(code) : error_text(code));
}

void Container::refuse_unread_format() const {
    if (const char* format = unread_format(extension_in(name_, remote_)))
        fail("it is {}, which Gobo does not read; export it as PNG, TIFF or JPEG", format);
}

void Container::find_streams() {
    check_stated_size(best_video(*context_));
    // A picture is read whole if its size is known, and otherwise must be read in pieces.
    if (holds_pictures() && !seekable()) av_opt_set_int(context_->priv_data, "frame_size", 4096, 0);
    // Probing decodes frames. These formats have nothing to tell that the first real frame will not.
    if (!is("yuv4mpegpipe") && !holds_pictures()) {
        std::deque<Dictionary> owners;
        std::vector<AVDictionary*> limits;
        limits.reserve(context_->nb_streams);
        for (unsigned i = 0; i < context_->nb_streams; ++i) {
            limits.push_back(
                *owners.emplace_back(fmt::format("max_pixels={}", decoder_pixel_limit)).address());
        }
        if (live_) timeout_.transferring();
        const int code = avformat_find_stream_info(context_.get(), limits.empty() ? nullptr : limits.data());
        for (std::size_t i = 0; i < limits.size(); ++i) *owners[i].address() = limits[i];
        if (code < 0 || stop_) explain(code);
    }

    video_ = best_video(*context_);
    if (wanted_ == Wanted::audio) {
        const std::span streams(context_->streams, context_->nb_streams);
        const auto first = std::ranges::find_if(streams, [](const AVStream* stream) {
            return stream->codecpar->codec_type == AVMEDIA_TYPE_AUDIO && stream->codecpar->sample_rate > 0 &&
                   stream->codecpar->ch_layout.nb_channels > 0;
        });
        if (first == streams.end()) fail("it has no sound");
        audio_ = *first;
        return;
    }
    if (video_ == nullptr) {
        const bool cover = std::ranges::any_of(std::span(context_->streams, context_->nb_streams),
                                               [](const AVStream* stream) { return is_cover(*stream); });
        refuse_unread_format();
        fail("it has no video stream{}", cover ? ", only cover art" : "");
    }
    check_stated_size(video_);
    if (!is("yuv4mpegpipe")) return;
    const AVCodecParameters& picture = *video_->codecpar;
    y4m_frame_bytes_ = av_image_get_buffer_size(static_cast<AVPixelFormat>(picture.format), picture.width,
                                                picture.height, 1);
    if (y4m_frame_bytes_ <= 0) explain(AVERROR_INVALIDDATA);
    y4m_header_bytes_ = avio_tell(context_->pb);
    y4m_buffers_.reset(
        allocated(av_buffer_pool_init(y4m_frame_bytes_ + AV_INPUT_BUFFER_PADDING_SIZE, av_buffer_allocz)));
}

bool Container::is(std::string_view format) const {
    const std::string_view names = track_ ? track_->format() : context_->iformat->name;
    return names.substr(0, names.find(',')) == format;
}

std::string_view Container::codec_name() const {
    return track_ ? track_->format() : avcodec_get_name(video_->codecpar->codec_id);
}

bool Container::holds_pictures() const {
    if (track_) return track_->is_still();
    return is("image2") || std::string_view(context_->iformat->name).ends_with("_pipe");
}

bool Container::seekable() const {
    return context_->pb != nullptr && (context_->pb->seekable & AVIO_SEEKABLE_NORMAL) != 0;
}

bool Container::ends_abruptly() {
    if (is("concat")) {
        return std::ranges::any_of(listed_files(name_), [&](const std::string& file) {
            bool is_cut = false;
            error_from([&] {
                Container entry(file, stop_);
                entry.read(*new_packet());
                is_cut = !entry.is("concat") && entry.ends_abruptly();
            });
            return is_cut;
        });
    }
    if (is("gif") && seekable()) return scan_gif(context_->pb).is_cut;
    if (is("ogg") && seekable()) return is_cut_ogg(context_->pb);
    std::int64_t packet_size = 0;
    return is("mpegts") && last_position_ >= 0 &&
           av_opt_get_int(context_->priv_data, "ts_packetsize", 0, &packet_size) >= 0 &&
           is_cut_transport_stream(context_->pb, last_position_, packet_size);
}

int Container::read(AVPacket& packet) {
    if (track_) return track_->read(packet);
    if (live_) timeout_.transferring();
    const int code = y4m_buffers_ ? read_y4m(packet) : av_read_frame(context_.get(), &packet);
    if (code >= 0 && packet.pos >= 0) last_position_ = packet.pos;
    if (live_ && code < 0 && code != AVERROR(EAGAIN) && !stop_) {
        fail("{}", code == AVERROR_EOF ? "the stream has ended" : timeout_.explain(code));
    }
    return code;
}

/// FFmpeg's own reader allocates every frame anew, and the page faults cost more than a fast effect.
int Container::read_y4m(AVPacket& packet) {
    AVIOContext* io = context_->pb;
    constexpr std::string_view marker = "FRAME";
    constexpr std::size_t longest_line = 256;
    const std::int64_t position = avio_tell(io) - y4m_header_bytes_;
    std::string line;
    for (int byte = 0; (byte = avio_r8(io)) != '\n'; line += static_cast<char>(byte)) {
        if (io->eof_reached != 0 && line.empty()) return io->error < 0 ? io->error : AVERROR_EOF;
        if (line.size() == longest_line) return AVERROR_INVALIDDATA;
    }
    if (!line.starts_with(marker)) return AVERROR_INVALIDDATA;
    packet.buf = allocated(av_buffer_pool_get(y4m_buffers_.get()));
    packet.data = packet.buf->data;
    packet.size = y4m_frame_bytes_;
    packet.flags = AV_PKT_FLAG_KEY;
    packet.pts = packet.dts = position / (packet.size + std::ssize(marker) + 1);
    packet.duration = 1;
    return avio_read(io, packet.data, packet.size) == packet.size ? 0 : AVERROR_INVALIDDATA;
}

}  // namespace gobo::media
