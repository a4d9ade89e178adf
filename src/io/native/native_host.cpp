#include "native_host.hpp"

#include "headless_gl.hpp"
#include "installed_fonts.hpp"
#include "media.hpp"

namespace gobo {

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
    if (!fonts_) fonts_ = InstalledFonts::open();
    return fonts_->find(glyph);
}

Conversion NativeHost::conversion(const FrameFormat& from, const FrameFormat& to) {
    return make_conversion(from, to);
}

}  // namespace gobo
