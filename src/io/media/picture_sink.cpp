#include <fmt/core.h>

#include "frame_files.hpp"
#include "indexed.hpp"
#include "packer.hpp"
#include "sinks.hpp"

namespace gobo::media {
namespace {

class PictureSink final : public Sink {
public:
    PictureSink(const std::string& path, bool jpeg, bool overwrite)
        : path_(path),
          jpeg_(jpeg),
          files_(path, overwrite),
          encoder_(require_encoder(jpeg ? "mjpeg" : "png")) {}

    std::optional<std::int64_t> frame_limit() const override { return files_.frame_limit(); }

    Needs needs(bool /*chain_has_cells*/) const override { return {.indices = !jpeg_}; }

    void open(const StreamInfo& info) override {
        files_.open(info.live);
        const bool alpha = info.format.alpha && !jpeg_;
        const AVPixelFormat png = alpha ? AV_PIX_FMT_RGBA : AV_PIX_FMT_RGB24;
        packer_.emplace(info.format, jpeg_ ? AV_PIX_FMT_YUVJ444P : png, alpha);
        encoder_.expect(packer_->model());
        encoder_.context().time_base = {1, 1};
        encoder_.context().thread_count = 1;
        if (jpeg_) encoder_.set_quantizer(2);
        encoder_.open(jpeg_ ? "" : "pred=up,compression_level=3");
    }

    std::string describe() const override {
        return fmt::format("'{}' ({}, {})", path_, jpeg_ ? "JPEG" : "PNG", packer_->describe());
    }

    void write(const Frame& frame) override {
        if (const auto png = jpeg_ ? std::nullopt : indexed_png(frame)) return files_.write(*png);
        const AvFrame picture = (*packer_)(frame);
        picture->pts = written_++;
        // Video's usual tags would become a gamma chunk, and browsers would shift every colour.
        picture->color_trc = AVCOL_TRC_UNSPECIFIED;
        if (picture->color_primaries != AVCOL_PRI_BT2020 && picture->color_primaries != AVCOL_PRI_SMPTE432) {
            picture->color_primaries = AVCOL_PRI_UNSPECIFIED;
        }
        encoder_.encode(picture.get(), [&](AVPacket& packet) {
            files_.write({reinterpret_cast<const char*>(packet.data), static_cast<std::size_t>(packet.size)});
        });
    }

    void commit() override { files_.commit(); }
    std::string commit_partial() override { return files_.commit_partial().string(); }

private:
    std::string path_;
    bool jpeg_;
    FrameFiles files_;
    Encoder encoder_;
    std::optional<Packer> packer_;
    std::int64_t written_ = 0;
};

}  // namespace

std::unique_ptr<Sink> make_picture_sink(const std::string& path, bool jpeg, bool overwrite) {
    return std::make_unique<PictureSink>(path, jpeg, overwrite);
}

}  // namespace gobo::media
