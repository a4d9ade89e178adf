#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

namespace gobo::halftone {

/// A tone or an error. White is `full`, which leaves room for four times as much either way. Every sum
/// saturates, in an order that all forms of the diffusion share.
using Signal = std::int16_t;

/// One step of an 8-bit shade.
inline constexpr int unit = 32;
inline constexpr int full = 255 * unit;

constexpr int saturated(int value) {
    return std::clamp(value, -32768, 32767);
}

/// What x86 calls pmulhrsw: `fraction` has 15 fraction bits.
constexpr int mul_q15(int value, int fraction) {
    return (value * fraction + 0x4000) >> 15;
}

/// From the input's codes to signals.
struct Tone {
    /// Codes outside `black` to `white` are clipped.
    static Tone between(int black, int white, bool linear);

    /// mul_q15(clamp(code - black, 0, span) * 128, gain)
    static Tone ramp(int black, int span, int gain);

    std::array<Signal, 256> table{};
    /// The same as a ramp, which SIMD can work out faster than it can look it up. If it is none, `gain` is 0.
    int black = 0;
    int span = 0;
    int gain = 0;
};

/// sRGB's curve, from 0 to 1 on both sides.
double to_linear(double encoded);

/// A well-mixed function of a seed and a number (SplitMix64's).
constexpr std::uint64_t hashed(std::uint64_t seed, std::uint64_t number) {
    std::uint64_t bits = seed + (number + 1) * 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
}

}  // namespace gobo::halftone
