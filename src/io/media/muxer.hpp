#pragma once

#include <string>

#include "network.hpp"
#include "output_file.hpp"
#include "pipe_writer.hpp"

namespace gobo::media {

/// A container being written: add streams, begin(), write(), finish(), commit().
class Muxer {
public:
    /// To a file. A live one is written in pieces that each play, and takes its name after the first.
    Muxer(const std::string& path, const char* format, bool overwrite, bool live);

    /// To a live URL.
    Muxer(const std::string& url, const char* format, const StopFlag& stop);
    ~Muxer();

    AVFormatContext& context() const { return *context_; }
    AVStream& add_stream(const AVCodecParameters& parameters, AVRational time_base);
    AVStream& add_stream(const AVCodecContext& encoder);

    /// The flags with which to open an encoder for this container.
    int encoder_flags() const;

    /// Before begin().
    void set_title_and_chapters(const StreamMetadata& metadata);

    void begin();

    /// Takes the packet's data. Its times are in `time_base`.
    void write(AVPacket& packet, const AVStream& stream, AVRational time_base);
    void finish();
    /// Of a finished file.
    std::int64_t file_size() const;
    void commit();
    std::string commit_partial();

private:
    static void free_context(AVFormatContext* context);
    void allocate(const std::string& url, const char* format);
    void attach_pipe(const std::string& path);
    void check_written(int code) const;

    /// For messages.
    std::string name_;
    bool live_;
    std::optional<OutputFile> file_;
    std::optional<IoTimeout> timeout_;
    std::optional<PipeWriter> pipe_;
    std::error_code pipe_error_;
    CustomIo pipe_io_;
    Owner<AVFormatContext, free_context> context_;
    /// Between the header and the trailer.
    bool under_way_ = false;
};

}  // namespace gobo::media
