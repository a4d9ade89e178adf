#pragma once

#include <string>
#include <vector>

#include "media.hpp"
#include "process.hpp"

/// Runs of the media layer, and the ffmpeg and ffprobe programs as makers and independent readers.
namespace gobo::test {

/// The path of one of make-awkward.sh's files.
std::string awkward(const std::string& name);

/// What a source gave.
struct Clip {
    StreamInfo info;
    std::vector<Frame> frames;
    std::vector<std::string> warnings;
};

Clip read_clip(const std::string& input, const SourceOptions& options = {});

/// Gives the warnings.
std::vector<std::string> transcode(const std::string& input, const std::string& output,
                                   const SourceOptions& options = {}, const EncodeOptions& encode = {});

/// Times the frames at `rate`.
void write_clip(const std::vector<Frame>& frames, const std::string& output, Rate rate = {},
                const EncodeOptions& encode = {});

/// Runs ffmpeg with `arguments`, split at spaces, and then `output`, which it gives back.
std::string ffmpeg(const std::string& arguments, const std::string& output);

/// ffprobe's values for `entries` such as "stream=width,height", joined by spaces.
std::string probe(const std::string& path, const std::string& streams, const std::string& entries);
std::vector<double> probe_numbers(const std::string& path, const std::string& streams,
                                  const std::string& entries);

/// The first stream's frames after `filters`, as ffmpeg decodes them. `options` go before the input.
std::string decode(const std::string& path, const std::string& pixels, const std::string& filters = "null",
                   const std::string& options = "");

/// The colour at a pixel of RGBA bytes.
Rgba rgba_at(const std::string& bytes, int width, int x, int y);

}  // namespace gobo::test
