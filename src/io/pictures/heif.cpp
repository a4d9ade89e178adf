#include <libheif/heif.h>

#include <algorithm>
#include <cstring>

#include "fail.hpp"
#include "readers.hpp"

namespace gobo::pictures {
namespace {

template <class T>
using HeifOwner = std::unique_ptr<T, void (*)(T*)>;

void check_heif(const heif_error& error) {
    if (error.code == heif_error_Ok) return;
    if (error.subcode == heif_suberror_End_of_data) fail("it is cut short or damaged");
    std::string_view message = error.message;
    fail("libheif {} cannot decode it: {}", heif_get_version(), message.substr(0, message.find('\n')));
}

/// libheif turns, mirrors and crops the picture. EXIF's orientation only repeats that, and is not used.
class HeifReader final : public Reader {
public:
    explicit HeifReader(Bytes file) : file_(std::move(file)) {
        format = "heif";
        check_heif(
            heif_context_read_from_memory_without_copy(context_.get(), file_.data(), file_.size(), nullptr));
        heif_item_id id = 0;
        check_heif(heif_context_get_primary_image_ID(context_.get(), &id));
        // Some files name their thumbnail.
        if (heif_context_is_top_level_image_ID(context_.get(), id) == 0)
            heif_context_get_list_of_top_level_image_IDs(context_.get(), &id, 1);
        heif_image_handle* primary = nullptr;
        check_heif(heif_context_get_image_handle(context_.get(), id, &primary));
        handle_.reset(primary);
        check_frame_size(heif_image_handle_get_width(primary), heif_image_handle_get_height(primary));
        // For a tile, or for a grid that is larger than it has said. Its square bounds the area.
        heif_context_set_maximum_image_size_limit(context_.get(), max_side + 1);
        has_alpha = heif_image_handle_has_alpha_channel(primary) != 0;
    }

    Raster next() override {
        const bool deep = heif_image_handle_get_luma_bits_per_pixel(handle_.get()) > 8;
        const heif_chroma layout =
            has_alpha ? (deep ? heif_chroma_interleaved_RRGGBBAA_LE : heif_chroma_interleaved_RGBA)
                      : (deep ? heif_chroma_interleaved_RRGGBB_LE : heif_chroma_interleaved_RGB);
        heif_image* decoded = nullptr;
        check_heif(heif_decode_image(handle_.get(), &decoded, heif_colorspace_RGB, layout, nullptr));
        const HeifOwner<const heif_image> image(decoded, heif_image_release);

        Raster raster(heif_image_get_width(decoded, heif_channel_interleaved),
                      heif_image_get_height(decoded, heif_channel_interleaved), deep);
        deep ? copy<std::uint16_t>(*image, raster) : copy<std::uint8_t>(*image, raster);
        raster.alpha = has_alpha;
        if (heif_image_handle_is_premultiplied_alpha(handle_.get()) != 0) raster.unpremultiply();
        read_exif_block(raster.metadata);
        raster.metadata.orientation = 1;
        read_colors(*image, raster);
        return raster;
    }

private:
    template <class Sample>
    void copy(const heif_image& image, Raster& raster) const {
        int stride = 0;
        const std::uint8_t* rows = heif_image_get_plane_readonly(&image, heif_channel_interleaved, &stride);
        const int bits =
            std::clamp(heif_image_get_bits_per_pixel_range(&image, heif_channel_interleaved), 9, 16);
        const int channels = has_alpha ? 4 : 3;
        for (int y = 0; y < raster.size.height; ++y) {
            const auto* from = reinterpret_cast<const Sample*>(rows + std::ptrdiff_t{y} * stride);
            auto* to = reinterpret_cast<Sample*>(raster.row(y));
            for (int x = 0; x < raster.size.width; ++x, from += channels, to += 4) {
                for (int c = 0; c < channels; ++c)
                    to[c] =
                        sizeof(Sample) == 1 ? from[c] : from[c] << (16 - bits) | from[c] >> (2 * bits - 16);
            }
        }
    }

    void read_exif_block(PictureMetadata& metadata) const {
        heif_item_id id = 0;
        if (heif_image_handle_get_list_of_metadata_block_IDs(handle_.get(), "Exif", &id, 1) != 1) return;
        Bytes block(heif_image_handle_get_metadata_size(handle_.get(), id));
        // It begins with an offset.
        if (block.size() > 4 &&
            heif_image_handle_get_metadata(handle_.get(), id, block.data()).code == heif_error_Ok)
            read_exif(ByteView(block).subspan(4), metadata);
    }

    void read_colors(const heif_image& image, Raster& raster) const {
        Bytes& profile = raster.metadata.profile;
        profile.resize(heif_image_handle_get_raw_color_profile_size(handle_.get()));
        if (!profile.empty())
            check_heif(heif_image_handle_get_raw_color_profile(handle_.get(), profile.data()));
        heif_color_profile_nclx* found = nullptr;
        if (heif_image_handle_get_nclx_color_profile(handle_.get(), &found).code != heif_error_Ok &&
            heif_image_get_nclx_color_profile(&image, &found).code != heif_error_Ok)
            return;
        const HeifOwner<heif_color_profile_nclx> tags(found, heif_nclx_color_profile_free);
        raster.primaries = tags->color_primaries;
        raster.transfer = tags->transfer_characteristics;
    }

    Bytes file_;
    HeifOwner<heif_context> context_{heif_context_alloc(), heif_context_free};
    HeifOwner<const heif_image_handle> handle_{nullptr, heif_image_handle_release};
};

}  // namespace

// The brands of sequences are left to FFmpeg, which plays their track.
bool is_heif(ByteView head) {
    constexpr std::array brands{heif_heic, heif_heix, heif_heim, heif_heis, heif_mif1};
    return std::ranges::count(
               brands, heif_main_brand(head.data(), static_cast<int>(std::min(head.size(), head_bytes)))) > 0;
}

std::unique_ptr<Reader> open_heif(Bytes file) {
    // It loads the decoders that are plug-ins.
    [[maybe_unused]] static const heif_error once = heif_init(nullptr);
    return std::make_unique<HeifReader>(std::move(file));
}

}  // namespace gobo::pictures
