#include "sinks.hpp"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "fail.hpp"
#include "text.hpp"

namespace gobo {

using namespace media;

std::vector<std::string> media_extensions() {
    return {".mp4", ".mov", ".mkv", ".webm", ".gif", ".png", ".jpg", ".jpeg", ".y4m"};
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
    return make_picture_sink(output, extension != ".png", options.overwrite);
}

}  // namespace gobo
