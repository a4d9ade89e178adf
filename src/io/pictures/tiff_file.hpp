#pragma once

#include <tiffio.h>

#include "host.hpp"

namespace gobo::pictures {

/// libtiff's handle on a file in memory.
class TiffFile {
public:
    /// `mode` is "r" or "w".
    TiffFile(Bytes bytes, const char* mode);
    TiffFile(const TiffFile&) = delete;
    TiffFile& operator=(const TiffFile&) = delete;

    TIFF* get() const { return tiff_.get(); }

    /// Closes it.
    Bytes take_bytes();

private:
    Bytes bytes_;
    std::uint64_t position_ = 0;
    std::unique_ptr<TIFF, void (*)(TIFF*)> tiff_{nullptr, TIFFClose};
};

/// Takes libtiff's messages away from standard error.
void capture_tiff_log();

/// Its last error on this thread.
std::string tiff_error();

}  // namespace gobo::pictures
