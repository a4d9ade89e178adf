#include "caller_image.hpp"

#include <cstring>

#include "convert.hpp"
#include "guarded.hpp"
#include "pack.hpp"

namespace gobo::c_api {
namespace {

struct FormatRow {
    Layout layout;
    std::optional<Packing> packing;
    bool alpha = false;
};

/// In the order of gobo_format.
constexpr std::array<FormatRow, 10> format_rows{{{Layout::rgb, std::nullopt, true},
                                                 {Layout::rgb, Packing::bgra, true},
                                                 {Layout::rgb, Packing::rgbx},
                                                 {Layout::rgb, Packing::bgrx},
                                                 {Layout::yuv420},
                                                 {Layout::yuv422},
                                                 {Layout::yuv444},
                                                 {Layout::yuv420, Packing::nv12},
                                                 {Layout::yuv422, Packing::yuyv},
                                                 {Layout::yuv422, Packing::uyvy}}};

static_assert(GOBO_MATRIX_BT2020 == static_cast<int>(Matrix::bt2020));

/// C lets an enum hold any int, which C++ may not read as that enum.
template <class Enum>
unsigned number_in(const Enum& field) {
    unsigned number = 0;
    std::memcpy(&number, &field, sizeof number);
    return number;
}

/// The bytes in a row, and the rows, of each plane.
std::vector<Size> packed_sizes(const FrameFormat& format, std::optional<Packing> packing) {
    if (format.is_rgb()) return {format.plane_size(0)};
    const Size chroma = format.plane_size(1);
    if (!packing) return {format.size, chroma, chroma};
    if (packing == Packing::nv12) return {format.size, {2 * chroma.width, chroma.height}};
    return {{4 * chroma.width, chroma.height}};
}

}  // namespace

FrameFormat CallerImage::format_of(const gobo_image* image, const char* name) {
    if (number_in(versioned(image, name).format) >= format_rows.size())
        fail<UsageError>("{} has an unknown format", name);
    if (const std::exception_ptr fault = error_from([&] { check_frame_size(image->width, image->height); }))
        fail<UsageError>("{}: {}", name, message_of(fault));
    const FormatRow& row = format_rows.at(image->format);
    FrameFormat format{.size = {image->width, image->height}, .layout = row.layout, .alpha = row.alpha};
    if (format.is_rgb()) return format;
    if (number_in(image->matrix) > GOBO_MATRIX_BT2020) fail<UsageError>("{} has an unknown matrix", name);
    format.tags = {static_cast<Matrix>(image->matrix),
                   image->is_full_range != 0 ? Range::full : Range::limited};
    return format;
}

CallerImage::CallerImage(const gobo_image* image, const char* name)
    : format_(format_of(image, name)), packing_(format_rows.at(image->format).packing) {
    std::uint8_t* next = nullptr;
    for (int i = 0; const Size size : packed_sizes(format_, packing_)) {
        Plane& plane = planes_.at(i);
        plane.data = image->planes[i] != nullptr ? static_cast<std::uint8_t*>(image->planes[i]) : next;
        plane.stride = image->strides[i] != 0 ? image->strides[i] : size.width;
        if (plane.data == nullptr) fail<UsageError>("{} has no plane {}", name, i);
        if (plane.stride > -size.width && plane.stride < size.width) {
            fail<UsageError>("plane {} of {} has a stride of {}, and a row of {} bytes", i, name,
                             plane.stride, size.width);
        }
        next = plane.stride > 0 ? plane.row(size.height) : nullptr;
        ++i;
    }
}

Frame CallerImage::read(FramePool& pool) const {
    if (!packing_) return {.format = format_, .planes = planes_};
    Frame frame = pool.make(format_);
    if (format_.is_rgb()) {
        repack_rgb(planes_[0], *packing_, format_.size, frame.planes[0]);
    } else {
        unpack(*packing_, {planes_[0], planes_[1]}, frame);
    }
    return frame;
}

void CallerImage::write(const Frame& frame) const {
    if (!packing_) {
        for (int plane = 0; plane < format_.plane_count(); ++plane) {
            // An effect may pass on a plane of its input, which may be this very one.
            if (frame.planes[plane].data != planes_[plane].data)
                copy_plane(frame, {.format = format_, .planes = planes_}, plane);
        }
    } else if (format_.is_rgb()) {
        repack_rgb(frame.planes[0], *packing_, format_.size, planes_[0]);
    } else {
        pack(frame, *packing_, {planes_[0], planes_[1]});
    }
}

}  // namespace gobo::c_api

void gobo_image_default(gobo_image* image, unsigned version) {
    if (image != nullptr)
        *image = {.version = version, .format = GOBO_FORMAT_RGBA, .matrix = GOBO_MATRIX_BT709};
}
