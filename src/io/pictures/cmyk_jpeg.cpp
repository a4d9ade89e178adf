#include <turbojpeg.h>

#include "fail.hpp"
#include "pictures.hpp"
#include "srgb_converter.hpp"

namespace gobo::pictures {

std::optional<Raster> decode_cmyk_jpeg(ByteView file, const PictureMetadata& metadata) {
    if (!metadata.is_cmyk) return std::nullopt;
    const auto converter = SrgbConverter::of_profile(metadata.profile, SrgbConverter::Samples::inverted_cmyk);
    if (!converter) return std::nullopt;
    const std::unique_ptr<void, int (*)(tjhandle)> decoder(tjInitDecompress(), tjDestroy);
    const auto check = [&](int code) {
        if (code != 0) fail("it is cut short or damaged: {}", tjGetErrorStr2(decoder.get()));
    };
    Size size;
    int ignored = 0;
    check(tjDecompressHeader3(decoder.get(), file.data(), file.size(), &size.width, &size.height, &ignored,
                              &ignored));
    Raster raster(size.width, size.height, false);
    check(tjDecompress2(decoder.get(), file.data(), file.size(), raster.pixels.data(), size.width, 0,
                        size.height, TJPF_CMYK, TJFLAG_LIMITSCANS));
    for (int y = 0; y < size.height; ++y) converter->convert_row(raster.row(y), raster.row(y), size.width);
    raster.metadata = {.orientation = metadata.orientation, .dpi = metadata.dpi};
    return raster;
}

}  // namespace gobo::pictures
