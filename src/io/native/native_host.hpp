#pragma once

#include <memory>

#include "basic_host.hpp"

namespace gobo {

class HeadlessGl;

/// The host of the desktop programs: OpenGL through EGL, fonts through Fontconfig, conversions through
/// FFmpeg. Nothing is loaded until it is asked for.
class NativeHost final : public BasicHost {
public:
    NativeHost();
    ~NativeHost() override;

    gl::Context& gl() override;
    std::optional<FontFile> find_font(char32_t glyph) override;
    Conversion conversion(const FrameFormat& from, const FrameFormat& to) override;

private:
    class InstalledFonts;

    std::unique_ptr<HeadlessGl> gl_;
    std::unique_ptr<InstalledFonts> fonts_;
};

}  // namespace gobo
