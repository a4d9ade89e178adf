#pragma once

#include "av.hpp"
#include "output_file.hpp"

namespace gobo::media {

/// Gives a live recording its name, and leaves `io` writing where it was. Returns FFmpeg's code.
inline int commit_early(OutputFile& file, AVIOContext*& io) {
    if (!file.is_staged()) return 0;
    const std::int64_t place = avio_tell(io);
    if (const int code = avio_closep(&io); code < 0) return code;
    file.commit_early();
    Dictionary options("truncate=0");
    const std::string url = "file:" + file.staging_path().string();
    if (const int code = avio_open2(&io, url.c_str(), AVIO_FLAG_WRITE, nullptr, options.address()); code < 0)
        return code;
    return static_cast<int>(std::min<std::int64_t>(avio_seek(io, place, SEEK_SET), 0));
}

}  // namespace gobo::media
