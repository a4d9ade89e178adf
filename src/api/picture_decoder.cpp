#include "picture_decoder.hpp"

#include <png.h>
#include <turbojpeg.h>

#include "convert.hpp"
#include "fail.hpp"
#include "srgb_converter.hpp"

namespace gobo {
namespace {

Frame decode_png(const Bytes& bytes) {
    png_image image{.version = PNG_IMAGE_VERSION};
    const std::unique_ptr<png_image, void (*)(png_imagep)> owner(&image, png_image_free);
    if (png_image_begin_read_from_memory(&image, bytes.data(), bytes.size()) == 0) fail("it is damaged");
    check_frame_size(image.width, image.height);
    Frame frame = FramePool().make({.size = {static_cast<int>(image.width), static_cast<int>(image.height)},
                                    .alpha = (image.format & PNG_FORMAT_FLAG_ALPHA) != 0});
    image.format = PNG_FORMAT_RGBA;
    image.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
    if (png_image_finish_read(&image, nullptr, frame.planes[0].data, frame.planes[0].stride, nullptr) == 0)
        fail("it is damaged");
    return frame;
}

Frame decode_jpeg(const Bytes& bytes) {
    const std::unique_ptr<void, int (*)(tjhandle)> decoder(tjInitDecompress(), tjDestroy);
    Size size;
    int ignored = 0;
    if (tjDecompressHeader3(decoder.get(), bytes.data(), bytes.size(), &size.width, &size.height, &ignored,
                            &ignored) != 0)
        fail("it is not a picture that the library reads; give a PNG or JPEG");
    check_frame_size(size.width, size.height);
    const Frame frame = FramePool().make({.size = size});
    if (tjDecompress2(decoder.get(), bytes.data(), bytes.size(), frame.planes[0].data, size.width,
                      static_cast<int>(frame.planes[0].stride), size.height, TJPF_RGBA,
                      TJFLAG_LIMITSCANS) != 0)
        fail("it cannot be decoded: {}", tjGetErrorStr2(decoder.get()));
    return frame;
}

}  // namespace

Frame decode_png_or_jpeg(const Bytes& bytes, PictureUse use) {
    const Frame frame =
        png_sig_cmp(bytes.data(), 0, bytes.size()) == 0 ? decode_png(bytes) : decode_jpeg(bytes);
    const PictureMetadata metadata = read_metadata(bytes);
    const auto converter = SrgbConverter::of_profile(metadata.profile, SrgbConverter::Samples::rgba8);
    for (int y = 0; converter && use == PictureUse::color && y < frame.format.size.height; ++y)
        converter->convert_row(frame.planes[0].row(y), frame.planes[0].row(y), frame.format.size.width);
    return make_upright(frame, metadata.orientation);
}

}  // namespace gobo
