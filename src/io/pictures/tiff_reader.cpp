#include <algorithm>
#include <cmath>

#include "fail.hpp"
#include "readers.hpp"
#include "srgb_converter.hpp"
#include "tiff_file.hpp"

namespace gobo::pictures {
namespace {

template <class T = std::uint16_t>
T field(TIFF* tiff, ttag_t tag, T otherwise = {}) {
    TIFFGetField(tiff, tag, &otherwise);
    return otherwise;
}

/// The type of its first extra sample, which is taken for alpha.
std::optional<int> alpha_type(TIFF* tiff) {
    std::uint16_t count = 0;
    std::uint16_t* types = nullptr;
    TIFFGetField(tiff, TIFFTAG_EXTRASAMPLES, &count, &types);
    return count > 0 ? std::optional<int>(types[0]) : std::nullopt;
}

std::uint16_t widened(std::uint8_t sample) {
    return sample * 257;
}

std::uint16_t widened(std::uint16_t sample) {
    return sample;
}

std::uint16_t widened(float sample) {
    return sample > 0 ? std::lrint(std::min(sample, 1.0F) * 65535) : 0;
}

/// Reads the first page. libtiff's own way to RGBA multiplies by alpha and drops depth and inks, so it is
/// used only for palettes, few bits and YCbCr.
class TiffReader final : public Reader {
public:
    explicit TiffReader(Bytes bytes) : file_(std::move(bytes), "r"), tiff_(file_.get()) {
        format = "tiff";
        std::uint8_t* version = nullptr;
        if (TIFFGetField(tiff_, TIFFTAG_DNGVERSION, &version) != 0 ||
            (field<std::uint32_t>(tiff_, TIFFTAG_SUBFILETYPE) & FILETYPE_REDUCEDIMAGE) != 0)
            fail("it is a camera's raw file, which Gobo does not read; export it as TIFF, PNG or JPEG");
        if (const int packing = field(tiff_, TIFFTAG_COMPRESSION, std::uint16_t{COMPRESSION_NONE});
            TIFFIsCODECConfigured(packing) == 0) {
            const TIFFCodec* codec = TIFFFindCODEC(packing);
            fail("it is a TIFF with a compression that Gobo does not read ({}); save it with LZW or ZIP",
                 codec != nullptr ? codec->name : std::to_string(packing));
        }
        has_alpha = alpha_type(tiff_).has_value();
    }

    Raster next() override {
        const int bits = field(tiff_, TIFFTAG_BITSPERSAMPLE, std::uint16_t{1});
        const int kind = field(tiff_, TIFFTAG_SAMPLEFORMAT, std::uint16_t{SAMPLEFORMAT_UINT});
        const bool floats = kind == SAMPLEFORMAT_IEEEFP && bits == 32;
        const bool plain = colors() > 0 && colors() + (has_alpha ? 1 : 0) <= samples_ &&
                           (floats || (kind == SAMPLEFORMAT_UINT && (bits == 8 || bits == 16)));
        Raster raster(field<std::uint32_t>(tiff_, TIFFTAG_IMAGEWIDTH),
                      field<std::uint32_t>(tiff_, TIFFTAG_IMAGELENGTH),
                      plain && bits > 8 && colors() < 4 && !is_lab());
        read_tags(raster);
        check_block_size(raster);
        if (!plain) {
            read_as_rgba(raster);
        } else if (floats) {
            read_samples<float>(raster);
            constexpr int linear = 8;
            if (raster.metadata.profile.empty()) raster.transfer = linear;
        } else {
            bits == 8 ? read_samples<std::uint8_t>(raster) : read_samples<std::uint16_t>(raster);
        }
        if (plain && colors() == 4) convert_inks(raster);
        if (plain && is_lab()) convert_lab(raster);
        if (has_alpha && (!plain || alpha_type(tiff_) == EXTRASAMPLE_ASSOCALPHA)) raster.unpremultiply();
        return raster;
    }

private:
    bool is_lab() const { return photometric_ == PHOTOMETRIC_CIELAB; }

    /// 0 unless it is grey, RGB, Lab or CMYK.
    int colors() const {
        if (photometric_ <= PHOTOMETRIC_MINISBLACK) return 1;
        return photometric_ == PHOTOMETRIC_RGB || is_lab() ? 3
               : photometric_ == PHOTOMETRIC_SEPARATED     ? 4
                                                           : 0;
    }

    void read_tags(Raster& raster) const {
        raster.alpha = has_alpha;
        raster.metadata.orientation = field(tiff_, TIFFTAG_ORIENTATION, std::uint16_t{1});
        std::uint32_t size = 0;
        if (std::uint8_t* profile = nullptr; TIFFGetField(tiff_, TIFFTAG_ICCPROFILE, &size, &profile) != 0)
            raster.metadata.profile.assign(profile, profile + size);
        const auto columns = field<float>(tiff_, TIFFTAG_XRESOLUTION);
        const auto rows = field<float>(tiff_, TIFFTAG_YRESOLUTION);
        if (columns > 0 && rows > 0) raster.metadata.pixel_aspect = rows / columns;
        if (const int unit = field(tiff_, TIFFTAG_RESOLUTIONUNIT); rows > 1 && unit != RESUNIT_NONE)
            raster.metadata.dpi = rows * (unit == RESUNIT_CENTIMETER ? 2.54 : 1);
    }

    std::uint64_t block_bytes() const { return is_tiled_ ? TIFFTileSize64(tiff_) : TIFFStripSize64(tiff_); }

    /// A small picture may claim tiles, or samples, that would fill the memory.
    void check_block_size(const Raster& raster) const {
        if (block_bytes() == 0 || block_bytes() > std::max<std::uint64_t>(2 * raster.pixels.size(), 64 << 20))
            fail("it is damaged: its tiles or strips are of {} bytes", block_bytes());
    }

    void read_as_rgba(Raster& raster) const {
        std::array<char, 1024> reason{};
        if (TIFFRGBAImageOK(tiff_, reason.data()) == 0)
            fail("it is a kind of TIFF that Gobo does not read; save it with 8 or 16 bits a sample");
        // Its own orientation is asked for, so that libtiff flips nothing.
        if (TIFFReadRGBAImageOriented(tiff_, raster.size.width, raster.size.height,
                                      reinterpret_cast<std::uint32_t*>(raster.pixels.data()),
                                      raster.metadata.orientation, 1) == 0)
            fail("it is cut short or damaged: {}", tiff_error());
    }

    template <class Sample>
    void read_samples(Raster& raster) {
        const auto [width, height] = raster.size;
        const bool planar = field(tiff_, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
        const std::int64_t columns = is_tiled_ ? field<std::uint32_t>(tiff_, TIFFTAG_TILEWIDTH) : width;
        const std::int64_t rows =
            field<std::uint32_t>(tiff_, is_tiled_ ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, height);
        const int used = colors() + (has_alpha ? 1 : 0);
        const int step = planar ? 1 : samples_;
        if (used > 4) ink_alpha_.resize(static_cast<std::size_t>(width) * height);
        std::vector<Sample> block(block_bytes() / sizeof(Sample));
        for (int plane = 0; plane < (planar ? used : 1); ++plane) {
            for (std::int64_t top = 0; top < height; top += rows) {
                for (std::int64_t left = 0; left < width; left += columns) {
                    if ((is_tiled_ ? TIFFReadTile(tiff_, block.data(), left, top, 0, plane)
                                   : TIFFReadEncodedStrip(tiff_, TIFFComputeStrip(tiff_, top, plane),
                                                          block.data(), -1)) < 0)
                        fail("it is cut short or damaged: {}", tiff_error());
                    for (std::int64_t y = 0; y < std::min(rows, height - top); ++y) {
                        for (int i = 0; i < (planar ? 1 : used); ++i) {
                            store(&block[y * columns * step + i], step, std::min(columns, width - left),
                                  plane + i, (top + y) * width + left, raster);
                        }
                    }
                }
            }
        }
    }

    /// One of the file's channels, for a run of pixels.
    template <class Sample>
    void store(const Sample* from, int step, std::int64_t count, int channel, std::int64_t pixel,
               Raster& raster) {
        const auto copy = [&]<class Stored>(Stored* to, int stride) {
            // Lab's a and b have a sign.
            const int inversion = photometric_ == PHOTOMETRIC_MINISWHITE && channel == 0 ? 0xffff
                                  : is_lab() && (channel == 1 || channel == 2)           ? 0x8000
                                                                                         : 0;
            for (std::int64_t x = 0; x < count; ++x)
                to[x * stride] = (widened(from[x * step]) ^ inversion) >> (16 - 8 * sizeof(Stored));
        };
        if (channel == 4) return copy(&ink_alpha_[pixel], 1);
        const int first = channel == colors() ? 3 : channel;
        for (int c = first; c < (colors() == 1 && channel == 0 ? 3 : first + 1); ++c) {
            raster.is_deep ? copy(reinterpret_cast<std::uint16_t*>(raster.pixels.data()) + 4 * pixel + c, 4)
                           : copy(raster.pixels.data() + 4 * pixel + c, 4);
        }
    }

    static void convert_lab(Raster& raster) {
        const SrgbConverter converter = SrgbConverter::of_lab();
        raster.metadata.profile.clear();
        for (int y = 0; y < raster.size.height; ++y)
            converter.convert_row(raster.row(y), raster.row(y), raster.size.width);
    }

    void convert_inks(Raster& raster) const {
        const auto converter =
            SrgbConverter::of_profile(raster.metadata.profile, SrgbConverter::Samples::cmyk);
        raster.metadata.profile.clear();
        const auto [width, height] = raster.size;
        for (int y = 0; y < height; ++y) {
            std::uint8_t* pixel = raster.row(y);
            if (converter) converter->convert_row(pixel, pixel, width);
            for (int x = 0; x < width; ++x, pixel += 4) {
                for (int c = 0; !converter && c < 3; ++c)
                    pixel[c] = (255 - pixel[c]) * (255 - pixel[3]) / 255;
                pixel[3] = has_alpha ? ink_alpha_[y * width + x] : 255;
            }
        }
    }

    TiffFile file_;
    TIFF* tiff_;
    int photometric_ = field(tiff_, TIFFTAG_PHOTOMETRIC, std::uint16_t{PHOTOMETRIC_MINISBLACK});
    int samples_ = field(tiff_, TIFFTAG_SAMPLESPERPIXEL, std::uint16_t{1});
    bool is_tiled_ = TIFFIsTiled(tiff_) != 0;
    /// CMYK leaves it no room in the raster.
    Bytes ink_alpha_;
};

}  // namespace

std::unique_ptr<Reader> open_tiff(Bytes file) {
    return std::make_unique<TiffReader>(std::move(file));
}

bool tiff_declares_alpha(const std::string& path) {
    capture_tiff_log();
    const std::unique_ptr<TIFF, void (*)(TIFF*)> tiff(TIFFOpen(path.c_str(), "r"), TIFFClose);
    return tiff && alpha_type(tiff.get());
}

}  // namespace gobo::pictures
