#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "host.hpp"
#include "sink.hpp"
#include "source.hpp"

namespace gobo {

/// Opens a file, a numbered sequence, a URL or "-" (standard input), and waits for its first frame. A
/// file that exists wins over any other reading of its name. `stop` must outlive the source.
std::unique_ptr<Source> open_media(const std::string& input, const SourceOptions& options,
                                   const StopFlag& stop, Warn warn);

struct EncodeOptions {
    /// The name of an encoder (libx265) or of a codec (hevc).
    std::optional<std::string> codec;
    std::optional<double> crf;
    bool overwrite = false;
    int threads = 1;
};

/// What make_media_sink() takes, in lower case and with the dot.
std::vector<std::string> media_extensions();

/// Chooses by the extension, in any letter case; "-" is Y4M on standard output. A closed pipe and a file
/// size limit are Errors, provided that the process ignores SIGPIPE and SIGXFSZ.
std::unique_ptr<Sink> make_media_sink(const std::string& output, const EncodeOptions& options, Warn warn);

/// As Host::conversion() promises. The frames that it makes are pooled.
Conversion make_conversion(const FrameFormat& from, const FrameFormat& to);

/// Sends FFmpeg's own warnings and errors to `detail`, in whole lines. An empty function silences them.
void route_media_log(Warn detail);

/// Whether it begins with scheme://.
bool is_url(const std::string& input);

}  // namespace gobo
