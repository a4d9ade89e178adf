#pragma once

#include <memory>
#include <optional>

#include "host.hpp"

namespace gobo {

/// The installed fonts, those most like a bold monospaced one first: heavy strokes read best at 8 px.
class InstalledFonts {
public:
    static std::unique_ptr<InstalledFonts> open();

    virtual ~InstalledFonts() = default;

    /// The first that has the glyph, and not in colour.
    virtual std::optional<FontFile> find(char32_t glyph) = 0;
};

}  // namespace gobo
