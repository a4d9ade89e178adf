#include "tools.hpp"

#include <algorithm>
#include <iterator>
#include <sstream>

namespace gobo::test {
namespace {

const StopFlag never{false};

void append_words(Command& command, const std::string& text) {
    std::istringstream words(text);
    command.insert(command.end(), std::istream_iterator<std::string>(words), {});
}

}  // namespace

std::string awkward(const std::string& name) {
    return GOBO_AWKWARD_DIR "/" + name;
}

Clip read_clip(const std::string& input, const SourceOptions& options) {
    Clip clip;
    const auto source =
        open_media(input, options, never, [&](const std::string& line) { clip.warnings.push_back(line); });
    clip.info = source->info();
    while (const std::optional<Item> item = source->read()) {
        if (const auto* frame = std::get_if<Frame>(&*item)) clip.frames.push_back(*frame);
    }
    return clip;
}

std::vector<std::string> transcode(const std::string& input, const std::string& output,
                                   const SourceOptions& options, const EncodeOptions& encode) {
    std::vector<std::string> warnings;
    const Warn warn = [&](const std::string& line) { warnings.push_back(line); };
    const auto sink = make_media_sink(output, encode, warn);
    const auto source = open_media(input, options, never, warn);
    sink->open(source->info());
    std::int64_t room = sink->frame_limit().value_or(INT64_MAX);
    while (const std::optional<Item> item = source->read()) {
        if (const auto* audio = std::get_if<AudioChunk>(&*item)) {
            sink->write_audio(*audio);
        } else if (room-- > 0) {
            sink->write(std::get<Frame>(*item));
        }
    }
    sink->finish();
    sink->commit();
    return warnings;
}

void write_clip(const std::vector<Frame>& frames, const std::string& output, Rate rate,
                const EncodeOptions& encode) {
    const auto sink = make_media_sink(output, encode, {});
    sink->open({.format = frames.front().format, .rate = rate});
    std::int64_t index = 0;
    for (Frame frame : frames) {
        frame.pts = rate.time_of(index);
        frame.duration = rate.time_of(++index) - frame.pts;
        sink->write(frame);
    }
    sink->finish();
    sink->commit();
}

std::string ffmpeg(const std::string& arguments, const std::string& output) {
    Command command{"ffmpeg", "-v", "error", "-y"};
    append_words(command, arguments);
    command.push_back(output);
    output_of(command);
    return output;
}

std::string probe(const std::string& path, const std::string& streams, const std::string& entries) {
    std::string values = output_of({"ffprobe", "-v", "error", "-select_streams", streams, "-show_entries",
                                    entries, "-of", "default=nw=1:nk=1", path});
    std::ranges::replace(values, '\n', ' ');
    if (!values.empty()) values.pop_back();
    return values;
}

std::vector<double> probe_numbers(const std::string& path, const std::string& streams,
                                  const std::string& entries) {
    std::istringstream values(probe(path, streams, entries));
    return {std::istream_iterator<double>(values), {}};
}

std::string decode(const std::string& path, const std::string& pixels, const std::string& filters,
                   const std::string& options) {
    Command command{"ffmpeg", "-v", "error"};
    append_words(command, options);
    command.insert(command.end(), {"-i", path});
    append_words(command, "-fps_mode passthrough -f rawvideo -pix_fmt " + pixels + " -vf " + filters +
                              ",scale=flags=accurate_rnd+full_chroma_int -");
    return output_of(command);
}

Rgba rgba_at(const std::string& bytes, int width, int x, int y) {
    const auto channel = [&](int index) {
        return static_cast<std::uint8_t>(bytes.at((y * width + x) * 4 + index));
    };
    return {channel(0), channel(1), channel(2), channel(3)};
}

}  // namespace gobo::test
