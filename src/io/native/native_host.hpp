#pragma once

#include <atomic>
#include <memory>

#include "basic_host.hpp"
#include "stream.hpp"

namespace gobo {

class HeadlessGl;
class InstalledFonts;

/// The host of the desktop programs: the system's OpenGL and fonts, and conversions through FFmpeg.
/// Nothing is loaded until it is asked for.
class NativeHost final : public BasicHost {
public:
    explicit NativeHost(Warn warn = {});
    ~NativeHost() override;

    gl::Context& gl() override;
    void in_shared_gl(const std::function<void(gl::Context&)>& work) override;
    void warn(const std::string& message) override;
    Frame decode_picture(const Bytes& bytes) override;
    std::optional<FontFile> find_font(char32_t glyph) override;
    Conversion conversion(const FrameFormat& from, const FrameFormat& to) override;

private:
    Warn warn_;
    std::unique_ptr<HeadlessGl> gl_;
    std::atomic<bool> has_gl_ = false;
    std::unique_ptr<InstalledFonts> fonts_;
};

}  // namespace gobo
