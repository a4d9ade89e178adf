#pragma once

#include <memory>

#include "gl_host.hpp"
#include "stream.hpp"

namespace gobo {

class InstalledFonts;

/// The host of the desktop programs: the system's OpenGL and fonts, and conversions through FFmpeg.
/// Nothing is loaded until it is asked for.
class NativeHost final : public GlHost {
public:
    explicit NativeHost(Warn warn = {});
    ~NativeHost() override;

    void warn(const std::string& message) override;
    Frame decode_picture(const Bytes& bytes) override;
    std::optional<FontFile> find_font(char32_t glyph) override;
    Conversion conversion(const FrameFormat& from, const FrameFormat& to) override;

private:
    Warn warn_;
    std::unique_ptr<InstalledFonts> fonts_;
};

}  // namespace gobo
