#pragma once

#include "media.hpp"
#include "video_codec.hpp"

/// The kinds of output behind make_media_sink().
namespace gobo::media {

std::unique_ptr<Sink> make_video_sink(const std::string& path, Wrapper wrapper, const EncodeOptions& options,
                                      Warn warn);
std::unique_ptr<Sink> make_gif_sink(const std::string& path, const EncodeOptions& options, Warn warn);
std::unique_ptr<Sink> make_picture_sink(const std::string& path, bool jpeg, bool overwrite);
std::unique_ptr<Sink> make_y4m_sink(const std::string& path, bool overwrite);

}  // namespace gobo::media
