#include <png.h>

#include <cmath>

#include "fail.hpp"
#include "picture_writers.hpp"
#include "readers.hpp"

namespace gobo::pictures {
namespace {

/// libpng reports an error by longjmp, so this holds no object that has a destructor.
bool write_indexed(png_structp png, png_infop info, const Indexed& picture, Size size,
                   png_uint_32 dots_a_metre) {
    if (setjmp(png_jmpbuf(png)) != 0) return false;
    const auto count = static_cast<int>(picture.palette.size());
    std::array<png_color, Indexed::most> colors{};
    std::array<png_byte, Indexed::most> alphas{};
    int alpha_count = 0;
    for (int i = 0; i < count; ++i) {
        const Rgba color = picture.palette[i];
        colors[i] = {color.r, color.g, color.b};
        alphas[i] = color.a;
        if (color.a < 255) alpha_count = i + 1;
    }
    int bits = 1;
    while (count > 1 << bits) bits *= 2;
    png_set_IHDR(png, info, size.width, size.height, bits, PNG_COLOR_TYPE_PALETTE, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_PLTE(png, info, colors.data(), count);
    if (alpha_count > 0) png_set_tRNS(png, info, alphas.data(), alpha_count, nullptr);
    png_set_sRGB(png, info, PNG_sRGB_INTENT_PERCEPTUAL);
    if (dots_a_metre > 0) png_set_pHYs(png, info, dots_a_metre, dots_a_metre, PNG_RESOLUTION_METER);
    png_write_info(png, info);
    png_set_packing(png);
    for (int y = 0; y < size.height; ++y) png_write_row(png, &picture.indices[y * size.width]);
    png_write_end(png, info);
    return true;
}

}  // namespace

std::string encode_png(const Indexed& picture, Size size, std::optional<double> dpi) {
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
    png_infop info = png_create_info_struct(png);
    const auto destroy = [&](png_structp) { png_destroy_write_struct(&png, &info); };
    const std::unique_ptr<png_struct, decltype(destroy)> owner(png, destroy);
    if (info == nullptr) throw std::bad_alloc();
    std::string bytes;
    png_set_write_fn(
        png, &bytes,
        [](png_structp writer, png_bytep data, std::size_t count) {
            static_cast<std::string*>(png_get_io_ptr(writer))
                ->append(reinterpret_cast<const char*>(data), count);
        },
        [](png_structp) {});
    if (!write_indexed(png, info, picture, size, std::lround(dpi.value_or(0) / 0.0254)))
        fail("the PNG encoder failed");
    return bytes;
}

bool png_declares_alpha(const std::string& path) {
    png_image image{.version = PNG_IMAGE_VERSION};
    const std::unique_ptr<png_image, void (*)(png_imagep)> owner(&image, png_image_free);
    return png_image_begin_read_from_file(&image, path.c_str()) != 0 &&
           (image.format & PNG_FORMAT_FLAG_ALPHA) != 0;
}

}  // namespace gobo::pictures
