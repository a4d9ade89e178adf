#include "native_host.hpp"

#include <algorithm>

#include "chain_inputs.hpp"
#include "fail.hpp"
#include "headless_gl.hpp"
#include "installed_fonts.hpp"
#include "media.hpp"
#include "text.hpp"

namespace gobo {

NativeHost::NativeHost(Warn warn, ChainInputs* inputs) : warn_(std::move(warn)), inputs_(inputs) {}
NativeHost::~NativeHost() = default;

bool NativeHost::may_have_gpu() {
    return has_gpu_device();
}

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

std::vector<Frame> NativeHost::read_animation(const std::string& name) {
    const Bytes bytes = asset(name);
    // A video could be of any length, and a playlist could name anything.
    constexpr std::array may_move{".apng", ".avif", ".gif", ".png", ".webp"};
    if (std::ranges::count(may_move, lower_case(std::filesystem::path(name).extension().string())) == 0) {
        try {
            return {decode_picture(bytes, PictureUse::color)};
        } catch (const Error& error) {
            fail("'{}': {}. For a video, add --input b={} and write @b", name, error.what(), name);
        }
    }
    const StopFlag never = false;
    const std::unique_ptr<Source> source =
        open_media(std::filesystem::absolute(name).string(), {.mute = true}, never,
                   std::bind_front(&NativeHost::warn, this));
    std::vector<Frame> frames;
    while (const std::optional<Item> item = source->read()) {
        const Size size = frames.emplace_back(std::get<Frame>(*item)).format.size;
        if (frames.size() > 1 && std::ssize(frames) * size.width * size.height > max_pixels) {
            fail("'{}' is past the limit of {} megapixels in all its frames; give it with --input", name,
                 max_pixels / 1'000'000);
        }
    }
    if (!source->damage().empty()) fail("{}", source->damage());
    return frames;
}

std::optional<FontFile> NativeHost::find_font(char32_t glyph) {
    if (!fonts_) fonts_ = InstalledFonts::open();
    return fonts_->find(glyph);
}

Conversion NativeHost::conversion(const FrameFormat& from, const FrameFormat& to) {
    return make_conversion(from, to);
}

}  // namespace gobo
