#pragma once

#include <memory>
#include <optional>
#include <string>

#include "host.hpp"
#include "mask.hpp"

struct FT_FaceRec_;
struct FT_LibraryRec_;

namespace gobo {

/// A font file, outline or bitmap, read by FreeType.
class FontFace {
public:
    FontFace(Host& host, const FontFile& file);

    /// The glyph, stretched so that the font's letters fill the cell; nothing if the font lacks it.
    std::optional<Mask> glyph(char32_t code, Size cell) const;

private:
    struct Closer {
        void operator()(FT_LibraryRec_* library) const;
        void operator()(FT_FaceRec_* face) const;
    };

    std::optional<Mask> outline_glyph(char32_t code, Size cell) const;
    std::optional<Mask> bitmap_glyph(char32_t code, Size cell) const;

    Bytes bytes_;
    std::unique_ptr<FT_LibraryRec_, Closer> library_;
    std::unique_ptr<FT_FaceRec_, Closer> face_;
};

}  // namespace gobo
