#include "picture_metadata.hpp"

#include <libexif/exif-data.h>
#include <png.h>

#include <algorithm>
#include <csetjmp>
#include <cstdio>
#include <cstdlib>

// It needs FILE.
#include <jpeglib.h>

// libpng and libjpeg report an error by longjmp, so the functions that call setjmp hold no object that has a
// destructor. What has been read before the error is used.

namespace gobo {
namespace {

constexpr std::array<std::uint8_t, 6> exif_mark{'E', 'x', 'i', 'f', 0, 0};
constexpr double centimetres_an_inch = 2.54;

bool begins_with(ByteView bytes, ByteView start) {
    return bytes.size() >= start.size() && std::ranges::equal(bytes.first(start.size()), start);
}

void read_png_chunks(png_structp png, png_infop info, bool to_the_end) {
    if (setjmp(png_jmpbuf(png)) != 0) return;
    png_read_info(png, info);
    if (!to_the_end) return;
    png_read_end(png, info);
}

PictureMetadata png_metadata(ByteView file) {
    png_structp png = png_create_read_struct(
        PNG_LIBPNG_VER_STRING, nullptr, [](png_structp failed, const char*) { png_longjmp(failed, 1); },
        [](png_structp, const char*) {});
    png_infop info = png_create_info_struct(png);
    const auto destroy = [&](png_structp) { png_destroy_read_struct(&png, &info, nullptr); };
    const std::unique_ptr<png_struct, decltype(destroy)> owner(png, destroy);
    if (info == nullptr) throw std::bad_alloc();

    // EXIF may follow the pixels, which are then passed over as a chunk of no known kind.
    const std::string_view text(reinterpret_cast<const char*>(file.data()), file.size());
    const bool to_the_end = text.find("eXIf") != std::string_view::npos;
    if (to_the_end)
        png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_IF_SAFE, reinterpret_cast<png_const_bytep>("IDAT"),
                                    1);
    png_set_read_user_chunk_fn(png, nullptr, [](png_structp, png_unknown_chunkp) { return 1; });
    png_set_chunk_malloc_max(png, file.size() + (4 << 20));
    png_set_read_fn(png, &file, [](png_structp reader, png_bytep to, std::size_t count) {
        ByteView& rest = *static_cast<ByteView*>(png_get_io_ptr(reader));
        if (count > rest.size()) png_error(reader, "");
        std::copy_n(rest.begin(), count, to);
        rest = rest.subspan(count);
    });
    read_png_chunks(png, info, to_the_end);

    PictureMetadata metadata;
    png_bytep bytes = nullptr;
    png_uint_32 size = 0;
    if (png_get_eXIf_1(png, info, &size, &bytes) != 0) read_exif({bytes, size}, metadata);
    png_charp name = nullptr;
    if (int packing = 0; png_get_iCCP(png, info, &name, &packing, &bytes, &size) != 0)
        metadata.profile.assign(bytes, bytes + size);
    if (const png_uint_32 rows = png_get_y_pixels_per_meter(png, info); rows > 0) {
        metadata.dpi = rows * centimetres_an_inch / 100;
        metadata.pixel_aspect =
            static_cast<double>(rows) / std::max(png_get_x_pixels_per_meter(png, info), 1U);
    }
    return metadata;
}

void read_jpeg_header(jpeg_decompress_struct& jpeg, ByteView file, JOCTET*& profile, unsigned& size) {
    std::jmp_buf failure;
    jpeg.client_data = &failure;
    jpeg.err->error_exit = [](j_common_ptr failed) {
        std::longjmp(*static_cast<std::jmp_buf*>(failed->client_data), 1);
    };
    jpeg.err->output_message = [](j_common_ptr) {};
    if (setjmp(failure) == 0) {
        jpeg_create_decompress(&jpeg);
        jpeg_mem_src(&jpeg, file.data(), file.size());
        for (const int marker : {JPEG_APP0 + 1, JPEG_APP0 + 2}) jpeg_save_markers(&jpeg, marker, 0xffff);
        jpeg_read_header(&jpeg, TRUE);
        jpeg_read_icc_profile(&jpeg, &profile, &size);
    }
    jpeg.client_data = nullptr;
}

PictureMetadata jpeg_metadata(ByteView file) {
    jpeg_error_mgr errors{};
    jpeg_decompress_struct jpeg{.err = jpeg_std_error(&errors)};
    const std::unique_ptr<jpeg_decompress_struct, void (*)(j_decompress_ptr)> owner(&jpeg,
                                                                                    jpeg_destroy_decompress);
    JOCTET* bytes = nullptr;
    unsigned size = 0;
    read_jpeg_header(jpeg, file, bytes, size);
    const std::unique_ptr<JOCTET, void (*)(void*)> profile(bytes, std::free);

    PictureMetadata metadata{.profile = Bytes(bytes, bytes + size), .is_cmyk = jpeg.num_components == 4};
    for (jpeg_saved_marker_ptr marker = jpeg.marker_list; marker != nullptr; marker = marker->next) {
        const ByteView block(marker->data, marker->data_length);
        if (!begins_with(block, exif_mark)) continue;
        read_exif(block, metadata);
        break;
    }
    if (jpeg.density_unit != 0 && jpeg.Y_density > 1 && jpeg.X_density > 1) {
        metadata.dpi = jpeg.Y_density * (jpeg.density_unit == 2 ? centimetres_an_inch : 1);
        metadata.pixel_aspect = static_cast<double>(jpeg.Y_density) / jpeg.X_density;
    }
    return metadata;
}

}  // namespace

PictureMetadata read_metadata(ByteView file) {
    if (file.size() < 8) return {};
    if (png_sig_cmp(file.data(), 0, file.size()) == 0) return png_metadata(file);
    return file[0] == 0xff && file[1] == 0xd8 ? jpeg_metadata(file) : PictureMetadata();
}

void read_exif(ByteView block, PictureMetadata& metadata) {
    Bytes marked(block.begin(), block.end());
    if (!begins_with(block, exif_mark)) marked.insert(marked.begin(), exif_mark.begin(), exif_mark.end());
    const std::unique_ptr<ExifData, void (*)(ExifData*)> exif(exif_data_new(), exif_data_unref);
    if (!exif) throw std::bad_alloc();
    // Or it would make up a resolution.
    exif_data_unset_option(exif.get(), EXIF_DATA_OPTION_FOLLOW_SPECIFICATION);
    exif_data_load_data(exif.get(), marked.data(), marked.size());
    const ExifByteOrder order = exif_data_get_byte_order(exif.get());
    const auto number = [&](ExifTag tag) -> double {
        const ExifEntry* entry = exif_content_get_entry(exif->ifd[EXIF_IFD_0], tag);
        if (entry == nullptr || entry->size < exif_format_get_size(entry->format)) return 0;
        if (entry->format == EXIF_FORMAT_SHORT) return exif_get_short(entry->data, order);
        if (entry->format == EXIF_FORMAT_LONG) return exif_get_long(entry->data, order);
        if (entry->format != EXIF_FORMAT_RATIONAL) return 0;
        const ExifRational ratio = exif_get_rational(entry->data, order);
        return ratio.denominator > 0 ? static_cast<double>(ratio.numerator) / ratio.denominator : 0;
    };
    if (const double code = number(EXIF_TAG_ORIENTATION); code >= 1 && code <= 8)
        metadata.orientation = static_cast<int>(code);
    const double unit = number(EXIF_TAG_RESOLUTION_UNIT);
    if (const double rows = number(EXIF_TAG_Y_RESOLUTION); rows > 1 && unit != 1)
        metadata.dpi = rows * (unit == 3 ? centimetres_an_inch : 1);
}

}  // namespace gobo
