#include "muxer.hpp"

#include "fail.hpp"

namespace gobo::media {

Muxer::Muxer(const std::string& path, const char* format, bool overwrite) : file_(path, overwrite) {
    const std::string url = "file:" + file_.staging_path().string();
    AVFormatContext* context = nullptr;
    check_written(avformat_alloc_output_context2(&context, nullptr, format, url.c_str()));
    context_.reset(context);
    check_written(avio_open(&context->pb, url.c_str(), AVIO_FLAG_WRITE));
}

void Muxer::free_context(AVFormatContext* context) {
    avio_closep(&context->pb);
    avformat_free_context(context);
}

AVStream& Muxer::add_stream(const AVCodecParameters& parameters, AVRational time_base) {
    AVStream& stream = *allocated(avformat_new_stream(context_.get(), nullptr));
    check_written(avcodec_parameters_copy(stream.codecpar, &parameters));
    stream.codecpar->codec_tag = 0;
    stream.time_base = time_base;
    return stream;
}

AVStream& Muxer::add_stream(const AVCodecContext& encoder) {
    AVStream& stream = *allocated(avformat_new_stream(context_.get(), nullptr));
    check_written(avcodec_parameters_from_context(stream.codecpar, &encoder));
    stream.time_base = encoder.time_base;
    return stream;
}

int Muxer::encoder_flags() const {
    return (context_->oformat->flags & AVFMT_GLOBALHEADER) != 0 ? AV_CODEC_FLAG_GLOBAL_HEADER : 0;
}

void Muxer::begin() {
    // MP4 and MOV get their index first, so that they play while they download. A pipe takes fragments.
    // Their edit lists, which place each track in time, are in whole units of movie_timescale.
    Dictionary options(context_->pb->seekable != 0 ? "movflags=+faststart,movie_timescale=60000"
                                                   : "movflags=+frag_keyframe+delay_moov");
    listen_to_log();
    const int code = avformat_write_header(context_.get(), options.address());
    check_written(0);
    if (code < 0) fail("cannot write '{}': {}", file_.path().string(), logged_reason(code));
}

void Muxer::write(AVPacket& packet, const AVStream& stream, AVRational time_base) {
    packet.stream_index = stream.index;
    av_packet_rescale_ts(&packet, time_base, stream.time_base);
    check_written(av_interleaved_write_frame(context_.get(), &packet));
}

void Muxer::finish() {
    check_written(av_write_trailer(context_.get()));
    avio_flush(context_->pb);
    check_written(0);
    check_written(avio_closep(&context_->pb));
}

void Muxer::check_written(int code) const {
    if (context_ && context_->pb != nullptr && context_->pb->error < 0) code = context_->pb->error;
    if (code < 0) fail("cannot write '{}': {}", file_.path().string(), error_text(code));
}

}  // namespace gobo::media
