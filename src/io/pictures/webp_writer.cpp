#include <webp/encode.h>
#include <webp/mux.h>

#include "fail.hpp"
#include "picture_writers.hpp"

namespace gobo::pictures {

WebpWriter::WebpWriter(Size size) {
    if (std::max(size.width, size.height) > WEBP_MAX_DIMENSION)
        fail("WebP holds at most {} pixels a side; use a smaller --size, or PNG", WEBP_MAX_DIMENSION);
    WebPAnimEncoderOptions options{};
    if (WebPAnimEncoderOptionsInit(&options) == 0)
        fail("this libwebp is not the one that Gobo was built for");
    options.anim_params.bgcolor = 0;
    encoder_.reset(WebPAnimEncoderNew(size.width, size.height, &options), WebPAnimEncoderDelete);
    if (!encoder_) throw std::bad_alloc();
}

void WebpWriter::add(const Frame& frame, int milliseconds, std::optional<float> quality) {
    WebPConfig config{};
    WebPPicture picture{};
    if (WebPConfigInit(&config) == 0 || WebPPictureInit(&picture) == 0) throw std::bad_alloc();
    const std::unique_ptr<WebPPicture, void (*)(WebPPicture*)> owner(&picture, WebPPictureFree);
    config.lossless = quality ? 0 : 1;
    // Without loss, this is the effort.
    config.quality = quality.value_or(25);
    config.method = 2;
    config.thread_level = 1;
    picture.use_argb = 1;
    picture.width = frame.format.size.width;
    picture.height = frame.format.size.height;
    const auto import = frame.format.alpha ? WebPPictureImportRGBA : WebPPictureImportRGBX;
    if (import(&picture, frame.planes[0].data, static_cast<int>(frame.planes[0].stride)) == 0)
        throw std::bad_alloc();
    if (WebPAnimEncoderAdd(encoder_.get(), &picture, milliseconds, &config) == 0)
        fail("the WebP encoder failed: {}", WebPAnimEncoderGetError(encoder_.get()));
}

std::string WebpWriter::finish(int milliseconds) {
    WebPData data{};
    const std::unique_ptr<WebPData, void (*)(WebPData*)> owner(&data, WebPDataClear);
    if (WebPAnimEncoderAdd(encoder_.get(), nullptr, milliseconds, nullptr) == 0 ||
        WebPAnimEncoderAssemble(encoder_.get(), &data) == 0)
        fail("the WebP encoder failed: {}", WebPAnimEncoderGetError(encoder_.get()));
    return {reinterpret_cast<const char*>(data.bytes), data.size};
}

}  // namespace gobo::pictures
