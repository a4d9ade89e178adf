#include <cmath>

#include "fail.hpp"
#include "output_file.hpp"
#include "packer.hpp"
#include "picture_writers.hpp"
#include "sinks.hpp"

namespace gobo::media {
namespace {

/// Browsers show a frame that asks for 10 ms or less for a tenth of a second.
constexpr int least_webp_delay = 11;

class WebpSink final : public Sink {
public:
    WebpSink(std::string path, const EncodeOptions& options)
        : path_(std::move(path)), overwrite_(options.overwrite), economy_(options.economy) {
        check_output_path(path_, overwrite_);
    }

    Needs needs(bool /*chain_has_cells*/) const override { return {.indices = true}; }

    void open(const StreamInfo& info) override {
        still_ = info.still;
        packer_.emplace(info.format, AV_PIX_FMT_RGBA, info.format.alpha);
        writer_.emplace(info.format.size);
        file_.emplace(path_, overwrite_, OutputFile::Check::at_commit);
    }

    std::string describe() const override {
        return fmt::format("'{}' (WebP, {})", path_, packer_->describe());
    }

    void write(const Frame& frame) override {
        if (!first_) first_ = frame.pts;
        end_ = milliseconds(frame.pts + frame.duration);
        const int time = milliseconds(frame.pts);
        if (time < last_ + least_webp_delay) return;
        last_ = time;
        // Dots would not survive a lossy coder, and take less room without one.
        const bool exact = (frame.indexed && frame.indexed->fits()) || (still_ && economy_ == 0);
        const auto quality = static_cast<float>(std::lerp(still_ ? 100 : 90, 50, economy_));
        writer_->add(packer_->convert(frame), time, exact ? std::nullopt : std::optional(quality));
    }

    void finish() override {
        if (!first_) fail("cannot write '{}': there was no frame to put in it", path_);
        const std::string bytes = writer_->finish(std::max(end_, last_ + least_webp_delay));
        size_ = std::ssize(bytes);
        file_->write(bytes);
    }

    std::int64_t file_size() const override { return size_; }
    void commit() override { file_->commit(); }
    std::string commit_partial() override { return file_->commit_partial().string(); }

private:
    int milliseconds(Ticks time) const {
        return static_cast<int>(std::chrono::round<std::chrono::milliseconds>(time - *first_).count());
    }

    std::string path_;
    bool overwrite_;
    double economy_;
    bool still_ = false;
    std::optional<Packer> packer_;
    std::optional<pictures::WebpWriter> writer_;
    std::optional<OutputFile> file_;
    std::optional<Ticks> first_;
    int last_ = -least_webp_delay;
    int end_ = 0;
    std::int64_t size_ = 0;
};

}  // namespace

std::unique_ptr<Sink> make_webp_sink(const std::string& path, const EncodeOptions& options) {
    return std::make_unique<WebpSink>(path, options);
}

}  // namespace gobo::media
