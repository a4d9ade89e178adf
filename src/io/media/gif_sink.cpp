#include <algorithm>
#include <span>
#include <utility>

#include "fail.hpp"
#include "muxer.hpp"
#include "packer.hpp"
#include "sinks.hpp"

namespace gobo::media {
namespace {

constexpr AVRational centiseconds{1, 100};

/// Browsers show a frame that asks for less than this for a tenth of a second.
constexpr int least_delay = 2;

/// Makes a frame be cleared before the next is drawn. FFmpeg does so only for frames with holes in them,
/// so that an opaque frame would show through the holes of the next.
void clear_after_showing(AVPacket& packet) {
    check(av_packet_make_writable(&packet), "encode a GIF frame");
    constexpr std::array<std::uint8_t, 3> control_block{0x21, 0xf9, 0x04};
    constexpr int screen_header = 13;
    const std::span bytes =
        std::span(packet.data, packet.size).subspan(packet.data[0] == 'G' ? screen_header : 0);
    const auto flags = std::ranges::search(bytes, control_block).end();
    if (flags != bytes.end()) *flags = (*flags & ~0x1c) | 2 << 2;
}

/// Each frame has a palette of its own, so that memory stays flat however long the clip is.
class GifSink final : public Sink {
public:
    GifSink(std::string path, bool overwrite)
        : path_(std::move(path)), overwrite_(overwrite), encoder_(require_encoder("gif")) {
        check_output_path(path_, overwrite_);
    }

    void open(const StreamInfo& info) override {
        alpha_ = info.format.alpha;
        grid_ = info.rate.fps() * least_delay > centiseconds.den ? least_delay : 1;
        packer_.emplace(info.format, AV_PIX_FMT_RGB32, alpha_);
        palette_.emplace(
            packer_->model(),
            fmt::format("split[a][b];[a]palettegen=stats_mode=single:reserve_transparent={:d}[p];"
                        "[b][p]paletteuse=new=1:dither=none",
                        alpha_),
            1);
        encoder_.expect(packer_->model());
        encoder_.context().pix_fmt = AV_PIX_FMT_PAL8;
        encoder_.context().time_base = centiseconds;
        // To store only what has changed, the encoder would take equal indices for equal colours.
        encoder_.open("gifflags=0,global_palette=0");
        muxer_.emplace(path_, "gif", overwrite_, info.live);
        stream_ = &muxer_->add_stream(encoder_.context());
        muxer_->begin();
    }

    std::string describe() const override {
        return fmt::format("'{}' (GIF, {})", path_, packer_->describe());
    }

    void write(const Frame& frame) override {
        if (!first_) first_ = frame.pts;
        end_ = from_ticks(frame.pts + frame.duration - *first_, centiseconds);
        const std::int64_t time = from_ticks(frame.pts - *first_, {grid_, centiseconds.den}) * grid_;
        if (time < last_ + least_delay) return;
        times_.push_back(last_ = time);
        palette_->push((*packer_)(frame));
        drain();
    }

    void finish() override {
        if (!first_) fail("cannot write '{}': there was no frame to put in it", path_);
        palette_->push(nullptr);
        drain();
        encode(nullptr);
        const std::int64_t delay = std::clamp<std::int64_t>(end_ - last_, least_delay, UINT16_MAX);
        av_opt_set_int(muxer_->context().priv_data, "final_delay", delay, 0);
        muxer_->finish();
    }

    void commit() override { muxer_->commit(); }

private:
    void drain() {
        while (!times_.empty()) {
            const AvFrame indexed = palette_->pull();
            if (!indexed) break;
            indexed->pts = times_.front();
            times_.erase(times_.begin());
            encode(indexed.get());
        }
    }

    void encode(AVFrame* indexed) {
        encoder_.encode(indexed, [&](AVPacket& packet) {
            if (alpha_) clear_after_showing(packet);
            packet.duration = 0;
            muxer_->write(packet, *stream_, centiseconds);
        });
    }

    std::string path_;
    bool overwrite_;
    Encoder encoder_;
    bool alpha_ = false;
    std::optional<Packer> packer_;
    std::optional<FilterGraph> palette_;
    std::optional<Muxer> muxer_;
    AVStream* stream_ = nullptr;

    std::optional<Ticks> first_;
    // In centiseconds. Fast video is put on a coarser grid, so that the frames kept are evenly spaced.
    int grid_ = 1;
    std::int64_t last_ = -least_delay;
    std::int64_t end_ = 0;
    std::vector<std::int64_t> times_;
};

}  // namespace

std::unique_ptr<Sink> make_gif_sink(const std::string& path, bool overwrite) {
    return std::make_unique<GifSink>(path, overwrite);
}

}  // namespace gobo::media
