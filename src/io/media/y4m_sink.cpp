#include <utility>

#include "early_commit.hpp"
#include "fail.hpp"
#include "output_file.hpp"
#include "pipe_writer.hpp"
#include "pixels.hpp"
#include "rate_converter.hpp"
#include "sinks.hpp"

namespace gobo::media {
namespace {

/// Writes the planes straight from each frame: FFmpeg's muxer would want them wrapped by an encoder.
class Y4mSink final : public Sink {
public:
    Y4mSink(std::string path, bool overwrite) : path_(std::move(path)), overwrite_(overwrite) {
        if (path_ != "-") check_output_path(path_, overwrite_);
    }

    bool prefers_yuv() const override { return true; }
    int backlog() const override { return path_ == "-" ? 2 : Sink::backlog(); }

    void open(const StreamInfo& info) override {
        from_ = to_ = info.format;
        if (to_.is_rgb()) {
            to_.layout = Layout::yuv420;
            to_.tags.range = Range::limited;
        }
        to_.alpha = false;
        // The header has no place for the matrix.
        to_.tags.matrix = assumed_matrix(to_.size);
        convert_ = make_conversion(from_, to_);
        live_ = info.live;
        // Repeating what was dropped would put a slow reader ever further behind.
        if (!live_ || (path_ != "-" && !std::filesystem::is_other(path_))) converter_.emplace(info.rate);

        // The name was checked when the run began.
        if (path_ != "-") file_.emplace(path_, overwrite_, OutputFile::Check::at_commit);
        if (!file_ || file_->is_pipe()) {
            pipe_.emplace(path_);
        } else {
            AVIOContext* io = nullptr;
            check_written(
                avio_open(&io, ("file:" + file_->staging_path().string()).c_str(), AVIO_FLAG_WRITE));
            io_.reset(io);
        }
        append(fmt::format("YUV4MPEG2 W{} H{} F{}:{} Ip A1:1 C{} XCOLORRANGE={}\n", to_.size.width,
                           to_.size.height, info.rate.num, info.rate.den,
                           std::array{"420mpeg2", "422", "444"}.at(static_cast<int>(to_.layout)),
                           to_.tags.range == Range::full ? "FULL" : "LIMITED"));
    }

    std::string describe() const override {
        return fmt::format("{} (Y4M, {}{})", name(), gobo::describe(to_),
                           to_ == from_ ? "" : ", converted from " + gobo::describe(from_));
    }

    void write(const Frame& frame) override {
        if (!converter_) return put(convert_(frame));
        converter_->push(convert_(frame));
        drain();
    }

    void finish() override {
        if (converter_) {
            converter_->end();
            drain();
        }
        AVIOContext* io = io_.release();
        check_written(avio_closep(&io));
    }

    void commit() override {
        if (file_) file_->commit();
    }

    std::string commit_partial() override { return file_ ? file_->commit_partial().string() : ""; }

private:
    std::string name() const { return path_ == "-" ? "standard output" : "'" + path_ + "'"; }

    void drain() {
        while (const std::optional<Frame> frame = converter_->pull()) put(*frame);
    }

    void append(std::string_view bytes) {
        if (pipe_) return void(unsent_ += bytes);
        avio_write(io_.get(), reinterpret_cast<const std::uint8_t*>(bytes.data()),
                   static_cast<int>(bytes.size()));
    }

    void put(const Frame& frame) {
        append("FRAME\n");
        for (int plane = 0; plane < to_.plane_count(); ++plane) {
            const Size size = to_.plane_size(plane);
            for (int y = 0; y < size.height; ++y)
                append({reinterpret_cast<const char*>(frame.planes[plane].row(y)),
                        static_cast<std::size_t>(size.width)});
        }
        if (pipe_) return PipeWriter::check(pipe_->write(unsent_), name());
        avio_flush(io_.get());
        check_written(io_->error);
        if (!live_ || !file_->is_staged()) return;
        AVIOContext* io = io_.release();
        const int code = commit_early(*file_, io);
        io_.reset(io);
        check_written(code);
    }

    void check_written(int code) const {
        if (code < 0) fail("cannot write {}: {}", name(), error_text(code));
    }

    std::string path_;
    bool overwrite_;
    bool live_ = false;
    FrameFormat from_;
    FrameFormat to_;
    Conversion convert_;
    std::optional<RateConverter> converter_;
    std::optional<OutputFile> file_;
    /// One of these two is in use.
    Owner<AVIOContext, avio_closep> io_;
    std::optional<PipeWriter> pipe_;
    std::string unsent_;
};

}  // namespace

std::unique_ptr<Sink> make_y4m_sink(const std::string& path, bool overwrite) {
    return std::make_unique<Y4mSink>(path, overwrite);
}

}  // namespace gobo::media
