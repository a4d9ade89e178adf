#include "texel_formats.hpp"

#include <dxgiformat.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

namespace gobo {
namespace {

/// Each item of the row becomes one of the result: a whole texel, or one channel.
template <class From, auto convert>
void read_each(const std::uint8_t* from, std::uint8_t* to, int count) {
    using To = decltype(convert(From{}));
    const int items = count * 4 / static_cast<int>(sizeof(To));
    for (int i = 0; i < items; ++i) {
        From item;
        std::memcpy(&item, from + i * sizeof item, sizeof item);
        const To result = convert(item);
        std::memcpy(to + i * sizeof result, &result, sizeof result);
    }
}

constexpr std::uint32_t opaque = 0xff000000;

std::uint32_t from_rgba(std::uint32_t texel) {
    return texel;
}

std::uint32_t from_bgra(std::uint32_t texel) {
    return (texel & 0xff00ff00) | (texel >> 16 & 0xff) | (texel & 0xff) << 16;
}

std::uint32_t from_bgrx(std::uint32_t texel) {
    return from_bgra(texel) | opaque;
}

template <class Integer, int one>
std::uint8_t from_fraction(Integer value) {
    return static_cast<std::uint8_t>((std::max<int>(value, 0) * 255 + one / 2) / one);
}

std::uint32_t from_10_bits(std::uint32_t texel) {
    const auto channel = [&](int shift) -> std::uint32_t {
        return from_fraction<std::uint32_t, 1023>(texel >> shift & 1023);
    };
    return channel(0) | channel(10) << 8 | channel(20) << 16 | (texel >> 30) * 85 << 24;
}

/// NaN fails the first test.
std::uint8_t from_float(float value) {
    // NOLINTNEXTLINE(bugprone-incorrect-roundings): it is never negative.
    return static_cast<std::uint8_t>(std::min(value > 0 ? value : 0, 1.0F) * 255 + 0.5F);
}

/// With its exponent moved from a bias of 15 to one of 127. Subnormals come out wrong, and round to 0 either
/// way.
std::uint8_t from_half(std::uint16_t half) {
    constexpr std::uint16_t infinity = 0x7c00;
    return from_float(half > infinity ? 0 : std::bit_cast<float>((std::uint32_t{half} << 13) + (112U << 23)));
}

/// Halves without their sign and their last bits.
std::uint32_t from_small_floats(std::uint32_t texel) {
    return from_half((texel & 0x7ff) << 4) | from_half((texel >> 11 & 0x7ff) << 4) << 8 |
           from_half(texel >> 22 << 5) << 16 | opaque;
}

constexpr RowReader rgba8 = read_each<std::uint32_t, from_rgba>;
constexpr RowReader bgra8 = read_each<std::uint32_t, from_bgra>;
constexpr RowReader bgrx8 = read_each<std::uint32_t, from_bgrx>;

constexpr std::array<TexelFormat, 15> formats{{
    {DXGI_FORMAT_B8G8R8A8_UNORM, "bgra8", true, bgra8},
    {DXGI_FORMAT_B8G8R8A8_UNORM_SRGB, "bgra8", true, bgra8},
    {DXGI_FORMAT_B8G8R8A8_TYPELESS, "bgra8", true, bgra8},
    {DXGI_FORMAT_B8G8R8X8_UNORM, "bgrx8", false, bgrx8},
    {DXGI_FORMAT_B8G8R8X8_UNORM_SRGB, "bgrx8", false, bgrx8},
    {DXGI_FORMAT_R8G8B8A8_UNORM, "rgba8", true, rgba8},
    {DXGI_FORMAT_R8G8B8A8_UNORM_SRGB, "rgba8", true, rgba8},
    {DXGI_FORMAT_R8G8B8A8_TYPELESS, "rgba8", true, rgba8},
    {DXGI_FORMAT_R8G8B8A8_SNORM, "rgba8 signed", true,
     read_each<std::int8_t, from_fraction<std::int8_t, 127>>},
    {DXGI_FORMAT_R10G10B10A2_UNORM, "rgb10 a2", true, read_each<std::uint32_t, from_10_bits>},
    {DXGI_FORMAT_R11G11B10_FLOAT, "rg11 b10 float", false, read_each<std::uint32_t, from_small_floats>},
    {DXGI_FORMAT_R16G16B16A16_UNORM, "rgba16", true,
     read_each<std::uint16_t, from_fraction<std::uint16_t, 65535>>},
    {DXGI_FORMAT_R16G16B16A16_SNORM, "rgba16 signed", true,
     read_each<std::int16_t, from_fraction<std::int16_t, 32767>>},
    {DXGI_FORMAT_R16G16B16A16_FLOAT, "rgba16 float", true, read_each<std::uint16_t, from_half>},
    {DXGI_FORMAT_R32G32B32A32_FLOAT, "rgba32 float", true, read_each<float, from_float>},
}};

}  // namespace

const TexelFormat* find_texel_format(std::uint32_t code) {
    const auto* found = std::ranges::find(formats, code, &TexelFormat::code);
    return found != formats.end() ? found : nullptr;
}

void swap_red_and_blue(const std::uint8_t* from, std::uint8_t* to, int count) {
    bgra8(from, to, count);
}

}  // namespace gobo
