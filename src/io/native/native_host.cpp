#include "native_host.hpp"

#include "chain_inputs.hpp"
#include "installed_fonts.hpp"
#include "media.hpp"

namespace gobo {

NativeHost::NativeHost(Warn warn, ChainInputs* inputs) : warn_(std::move(warn)), inputs_(inputs) {}
NativeHost::~NativeHost() = default;

void NativeHost::warn(const std::string& message) {
    if (warn_) warn_(message);
}

Bytes NativeHost::asset(const std::string& name) {
    Bytes bytes = GlHost::asset(name);
    if (inputs_ != nullptr) inputs_->add(name, bytes);
    return bytes;
}

Frame NativeHost::decode_picture(const Bytes& bytes, PictureUse use) {
    return gobo::decode_picture(bytes, use);
}

std::optional<FontFile> NativeHost::find_font(char32_t glyph) {
    if (!fonts_) fonts_ = InstalledFonts::open();
    return fonts_->find(glyph);
}

Conversion NativeHost::conversion(const FrameFormat& from, const FrameFormat& to) {
    return make_conversion(from, to);
}

}  // namespace gobo
