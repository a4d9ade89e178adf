#pragma once

#include <string>

#include "av.hpp"
#include "output_file.hpp"

namespace gobo::media {

/// A container being written: add streams, begin(), write(), finish(), commit().
class Muxer {
public:
    Muxer(const std::string& path, const char* format, bool overwrite);

    AVFormatContext& context() const { return *context_; }
    AVStream& add_stream(const AVCodecParameters& parameters, AVRational time_base);
    AVStream& add_stream(const AVCodecContext& encoder);

    /// The flags with which to open an encoder for this container.
    int encoder_flags() const;

    void begin();

    /// Takes the packet's data. Its times are in `time_base`.
    void write(AVPacket& packet, const AVStream& stream, AVRational time_base);
    void finish();
    void commit() { file_.commit(); }

private:
    static void free_context(AVFormatContext* context);
    void check_written(int code) const;

    OutputFile file_;
    Owner<AVFormatContext, free_context> context_;
};

}  // namespace gobo::media
