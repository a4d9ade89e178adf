#include "gif_blocks.hpp"

#include <algorithm>

namespace gobo::media {

// Follows the blocks as GIF89a lays them out. Anything may come after the trailer.
GifScan scan_gif(AVIOContext* io) {
    const auto skip_color_table = [io](int flags) {
        avio_skip(io, (flags & 0x80) != 0 ? 3 << ((flags & 7) + 1) : 0);
    };
    avio_seek(io, 0, SEEK_SET);
    int kind = avio_r8(io);
    if (kind == 'G') {
        avio_skip(io, 9);
        const int flags = avio_r8(io);
        avio_skip(io, 2);
        skip_color_table(flags);
        kind = avio_r8(io);
    }
    GifScan scan;
    int control = 0;
    for (; avio_feof(io) == 0 && (scan.is_cut = kind != ';'); kind = avio_r8(io)) {
        if (kind != ',' && kind != '!') continue;
        if (kind == ',') {
            GifArea area{};
            for (std::uint8_t& byte : area) byte = avio_r8(io);
            skip_color_table(avio_r8(io));
            const int disposal = control >> 2 & 7;
            scan.disposes |= disposal >= 2;
            scan.opaque_disposal = disposal == 2 && (control & 1) == 0 ? std::optional(area) : std::nullopt;
            control = 0;
        }
        // An extension's label, or an image's code size.
        const bool is_control_block = avio_r8(io) == 0xf9 && kind == '!';
        while (const int length = avio_r8(io)) {
            const int first = avio_r8(io);
            if (is_control_block) control = first;
            avio_skip(io, length - 1);
        }
    }
    return scan;
}

void GifDisposal::prepare(AVCodecContext& decoder, const AVPacket& next) {
    if (pending_) {
        constexpr std::array<std::uint8_t, 9> control_and_mark{'!', 0xf9, 4, 2 << 2 | 1, 0, 0, 0, 0, ','};
        // A table of two colours, and then only the codes for "clear" and "end".
        constexpr std::array<std::uint8_t, 11> no_pixels{0x80, 0, 0, 0, 0, 0, 0, 2, 1, 0x2c, 0};
        const AvPacket empty = new_packet();
        check(av_new_packet(empty.get(), control_and_mark.size() + sizeof(GifArea) + no_pixels.size()),
              "decode it");
        std::ranges::copy(
            no_pixels,
            std::ranges::copy(*pending_, std::ranges::copy(control_and_mark, empty->data).out).out);
        if (avcodec_send_packet(&decoder, empty.get()) == 0)
            avcodec_receive_frame(&decoder, new_frame().get());
    }
    const Owner<AVIOContext, avio_context_free> io(
        allocated(avio_alloc_context(next.data, next.size, 0, nullptr, nullptr, nullptr, nullptr)));
    pending_ = scan_gif(io.get()).opaque_disposal;
}

}  // namespace gobo::media
