#pragma once

#include "host.hpp"

namespace gobo {

/// The host that the standard library alone can supply: assets are files, and there is nothing else.
class BasicHost : public Host {
public:
    static constexpr std::uintmax_t max_asset_bytes = 256 << 20;

    gl::Context& gl() override;
    Bytes asset(const std::string& name) override;
    std::optional<FontFile> find_font(char32_t /*glyph*/) override { return std::nullopt; }
    Conversion conversion(const FrameFormat& from, const FrameFormat& to) override;
};

}  // namespace gobo
