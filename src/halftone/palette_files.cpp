#include "palette_files.hpp"

#include <algorithm>

#include "words.hpp"

namespace gobo::halftone {
namespace {

using Bytes = std::span<const std::uint8_t>;

constexpr std::size_t table_bytes = 768;

Palette colors_in(Bytes bytes, std::size_t count, std::size_t step) {
    Palette palette(count);
    for (std::size_t i = 0; i < count; ++i)
        palette[i] = {bytes[i * step], bytes[i * step + 1], bytes[i * step + 2]};
    return palette;
}

std::uint64_t little_endian(Bytes bytes) {
    std::uint64_t number = 0;
    for (std::size_t i = 0; i < bytes.size(); ++i) number |= std::uint64_t{bytes[i]} << 8 * i;
    return number;
}

/// Its "data" chunk holds a version, a count, and four bytes for each colour.
Palette parse_riff(Bytes bytes, std::string_view text) {
    if (text.size() >= 12 && text.substr(8, 4) != "PAL ")
        refuse<Error>("it is a RIFF file, but not a palette");
    for (std::uint64_t at = 12; at + 12 <= bytes.size();) {
        if (text.substr(at, 4) == "data") {
            const std::size_t count = little_endian(bytes.subspan(at + 10, 2));
            if (at + 12 + 4 * count > bytes.size()) break;
            return colors_in(bytes.subspan(at + 12), count, 4);
        }
        at += 8 + (little_endian(bytes.subspan(at + 4, 4)) + 1) / 2 * 2;
    }
    refuse<Error>("this RIFF palette is cut off");
}

/// 256 colours, and then how many of them are used.
Palette parse_act(Bytes bytes) {
    const std::size_t count = bytes[table_bytes] * 256 + bytes[table_bytes + 1];
    return colors_in(bytes, count == 0 || count > 256 ? 256 : count, 3);
}

Palette parse_raw(Bytes bytes, std::string_view extension) {
    if (bytes.size() == table_bytes + 4) return parse_act(bytes);
    if (extension == ".act" && bytes.size() != table_bytes)
        refuse<Error>("an .act palette has 768 or 772 bytes, and this has ", bytes.size());
    const bool doom = bytes.size() == 14 * table_bytes;
    const bool named_raw = extension == ".pal" || extension == ".lmp" || extension == ".raw";
    if (bytes.size() % 3 != 0 || (!named_raw && !doom && bytes.size() != table_bytes))
        refuse<Error>(
            "it is not a palette; give a .hex, .gpl, .pal, .act, .aco, .ase or .txt file, a PLAYPAL, or a "
            "picture");
    Palette palette = colors_in(bytes, doom ? 256 : bytes.size() / 3, 3);
    // VGA's registers had six bits, and DOS programs saved them so.
    if (extension != ".act" && bytes.size() == table_bytes && std::ranges::max(bytes) < 64) {
        for (Color& color : palette) {
            for (std::uint8_t* channel : {&color.r, &color.g, &color.b})
                *channel = static_cast<std::uint8_t>(*channel << 2 | *channel >> 4);
        }
    }
    return palette;
}

}  // namespace

Palette parse_palette(Bytes bytes, std::string_view file_name) {
    if (bytes.size() > 1 << 20) refuse<Error>("it is past the limit of 1 MiB for a palette");
    const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    const std::string extension =
        plain_name(file_name.substr(std::min(file_name.rfind('.'), file_name.size())));
    if ((text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) && extension != ".act" &&
        bytes.size() % table_bytes != 0) {
        refuse<Error>("it is UTF-16; save it as UTF-8");
    }
    // 1a is DOS's end of file.
    const bool binary = extension == ".act" || std::ranges::any_of(bytes, [](std::uint8_t byte) {
                            return byte < '\t' || (byte > '\r' && byte < ' ' && byte != 0x1a);
                        });
    Palette palette;
    if (text.starts_with("RIFF")) {
        palette = parse_riff(bytes, text);
    } else if (text.starts_with("ASEF")) {
        palette = parse_swatch_exchange(bytes);
    } else if (extension == ".aco") {
        palette = parse_photoshop_swatches(bytes);
    } else if (extension == ".ase" || extension == ".aseprite") {
        refuse<Error>("it is not Adobe's kind of .ase; from Aseprite, save the palette as .gpl");
    } else {
        palette = binary ? parse_raw(bytes, extension) : parse_text_palette(text, extension == ".txt");
    }
    if (palette.empty()) refuse<Error>("it holds no colours");
    if (palette.size() > max_colors) refuse<Error>("it is past the limit of ", max_colors, " colours");
    return palette;
}

}  // namespace gobo::halftone
