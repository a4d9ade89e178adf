#include <avif/avif.h>

#include <algorithm>
#include <cmath>

#include "fail.hpp"
#include "readers.hpp"

namespace gobo::pictures {
namespace {

/// The picture is turned anticlockwise, and then mirrored.
int exif_orientation(const avifImage& image) {
    const int turns = (image.transformFlags & AVIF_TRANSFORM_IROT) != 0 ? image.irot.angle & 3 : 0;
    if ((image.transformFlags & AVIF_TRANSFORM_IMIR) == 0) return std::array{1, 8, 3, 6}.at(turns);
    // Its one field has changed its name between releases.
    const auto [sideways] = image.imir;
    return (sideways != 0 ? std::array{2, 7, 4, 5} : std::array{4, 5, 2, 7}).at(turns);
}

/// libavif's own conversion refuses a corner that falls between two pixels, which encoders have written.
void crop(Raster& raster, const avifImage& image) {
    if ((image.transformFlags & AVIF_TRANSFORM_CLAP) == 0) return;
    const auto ratio = [](std::uint32_t over, std::uint32_t under) {
        return static_cast<std::int32_t>(over) / std::max<double>(under, 1);
    };
    // A start and a length. The offset is that of its middle from the picture's.
    const auto span = [](double length, double offset, int whole) {
        const double kept = std::clamp<double>(std::round(length), 1, whole);
        return std::pair<int, int>(std::clamp(std::floor((whole - kept) / 2 + offset), 0.0, whole - kept),
                                   kept);
    };
    const avifCleanApertureBox& box = image.clap;
    const auto [left, width] =
        span(ratio(box.widthN, box.widthD), ratio(box.horizOffN, box.horizOffD), raster.size.width);
    const auto [top, height] =
        span(ratio(box.heightN, box.heightD), ratio(box.vertOffN, box.vertOffD), raster.size.height);
    Raster part(width, height, raster.is_deep);
    for (int y = 0; y < height; ++y)
        std::copy_n(raster.row(top + y) + left * (raster.is_deep ? 8 : 4), part.stride(), part.row(y));
    raster = std::move(part);
}

/// Early releases of cavif gave the alpha an `ipma` box of its own. libavif reads two only if their flags
/// differ, so this sets one that means nothing.
void tell_property_boxes_apart(Bytes& file) {
    const auto flags = std::ranges::search(file, std::string_view("ipma")).end();
    if (file.end() - flags > 4) flags[3] |= 2;
}

class AvifReader final : public Reader {
public:
    explicit AvifReader(Bytes file)
        : file_(std::move(file)), decoder_(avifDecoderCreate(), avifDecoderDestroy) {
        if (!decoder_) throw std::bad_alloc();
        format = "avif";
        // Early encoders left out boxes that are now required.
        decoder_->strictFlags = AVIF_STRICT_DISABLED;
        decoder_->ignoreXMP = AVIF_TRUE;
        decoder_->imageSizeLimit = max_pixels;
        decoder_->imageDimensionLimit = max_side;
        decoder_->maxThreads = 4;
        check(avifDecoderSetIOMemory(decoder_.get(), file_.data(), file_.size()));
        avifResult parsed = avifDecoderParse(decoder_.get());
        if (parsed != AVIF_RESULT_OK &&
            std::string_view(decoder_->diag.error).starts_with("Multiple Box[ipma]")) {
            tell_property_boxes_apart(file_);
            parsed = avifDecoderParse(decoder_.get());
        }
        check(parsed);
        has_alpha = decoder_->alphaPresent != 0;
        for (int i = 0; decoder_->imageCount > 1 && i < decoder_->imageCount; ++i) {
            avifImageTiming timing{};
            check(avifDecoderNthImageTiming(decoder_.get(), i, &timing));
            durations.push_back(from_seconds(std::clamp(timing.duration, 0.001, 3600.0)));
        }
    }

    Raster next() override {
        check(avifDecoderNextImage(decoder_.get()));
        const avifImage& image = *decoder_->image;
        Raster raster(image.width, image.height, image.depth > 8);
        avifRGBImage rgb{};
        avifRGBImageSetDefaults(&rgb, &image);
        rgb.depth = raster.is_deep ? 16 : 8;
        rgb.pixels = raster.pixels.data();
        rgb.rowBytes = static_cast<std::uint32_t>(raster.stride());
        // libyuv's matrices are off by up to 15 levels in saturated blue.
        rgb.avoidLibYUV = AVIF_TRUE;
        check(avifImageYUVToRGB(&image, &rgb));
        crop(raster, image);

        raster.alpha = has_alpha;
        if (image.exif.size > 0) read_exif({image.exif.data, image.exif.size}, raster.metadata);
        raster.metadata.orientation = exif_orientation(image);
        raster.metadata.profile.assign(image.icc.data, image.icc.data + image.icc.size);
        raster.primaries = image.colorPrimaries;
        raster.transfer = image.transferCharacteristics;
        if ((image.transformFlags & AVIF_TRANSFORM_PASP) != 0 && image.pasp.vSpacing > 0)
            raster.metadata.pixel_aspect = static_cast<double>(image.pasp.hSpacing) / image.pasp.vSpacing;
        return raster;
    }

private:
    void check(avifResult result) const {
        if (result == AVIF_RESULT_OK) return;
        const std::string_view detail = decoder_->diag.error;
        if (detail.find("too large") != std::string_view::npos)
            fail("it is past the limit of {} pixels a side or {} megapixels", max_side,
                 max_pixels / 1'000'000);
        if (result == AVIF_RESULT_TRUNCATED_DATA) fail("it is cut short");
        fail("libavif cannot decode it: {}", detail.empty() ? avifResultToString(result) : detail);
    }

    Bytes file_;
    std::unique_ptr<avifDecoder, void (*)(avifDecoder*)> decoder_;
};

}  // namespace

bool is_avif(ByteView head) {
    const avifROData data{head.data(), head.size()};
    return avifPeekCompatibleFileType(&data) != 0;
}

std::unique_ptr<Reader> open_avif(Bytes file) {
    return std::make_unique<AvifReader>(std::move(file));
}

}  // namespace gobo::pictures
