#include "tiff_file.hpp"

#include <algorithm>
#include <cstdio>
#include <mutex>

#include "fail.hpp"
#include "picture_writers.hpp"

namespace gobo::pictures {
namespace {

thread_local std::array<char, 256> last_tiff_error;

}  // namespace

void capture_tiff_log() {
    static std::once_flag once;
    std::call_once(once, [] {
        TIFFSetWarningHandler(nullptr);
        TIFFSetErrorHandler([](const char* /*module*/, const char* format, va_list arguments) {
            std::vsnprintf(last_tiff_error.data(), last_tiff_error.size(), format, arguments);
        });
    });
    last_tiff_error = {};
}

std::string tiff_error() {
    return last_tiff_error.data();
}

TiffFile::TiffFile(Bytes bytes, const char* mode) : bytes_(std::move(bytes)) {
    capture_tiff_log();
    const auto read = [](thandle_t handle, void* to, tmsize_t wanted) -> tmsize_t {
        TiffFile& self = *static_cast<TiffFile*>(handle);
        if (self.position_ >= self.bytes_.size()) return 0;
        const auto count = std::min<std::uint64_t>(wanted, self.bytes_.size() - self.position_);
        std::copy_n(&self.bytes_[self.position_], count, static_cast<std::uint8_t*>(to));
        self.position_ += count;
        return static_cast<tmsize_t>(count);
    };
    const auto write = [](thandle_t handle, void* from, tmsize_t count) {
        TiffFile& self = *static_cast<TiffFile*>(handle);
        self.bytes_.resize(std::max<std::uint64_t>(self.bytes_.size(), self.position_ + count));
        std::copy_n(static_cast<const std::uint8_t*>(from), count, self.bytes_.data() + self.position_);
        self.position_ += count;
        return count;
    };
    const auto seek = [](thandle_t handle, toff_t offset, int whence) -> toff_t {
        TiffFile& self = *static_cast<TiffFile*>(handle);
        const std::uint64_t from = whence == SEEK_SET   ? 0
                                   : whence == SEEK_CUR ? self.position_
                                                        : self.bytes_.size();
        return self.position_ = from + offset;
    };
    const auto size = [](thandle_t handle) -> toff_t {
        return static_cast<TiffFile*>(handle)->bytes_.size();
    };
    tiff_.reset(TIFFClientOpen(
        "TIFF", mode, this, read, write, seek, [](thandle_t) { return 0; }, size, nullptr, nullptr));
    if (!tiff_) fail("it is cut short or damaged: {}", tiff_error());
}

Bytes TiffFile::take_bytes() {
    tiff_.reset();
    return std::move(bytes_);
}

std::string encode_tiff(const Frame& frame, std::optional<double> dpi) {
    const auto [width, height] = frame.format.size;
    const int channels = frame.format.alpha ? 4 : 3;
    TiffFile file({}, "w");
    for (const auto& [tag, value] : std::initializer_list<std::pair<ttag_t, int>>{
             {TIFFTAG_IMAGEWIDTH, width},
             {TIFFTAG_IMAGELENGTH, height},
             {TIFFTAG_BITSPERSAMPLE, 8},
             {TIFFTAG_SAMPLESPERPIXEL, channels},
             {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_RGB},
             {TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG},
             {TIFFTAG_ROWSPERSTRIP, 64},
             {TIFFTAG_COMPRESSION, COMPRESSION_LZW},
             {TIFFTAG_PREDICTOR, frame.indexed ? PREDICTOR_NONE : PREDICTOR_HORIZONTAL}})
        TIFFSetField(file.get(), tag, value);
    const std::uint16_t straight = EXTRASAMPLE_UNASSALPHA;
    if (frame.format.alpha) TIFFSetField(file.get(), TIFFTAG_EXTRASAMPLES, 1, &straight);
    // Baseline TIFF needs a resolution.
    TIFFSetField(file.get(), TIFFTAG_RESOLUTIONUNIT, RESUNIT_INCH);
    for (const ttag_t tag : {TIFFTAG_XRESOLUTION, TIFFTAG_YRESOLUTION})
        TIFFSetField(file.get(), tag, dpi.value_or(72));

    Bytes row(width * channels);
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x)
            std::copy_n(frame.planes[0].row(y) + 4 * x, channels, &row[x * channels]);
        if (TIFFWriteScanline(file.get(), row.data(), y, 0) < 0)
            fail("the TIFF encoder failed: {}", tiff_error());
    }
    const Bytes bytes = file.take_bytes();
    return {bytes.begin(), bytes.end()};
}

}  // namespace gobo::pictures
