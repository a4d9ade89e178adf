#include <algorithm>
#include <cstring>
#include <deque>
#include <future>
#include <span>
#include <utility>

#include "fail.hpp"
#include "indexed.hpp"
#include "media.hpp"
#include "muxer.hpp"
#include "pixels.hpp"
#include "quantizer.hpp"
#include "sinks.hpp"

namespace gobo::media {
namespace {

constexpr AVRational centiseconds{1, 100};

/// Browsers show a frame that asks for less than this for a tenth of a second.
constexpr int least_delay = 2;

/// The encoder takes it from the first frame alone.
constexpr std::uint8_t clear_index = 255;

/// Makes a frame be cleared before the next is drawn. FFmpeg does so only for frames with holes in them,
/// so that an opaque frame would show through the holes of the next. FFmpeg's decoder clears to
/// a colour unless the frame names a clear index, so one is named if that is known to be free.
void clear_after_showing(AVPacket& packet, bool index_is_free) {
    check(av_packet_make_writable(&packet), "encode a GIF frame");
    constexpr std::array<std::uint8_t, 3> control_block{0x21, 0xf9, 0x04};
    constexpr int screen_header = 13;
    const std::span bytes =
        std::span(packet.data, packet.size).subspan(packet.data[0] == 'G' ? screen_header : 0);
    const auto flags = std::ranges::search(bytes, control_block).end();
    if (bytes.end() - flags < 4) return;
    *flags = (*flags & ~0x1c) | 2 << 2;
    if (!index_is_free || (*flags & 1) != 0) return;
    *flags |= 1;
    flags[3] = clear_index;
}

bool has_holes(const Frame& frame) {
    for (int y = 0; y < frame.format.size.height; ++y) {
        const auto [alphas, step] = alpha_row(frame, y);
        for (int x = 0; x < frame.format.size.width; ++x) {
            if (alphas[x * step] < 128) return true;
        }
    }
    return false;
}

/// The holes are the frame's.
AvFrame with_palette(const Frame& frame, const Indexed& indexed, bool holes) {
    const auto [width, height] = frame.format.size;
    AvFrame picture = new_frame();
    picture->format = AV_PIX_FMT_PAL8;
    picture->width = width;
    picture->height = height;
    check(av_frame_get_buffer(picture.get(), 0), "hold a GIF frame");
    std::array<std::uint32_t, AVPALETTE_COUNT> entries{};
    entries.fill(0xff000000);
    if (holes) entries[clear_index] = 0;
    std::ranges::transform(indexed.palette, entries.begin(),
                           [](Rgba color) { return 0xff000000 | color.r << 16 | color.g << 8 | color.b; });
    std::memcpy(picture->data[1], entries.data(), AVPALETTE_SIZE);
    for (int y = 0; y < height; ++y) {
        std::uint8_t* row = picture->data[0] + y * picture->linesize[0];
        std::copy_n(&indexed.indices[y * width], width, row);
        if (!holes) continue;
        const auto [alphas, step] = alpha_row(frame, y);
        for (int x = 0; x < width; ++x) row[x] = alphas[x * step] < 128 ? clear_index : row[x];
    }
    return picture;
}

/// All that one thread needs to give a frame a palette.
struct PaletteWorker {
    PaletteWorker(const FrameFormat& given, const FrameFormat& rgb) : to_rgb(make_conversion(given, rgb)) {}

    AvFrame operator()(const Frame& frame, bool holes, int entries) {
        const Frame rgb = to_rgb(frame);
        return with_palette(rgb, quantize(rgb, entries - (holes ? 1 : 0)), holes);
    }

    Conversion to_rgb;
    Quantizer quantize;
};

/// A frame that brings no palette gets one of its own, so that memory stays flat however long the clip is,
/// and several frames can be given theirs at once.
class GifSink final : public Sink {
public:
    GifSink(std::string path, const EncodeOptions& options, Warn warn)
        : path_(std::move(path)),
          overwrite_(options.overwrite),
          threads_(std::clamp(options.threads, 1, 4)),
          entries_(static_cast<int>(std::lerp(Indexed::most, Indexed::most / 2, options.economy))),
          warn_(std::move(warn)),
          encoder_(require_encoder("gif")) {
        check_output_path(path_, overwrite_);
    }

    Needs needs(bool /*chain_has_cells*/) const override { return {.indices = true}; }

    void open(const StreamInfo& info) override {
        alpha_ = info.format.alpha;
        still_ = info.still;
        grid_ = info.rate.fps() * least_delay > centiseconds.den ? least_delay : 1;
        given_ = rgb_ = info.format;
        rgb_.layout = Layout::rgb;
        rgb_.tags.range = Range::full;
        // A recording is written as it goes, in case of a crash.
        if (info.live || still_) threads_ = 1;
        encoder_.expect(*wrap(Frame{.format = rgb_}));
        encoder_.context().pix_fmt = AV_PIX_FMT_PAL8;
        encoder_.context().time_base = centiseconds;
        // A frame with holes replaces the last one whole. Any other holds only what has changed.
        encoder_.open(alpha_ ? "gifflags=0" : "");
        muxer_.emplace(path_, "gif", overwrite_, info.live);
        stream_ = &muxer_->add_stream(encoder_.context());
        muxer_->begin();
    }

    std::string describe() const override {
        return fmt::format("'{}' (GIF, {}{})", path_, gobo::describe(rgb_),
                           rgb_ == given_ ? "" : ", converted from " + gobo::describe(given_));
    }

    void write(const Frame& frame) override {
        if (!first_) first_ = frame.pts;
        end_ = from_ticks(frame.pts + frame.duration - *first_, centiseconds);
        const std::int64_t time = from_ticks(frame.pts - *first_, {grid_, centiseconds.den}) * grid_;
        if (time < last_ + least_delay) return;
        last_ = time;
        const bool holes = alpha_ && (!still_ || has_holes(frame));
        if (has_indices(frame) && frame.indexed->count + (holes ? 1 : 0) <= Indexed::most) {
            encode_all_but(0);
            return encode(with_palette(frame, *frame.indexed, holes), time);
        }
        if (frame.indexed && warn_) {
            std::exchange(warn_, {})(
                fmt::format("{} colours{} are more than the 256 entries of a GIF, so '{}' is quantised; use "
                            "fewer, or write PNG",
                            frame.indexed->count, holes ? " and transparency" : "", path_));
        }
        const auto work = [this, frame, holes] {
            return (*palette_workers_.lend(given_, rgb_))(frame, holes, entries_);
        };
        coming_.emplace_back(std::async(threads_ > 1 ? std::launch::async : std::launch::deferred, work),
                             time);
        encode_all_but(threads_ > 1 ? threads_ : 0);
    }

    void finish() override {
        if (!first_) fail("cannot write '{}': there was no frame to put in it", path_);
        encode_all_but(0);
        send(nullptr);
        const std::int64_t delay = std::clamp<std::int64_t>(end_ - last_, least_delay, UINT16_MAX);
        av_opt_set_int(muxer_->context().priv_data, "final_delay", delay, 0);
        muxer_->finish();
    }

    std::int64_t file_size() const override { return muxer_->file_size(); }
    void commit() override { muxer_->commit(); }
    std::string commit_partial() override { return muxer_->commit_partial(); }

private:
    void encode_all_but(int count) {
        for (; std::ssize(coming_) > count; coming_.pop_front())
            encode(coming_.front().first.get(), coming_.front().second);
    }

    /// The encoder compares a frame's indices with the last one's whenever its palette is the first
    /// frame's, whatever came between. So once the palette has changed, it is marked, in an alpha that
    /// GIF has no place for, to be never quite the same again.
    void encode(AvFrame indexed, std::int64_t time) {
        const std::span entries(indexed->data[1], AVPALETTE_SIZE);
        if (first_palette_.empty()) first_palette_.assign(entries.begin(), entries.end());
        palette_changed_ = palette_changed_ || !std::ranges::equal(entries, first_palette_);
        if (palette_changed_) *reinterpret_cast<std::uint32_t*>(entries.data()) ^= 1 << 24;
        indexed->pts = time;
        send(indexed.get());
    }

    void send(AVFrame* indexed) {
        encoder_.encode(indexed, [&](AVPacket& packet) {
            if (alpha_) clear_after_showing(packet, !still_);
            packet.duration = 0;
            muxer_->write(packet, *stream_, centiseconds);
        });
    }

    std::string path_;
    bool overwrite_;
    int threads_;
    /// Of a palette that is chosen here.
    int entries_;
    /// Emptied once it has been used.
    Warn warn_;
    Encoder encoder_;
    bool alpha_ = false;
    bool still_ = false;
    Bytes first_palette_;
    bool palette_changed_ = false;
    FrameFormat given_;
    FrameFormat rgb_;
    Pool<PaletteWorker> palette_workers_;
    /// Frames that are being given a palette, and their times. It ends before what they use does.
    std::deque<std::pair<std::future<AvFrame>, std::int64_t>> coming_;
    std::optional<Muxer> muxer_;
    AVStream* stream_ = nullptr;

    std::optional<Ticks> first_;
    // In centiseconds. Fast video is put on a coarser grid, so that the frames kept are evenly spaced.
    int grid_ = 1;
    std::int64_t last_ = -least_delay;
    std::int64_t end_ = 0;
};

}  // namespace

std::unique_ptr<Sink> make_gif_sink(const std::string& path, const EncodeOptions& options, Warn warn) {
    return std::make_unique<GifSink>(path, options, std::move(warn));
}

}  // namespace gobo::media
