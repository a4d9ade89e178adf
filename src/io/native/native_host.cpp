#include "native_host.hpp"

#include <fontconfig/fontconfig.h>

#include <span>

#include "headless_gl.hpp"
#include "media.hpp"

namespace gobo {

/// The installed fonts, those most like a bold monospaced one first: heavy strokes read best at 8 px.
class NativeHost::InstalledFonts {
public:
    InstalledFonts() {
        const std::unique_ptr<FcPattern, decltype(&FcPatternDestroy)> wanted(
            FcNameParse(reinterpret_cast<const FcChar8*>("monospace:bold")), FcPatternDestroy);
        FcConfigSubstitute(config_.get(), wanted.get(), FcMatchPattern);
        FcDefaultSubstitute(wanted.get());
        FcResult result{};
        fonts_.reset(FcFontSort(config_.get(), wanted.get(), FcFalse, nullptr, &result));
    }

    std::optional<FontFile> find(char32_t glyph) const {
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
    std::unique_ptr<FcConfig, decltype(&FcConfigDestroy)> config_{FcInitLoadConfigAndFonts(),
                                                                  FcConfigDestroy};
    std::unique_ptr<FcFontSet, decltype(&FcFontSetDestroy)> fonts_{nullptr, FcFontSetDestroy};
};

NativeHost::NativeHost(Warn warn) : warn_(std::move(warn)) {}
NativeHost::~NativeHost() = default;

gl::Context& NativeHost::gl() {
    if (!gl_) gl_ = std::make_unique<HeadlessGl>();
    has_gl_ = true;
    return gl_->context();
}

void NativeHost::in_shared_gl(const std::function<void(gl::Context&)>& work) {
    if (has_gl_) gl_->in_shared(work);
}

void NativeHost::warn(const std::string& message) {
    if (warn_) warn_(message);
}

Frame NativeHost::decode_picture(const Bytes& bytes) {
    return gobo::decode_picture(bytes);
}

std::optional<FontFile> NativeHost::find_font(char32_t glyph) {
    if (!fonts_) fonts_ = std::make_unique<InstalledFonts>();
    return fonts_->find(glyph);
}

Conversion NativeHost::conversion(const FrameFormat& from, const FrameFormat& to) {
    return make_conversion(from, to);
}

}  // namespace gobo
