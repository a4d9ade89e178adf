#pragma once

#include "host.hpp"

namespace gobo {

/// Throws for anything but a regular file within the limit. `kind` is for that message: "a preset".
Bytes read_regular_file(const std::string& name, unsigned most_mebibytes, std::string_view kind);

/// What every host shares: assets are files. Its conversions are Gobo's own, and need no library.
class BasicHost : public Host {
public:
    static constexpr unsigned max_asset_mebibytes = 256;

    gl::Context& gl() override;
    Bytes asset(const std::string& name) override;
    Frame decode_picture(const Bytes& bytes, PictureUse use) override;
    std::vector<Frame> read_animation(const std::string& name) override;
    std::span<const std::uint8_t> person_model() override;
    std::optional<FontFile> find_font(char32_t /*glyph*/) override { return std::nullopt; }
    Conversion conversion(const FrameFormat& from, const FrameFormat& to) override;
};

}  // namespace gobo
