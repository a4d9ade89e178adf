#pragma once

#include "media.hpp"
#include "video_codec.hpp"

/// The kinds of output behind make_media_sink().
namespace gobo::media {

enum class PictureFormat { png, jpeg, tiff, webp };

std::unique_ptr<Sink> make_video_sink(const std::string& path, Wrapper wrapper, const EncodeOptions& options,
                                      Warn warn);
std::unique_ptr<Sink> make_gif_sink(const std::string& path, const EncodeOptions& options, Warn warn);
std::unique_ptr<Sink> make_webp_sink(const std::string& path, const EncodeOptions& options);
std::unique_ptr<Sink> make_apng_sink(const std::string& path, bool overwrite);
std::unique_ptr<Sink> make_picture_sink(const std::string& path, PictureFormat format, bool overwrite);
std::unique_ptr<Sink> make_y4m_sink(const std::string& path, bool overwrite);

/// For the PNG and APNG encoders.
std::string png_options(std::optional<double> dpi);

/// Video's usual tags would become a gamma chunk, and browsers would shift every colour.
void untag(AVFrame& picture);

}  // namespace gobo::media
