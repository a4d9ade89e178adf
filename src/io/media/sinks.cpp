#include "sinks.hpp"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "fail.hpp"
#include "sequence_pattern.hpp"
#include "text.hpp"

namespace gobo {

using namespace media;

std::vector<std::string> media_extensions() {
    return {".mp4", ".mov", ".mkv",  ".webm", ".gif",  ".webp", ".apng",
            ".png", ".jpg", ".jpeg", ".tif",  ".tiff", ".y4m"};
}

std::string media_version() {
    return av_version_info();
}

bool has_encoder(const char* name) {
    return avcodec_find_encoder_by_name(name) != nullptr;
}

bool has_protocol(const char* name) {
    void* place = nullptr;
    while (const char* protocol = avio_enum_protocols(&place, 1)) {
        if (std::string_view(protocol) == name) return true;
    }
    return false;
}

bool can_limit_size(const std::string& output) {
    const std::string extension = lower_case(std::filesystem::path(output).extension().string());
    std::error_code missing;
    return (extension == ".gif" || extension == ".webp") && !SequencePattern::parse(output) &&
           !std::filesystem::is_other(output, missing);
}

void refuse_encoding(const EncodeOptions& options, const std::string& output) {
    if (!options.codec && !options.crf && !options.bitrate) return;
    const char* option = options.crf ? "--crf" : "--bitrate";
    fail<UsageError>("{} means nothing for '{}'; it is for .mp4, .mov, .mkv, .webm and streams",
                     options.codec ? "--codec" : option, output);
}

std::unique_ptr<Sink> make_media_sink(const std::string& output, const EncodeOptions& options, Warn warn) {
    capture_media_log();
    if (!warn) warn = [](const std::string&) {};
    const std::string extension =
        output == "-" ? ".y4m" : lower_case(std::filesystem::path(output).extension().string());
    if (const auto known = media_extensions(); std::ranges::count(known, extension) == 0) {
        fail<UsageError>("cannot tell the format of '{}' from its extension; {}", output,
                         suggest(extension, known));
    }
    for (const auto& [name, wrapper] : {std::pair(".mp4", Wrapper::mp4), std::pair(".mov", Wrapper::mov),
                                        std::pair(".mkv", Wrapper::mkv), std::pair(".webm", Wrapper::webm)}) {
        if (extension == name) return make_video_sink(output, wrapper, options, std::move(warn));
    }
    refuse_encoding(options, output);
    if (extension == ".gif") return make_gif_sink(output, options, std::move(warn));
    if (extension == ".y4m") return make_y4m_sink(output, options.overwrite);
    if (extension == ".apng") return make_apng_sink(output, options.overwrite);
    if (extension == ".webp" && !SequencePattern::parse(output)) return make_webp_sink(output, options);
    using enum PictureFormat;
    const PictureFormat format = extension == ".png"             ? png
                                 : extension == ".webp"          ? webp
                                 : extension.starts_with(".tif") ? tiff
                                                                 : jpeg;
    return make_picture_sink(output, format, options.overwrite);
}

}  // namespace gobo
