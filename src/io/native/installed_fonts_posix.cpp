#include <fontconfig/fontconfig.h>

#include <span>

#include "fail.hpp"
#include "host_library.hpp"
#include "installed_fonts.hpp"
#include "owner.hpp"

namespace gobo {
namespace {

class FontconfigFonts final : public InstalledFonts {
public:
    FontconfigFonts() {
        const Owner<FcPattern, FcPatternDestroy> wanted(
            FcNameParse(reinterpret_cast<const FcChar8*>("monospace:bold")));
        FcConfigSubstitute(config_.get(), wanted.get(), FcMatchPattern);
        FcDefaultSubstitute(wanted.get());
        FcResult result{};
        fonts_.reset(FcFontSort(config_.get(), wanted.get(), FcFalse, nullptr, &result));
    }

    std::optional<FontFile> find(char32_t glyph) override {
        if (!fonts_) return std::nullopt;
        for (const FcPattern* font : std::span(fonts_->fonts, fonts_->nfont)) {
            FcCharSet* glyphs = nullptr;
            FcChar8* path = nullptr;
            FcBool in_color = FcFalse;
            int face = 0;
            FcPatternGetBool(font, FC_COLOR, 0, &in_color);
            FcPatternGetInteger(font, FC_INDEX, 0, &face);
            if (in_color == FcFalse && FcPatternGetCharSet(font, FC_CHARSET, 0, &glyphs) == FcResultMatch &&
                FcCharSetHasChar(glyphs, glyph) == FcTrue &&
                FcPatternGetString(font, FC_FILE, 0, &path) == FcResultMatch) {
                return FontFile{reinterpret_cast<const char*>(path), face};
            }
        }
        return std::nullopt;
    }

private:
    Owner<FcConfig, FcConfigDestroy> config_{FcInitLoadConfigAndFonts()};
    Owner<FcFontSet, FcFontSetDestroy> fonts_;
};

}  // namespace

std::unique_ptr<InstalledFonts> InstalledFonts::open() {
    if (!load_host_library("libfontconfig.so.1", "FcFontSort"))
        fail("finding an installed font needs fontconfig; install it");
    return std::make_unique<FontconfigFonts>();
}

}  // namespace gobo
