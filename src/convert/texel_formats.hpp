#pragma once

#include <cstdint>

namespace gobo {

/// Turns a row of texels into R, G, B, A bytes.
using RowReader = void (*)(const std::uint8_t* texels, std::uint8_t* rgba, int count);

struct TexelFormat {
    /// A DXGI_FORMAT.
    std::uint32_t code;
    const char* name;
    bool alpha;
    RowReader read;
};

/// Null for one that Gobo does not read. Values past 0 and 1 are cut, and no transfer curve is applied.
const TexelFormat* find_texel_format(std::uint32_t code);

/// Between RGBA and BGRA bytes, either way.
void swap_red_and_blue(const std::uint8_t* from, std::uint8_t* to, int count);

}  // namespace gobo
