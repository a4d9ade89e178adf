#pragma once

namespace gobo {

/// value × fraction / 32768, rounded: one instruction on every SIMD target, and so the multiplication
/// in which the kernel effects are specified.
constexpr int mul_q15(int value, int fraction) {
    return (value * fraction + 16384) >> 15;
}

/// The factor for which from + mul_q15(weight, factor) runs from `from` to `to` as weight runs from 0 to 255.
constexpr int blend_factor(int from, int to) {
    return ((to - from) * 257) >> 1;
}

constexpr int blend(int from, int to, int weight) {
    return from + mul_q15(weight, blend_factor(from, to));
}

}  // namespace gobo
