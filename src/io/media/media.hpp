#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "audio_input.hpp"
#include "host.hpp"
#include "sink.hpp"
#include "source.hpp"

namespace gobo {

/// Opens a file, a numbered sequence, a URL or "-" (standard input), and waits for its first frame. A
/// file that exists wins over any other reading of its name. `stop` must outlive the source.
std::unique_ptr<Source> open_media(const std::string& input, const SourceOptions& options,
                                   const StopFlag& stop, Warn warn);

/// The first sound track of a file. After its end there is silence, unless it `loops`.
std::unique_ptr<AudioInput> open_audio_file(const std::string& path, bool loops, Warn warn);
/// It is measured, since a header may only guess.
Ticks audio_file_length(const std::string& path);
/// Whether it is a file that has sound, and no picture but cover art.
bool has_only_audio(const std::string& path);

std::unique_ptr<CapturedAudio> make_captured_audio(Clock::time_point origin);

/// The files that a local playlist names, and those that they name: .ffconcat, HLS or DASH. None for any
/// other file.
std::vector<std::string> listed_files(const std::string& path);

/// As Host::decode_picture() promises.
Frame decode_picture(const Bytes& bytes, PictureUse use = PictureUse::color);

struct EncodeOptions {
    /// The name of an encoder (libx265) or of a codec (hevc).
    std::optional<std::string> codec;
    std::optional<double> crf;
    /// The most bits a second.
    std::optional<std::int64_t> bitrate;
    /// For a virtual camera, whose readers ignore its tags.
    std::optional<Matrix> matrix;
    /// For GIF and WebP: how much of their quality to give up for a smaller file, from 0 to 1.
    double economy = 0;
    bool overwrite = false;
    int threads = 1;
};

/// Whether it is one GIF or WebP file, for which --max-size is.
bool can_limit_size(const std::string& output);

/// For an output that has no video encoder: throws if the options would set one up.
void refuse_encoding(const EncodeOptions& options, const std::string& output);

/// What make_media_sink() takes, in lower case and with the dot.
std::vector<std::string> media_extensions();

/// Chooses by the extension, in any letter case; "-" is Y4M on standard output. A closed pipe and a file
/// size limit are Errors, provided that the process ignores SIGPIPE and SIGXFSZ.
std::unique_ptr<Sink> make_media_sink(const std::string& output, const EncodeOptions& options, Warn warn);

/// Sends to a live URL, connecting in open(). Once `stop` is set, it waits half a second at most.
std::unique_ptr<Sink> make_stream_sink(const std::string& url, const EncodeOptions& options,
                                       const StopFlag& stop, Warn warn);

/// FFmpeg's version, and whether it has an encoder, by its name, or a protocol to write with.
std::string media_version();
bool has_encoder(const char* name);
bool has_protocol(const char* name);

/// As Host::conversion() promises. The frames that it makes are pooled.
Conversion make_conversion(const FrameFormat& from, const FrameFormat& to);

/// Sends FFmpeg's own warnings and errors to `detail`, in whole lines. An empty function silences them.
void route_media_log(Warn detail);

/// Whether it begins with scheme://.
bool is_url(const std::string& input);

/// Whether it is RTSP, RTMP, SRT, UDP or the like: a stream that runs in real time and may come and go.
bool is_live_url(const std::string& input);

/// The scheme, host and port alone. The rest may hold a password or a stream key, and the terminal may be
/// on air.
std::string without_secrets(const std::string& url);

/// Whether it was meant for a URL, as rtmp:/host/KEY or rtmp//host/KEY was.
bool is_mistyped_url(const std::string& name);

/// The text with without_secrets() done to every URL in it, mistyped ones too.
std::string hide_secrets(std::string text);

}  // namespace gobo
