#include <fmt/core.h>

#include "frame_files.hpp"
#include "indexed.hpp"
#include "packer.hpp"
#include "picture_writers.hpp"
#include "sinks.hpp"

namespace gobo::media {
namespace {

/// FFmpeg's JFIF header has a pixel's shape in the place of the density.
void set_jfif_density(std::string& jpeg, double dpi) {
    const std::size_t mark = jpeg.find(std::string_view("JFIF\0", 5));
    const long dots = std::lround(dpi);
    const auto high = static_cast<char>(dots >> 8);
    const auto low = static_cast<char>(dots);
    if (mark != std::string::npos) jpeg.replace(mark + 7, 5, {1, high, low, high, low});
}

class PictureSink final : public Sink {
public:
    PictureSink(const std::string& path, PictureFormat format, bool overwrite)
        : path_(path), format_(format), files_(path, overwrite) {
        if (format == png || format == jpeg)
            encoder_.emplace(require_encoder(format == jpeg ? "mjpeg" : "png"));
    }

    std::optional<std::int64_t> frame_limit() const override { return files_.frame_limit(); }

    Needs needs(bool /*chain_has_cells*/) const override { return {.indices = format_ != jpeg}; }

    void open(const StreamInfo& info) override {
        files_.open(info.live);
        dpi_ = info.metadata.dpi;
        const bool alpha = info.format.alpha && format_ != jpeg;
        const AVPixelFormat rgb = alpha || !encoder_ ? AV_PIX_FMT_RGBA : AV_PIX_FMT_RGB24;
        packer_.emplace(info.format, format_ == jpeg ? AV_PIX_FMT_YUVJ444P : rgb, alpha);
        if (!encoder_) return;
        encoder_->expect(packer_->model());
        encoder_->context().time_base = {1, 1};
        encoder_->context().thread_count = 1;
        if (format_ == jpeg) encoder_->set_quantizer(2);
        encoder_->open(format_ == jpeg ? "" : png_options(dpi_));
    }

    std::string describe() const override {
        constexpr std::array names{"PNG", "JPEG", "TIFF", "WebP"};
        return fmt::format("'{}' ({}, {})", path_, names.at(static_cast<int>(format_)), packer_->describe());
    }

    void write(const Frame& frame) override { files_.write(encode(frame)); }

    void commit() override { files_.commit(); }
    std::string commit_partial() override { return files_.commit_partial().string(); }

private:
    using enum PictureFormat;

    std::string encode(const Frame& frame) {
        if (format_ == tiff) return pictures::encode_tiff(packer_->convert(frame), dpi_);
        if (format_ == webp) {
            pictures::WebpWriter writer(frame.format.size);
            writer.add(packer_->convert(frame), 0, std::nullopt);
            return writer.finish(1);
        }
        if (auto indexed = format_ == png ? indexed_png(frame, dpi_) : std::nullopt)
            return *std::move(indexed);
        const AvFrame picture = (*packer_)(frame);
        picture->pts = written_++;
        untag(*picture);
        std::string bytes;
        encoder_->encode(picture.get(),
                         [&](AVPacket& packet) { bytes.assign(packet.data, packet.data + packet.size); });
        if (format_ == jpeg && dpi_) set_jfif_density(bytes, *dpi_);
        return bytes;
    }

    std::string path_;
    PictureFormat format_;
    FrameFiles files_;
    std::optional<Encoder> encoder_;
    std::optional<Packer> packer_;
    std::optional<double> dpi_;
    std::int64_t written_ = 0;
};

}  // namespace

std::string png_options(std::optional<double> dpi) {
    // The encoder takes dots a metre, which are finer, only up to 1,664 DPI.
    const long dots = std::lround(dpi.value_or(0) / 0.0254);
    return "pred=up,compression_level=3," +
           (dots <= 65'536 ? fmt::format("dpm={}", dots) : fmt::format("dpi={:.0f}", *dpi));
}

void untag(AVFrame& picture) {
    picture.color_trc = AVCOL_TRC_UNSPECIFIED;
    if (picture.color_primaries != AVCOL_PRI_BT2020 && picture.color_primaries != AVCOL_PRI_SMPTE432)
        picture.color_primaries = AVCOL_PRI_UNSPECIFIED;
}

std::unique_ptr<Sink> make_picture_sink(const std::string& path, PictureFormat format, bool overwrite) {
    return std::make_unique<PictureSink>(path, format, overwrite);
}

}  // namespace gobo::media
