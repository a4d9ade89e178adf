#include "font_face.hpp"

#include <ft2build.h>
#include FT_FREETYPE_H
#include FT_OUTLINE_H

#include <algorithm>
#include <string_view>

#include "fail.hpp"

namespace gobo {

void FontFace::Closer::operator()(FT_Library library) const {
    FT_Done_FreeType(library);
}

void FontFace::Closer::operator()(FT_Face face) const {
    FT_Done_Face(face);
}

FontFace::FontFace(Host& host, const FontFile& file) : bytes_(host.asset(file.path)) {
    FT_Library library = nullptr;
    if (FT_Init_FreeType(&library) != 0) fail("cannot start FreeType");
    library_.reset(library);
    FT_Face face = nullptr;
    if (FT_New_Memory_Face(library, bytes_.data(), std::ssize(bytes_), file.face, &face) != 0) {
        fail("'{}' is not a font that Gobo can read; give a TrueType, OpenType, BDF or PCF file", file.path);
    }
    face_.reset(face);
    // FreeType picks a character map by itself only if there is a Unicode one.
    if (face->charmap == nullptr && face->num_charmaps > 0) FT_Set_Charmap(face, face->charmaps[0]);
}

std::optional<Mask> FontFace::glyph(char32_t code, Size cell) const {
    if (FT_Get_Char_Index(face_.get(), code) == 0) return std::nullopt;
    return FT_IS_SCALABLE(face_) ? outline_glyph(code, cell) : bitmap_glyph(code, cell);
}

std::optional<Mask> FontFace::outline_glyph(char32_t code, Size cell) const {
    // A font's stated line height has room for accents, which at 8 px would leave little for the letters.
    // The box is what a few of its largest glyphs really cover, and this one.
    FT_Pos top = 1;
    FT_Pos bottom = 0;
    FT_Pos width = 1;
    const FT_Glyph_Metrics& metrics = face_->glyph->metrics;
    for (const char32_t sample : {U'M', U'@', U'g', U'/', code}) {
        const FT_UInt index = FT_Get_Char_Index(face_.get(), sample);
        if (index == 0) continue;
        if (FT_Load_Glyph(face_.get(), index, FT_LOAD_NO_SCALE) != 0) return std::nullopt;
        top = std::max(top, metrics.horiBearingY);
        bottom = std::min(bottom, metrics.horiBearingY - metrics.height);
        width = std::max(width, metrics.horiAdvance);
    }
    if (face_->glyph->format != FT_GLYPH_FORMAT_OUTLINE) return std::nullopt;

    FT_Outline* outline = &face_->glyph->outline;
    FT_Outline_Translate(outline, (width - metrics.horiAdvance) / 2, -bottom);
    const FT_Matrix scale{.xx = FT_DivFix(cell.width * 64, width),
                          .xy = 0,
                          .yx = 0,
                          .yy = FT_DivFix(cell.height * 64, top - bottom)};
    FT_Outline_Transform(outline, &scale);
    Mask mask(cell);
    const FT_Bitmap bitmap{.rows = static_cast<unsigned>(cell.height),
                           .width = static_cast<unsigned>(cell.width),
                           .pitch = cell.width,
                           .buffer = mask.pixels.data(),
                           .num_grays = 256,
                           .pixel_mode = FT_PIXEL_MODE_GRAY};
    if (FT_Outline_Get_Bitmap(library_.get(), outline, &bitmap) != 0) return std::nullopt;
    return mask;
}

std::optional<Mask> FontFace::bitmap_glyph(char32_t code, Size cell) const {
    const auto misfit = [&](int strike) {
        return std::abs(face_->available_sizes[strike].height - cell.height);
    };
    int nearest = 0;
    for (int strike = 1; strike < face_->num_fixed_sizes; ++strike) {
        if (misfit(strike) < misfit(nearest)) nearest = strike;
    }
    if (FT_Select_Size(face_.get(), nearest) != 0 || FT_Load_Char(face_.get(), code, FT_LOAD_RENDER) != 0) {
        return std::nullopt;
    }
    const FT_GlyphSlotRec& slot = *face_->glyph;
    const FT_Bitmap& bitmap = slot.bitmap;
    const bool one_bit = bitmap.pixel_mode == FT_PIXEL_MODE_MONO;
    if ((!one_bit && bitmap.pixel_mode != FT_PIXEL_MODE_GRAY) || bitmap.pitch < 0) return std::nullopt;

    const FT_Size_Metrics& line = face_->size->metrics;
    const auto pixels = [](FT_Pos length) {
        return static_cast<int>(std::clamp<FT_Pos>(length / 64, 1, 512));
    };
    Mask mask({pixels(slot.advance.x), pixels(line.ascender - line.descender)});
    for (int y = 0; y < mask.size.height; ++y) {
        for (int x = 0; x < mask.size.width; ++x) {
            const auto column = static_cast<unsigned>(x - slot.bitmap_left);
            const auto row = static_cast<unsigned>(y - line.ascender / 64 + slot.bitmap_top);
            if (column >= bitmap.width || row >= bitmap.rows) continue;
            const unsigned char* bits = bitmap.buffer + static_cast<std::size_t>(row) * bitmap.pitch;
            mask.at(x, y) = one_bit ? 255 * (bits[column / 8] >> (7 - column % 8) & 1) : bits[column];
        }
    }
    return mask.resized(cell);
}

}  // namespace gobo
