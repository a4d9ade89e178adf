#include "fail.hpp"
#include "muxer.hpp"
#include "packer.hpp"
#include "sinks.hpp"

namespace gobo::media {
namespace {

class ApngSink final : public Sink {
public:
    ApngSink(std::string path, bool overwrite)
        : path_(std::move(path)), overwrite_(overwrite), encoder_(require_encoder("apng")) {
        check_output_path(path_, overwrite_);
    }

    void open(const StreamInfo& info) override {
        packer_.emplace(info.format, info.format.alpha ? AV_PIX_FMT_RGBA : AV_PIX_FMT_RGB24,
                        info.format.alpha);
        encoder_.expect(packer_->model());
        encoder_.context().time_base = time_base;
        encoder_.open(png_options(info.metadata.dpi));
        muxer_.emplace(path_, "apng", overwrite_, info.live);
        stream_ = &muxer_->add_stream(encoder_.context());
        av_opt_set_int(muxer_->context().priv_data, "plays", 0, 0);
        muxer_->begin();
    }

    std::string describe() const override {
        return fmt::format("'{}' (APNG, {})", path_, packer_->describe());
    }

    void write(const Frame& frame) override {
        const AvFrame picture = (*packer_)(frame);
        untag(*picture);
        last_ = picture->pts = std::max(from_ticks(frame.pts, time_base), last_ + 1);
        last_duration_ = frame.duration;
        encode(picture.get());
    }

    void finish() override {
        if (last_ < 0) fail("cannot write '{}': there was no frame to put in it", path_);
        encode(nullptr);
        av_opt_set_q(muxer_->context().priv_data, "final_delay",
                     av_d2q(to_seconds(last_duration_), UINT16_MAX), 0);
        muxer_->finish();
    }

    void commit() override { muxer_->commit(); }
    std::string commit_partial() override { return muxer_->commit_partial(); }

private:
    /// The usual rates are whole numbers of these.
    static constexpr AVRational time_base{1, 60'000};

    void encode(AVFrame* picture) {
        encoder_.encode(picture, [&](AVPacket& packet) { muxer_->write(packet, *stream_, time_base); });
    }

    std::string path_;
    bool overwrite_;
    Encoder encoder_;
    std::optional<Packer> packer_;
    std::optional<Muxer> muxer_;
    AVStream* stream_ = nullptr;
    std::int64_t last_ = -1;
    Ticks last_duration_{};
};

}  // namespace

std::unique_ptr<Sink> make_apng_sink(const std::string& path, bool overwrite) {
    return std::make_unique<ApngSink>(path, overwrite);
}

}  // namespace gobo::media
