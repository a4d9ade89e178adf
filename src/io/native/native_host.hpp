#pragma once

#include <memory>

#include "gl_host.hpp"
#include "stream.hpp"

namespace gobo {

class ChainInputs;
class InstalledFonts;

/// The host of the desktop programs: the system's OpenGL and fonts, and conversions through FFmpeg.
/// Nothing is loaded until it is asked for.
class NativeHost final : public GlHost {
public:
    /// `inputs` is told of each file that is read, and must outlive it.
    explicit NativeHost(Warn warn = {}, ChainInputs* inputs = nullptr);
    ~NativeHost() override;

    bool may_have_gpu() override;
    void warn(const std::string& message) override;
    Bytes asset(const std::string& name) override;
    Frame decode_picture(const Bytes& bytes, PictureUse use) override;
    std::vector<Frame> read_animation(const std::string& name) override;
    std::optional<FontFile> find_font(char32_t glyph) override;
    Conversion conversion(const FrameFormat& from, const FrameFormat& to) override;

private:
    Warn warn_;
    ChainInputs* inputs_;
    std::unique_ptr<InstalledFonts> fonts_;
};

}  // namespace gobo
