#pragma once

#include <string>
#include <vector>

// Extensions are in lower case, and have their dot.

namespace gobo {

/// Those that video and picture files usually have. An input may have any.
const std::vector<std::string>& input_extensions();
/// The same for files of sound alone.
const std::vector<std::string>& audio_extensions();

/// What a picture with this extension is, such as "a Krita file", if FFmpeg may lack a reader for it; or
/// null.
const char* unread_format(const std::string& extension);

/// False for those of them that no FFmpeg reads.
bool may_be_read(const std::string& extension);

}  // namespace gobo
