#include "tone.hpp"

#include <cmath>

namespace gobo::halftone {

Tone Tone::between(int black, int white, bool linear) {
    const int span = white - black;
    const auto gain = static_cast<int>(std::lround(256.0 * full / span));
    if (!linear && gain <= 32767) return ramp(black, span, gain);
    Tone tone;
    for (int code = 0; code < 256; ++code) {
        const double share = std::clamp(code - black, 0, span) / static_cast<double>(span);
        tone.table[code] = static_cast<Signal>(std::lround(full * (linear ? to_linear(share) : share)));
    }
    return tone;
}

Tone Tone::ramp(int black, int span, int gain) {
    Tone tone{.black = black, .span = span, .gain = gain};
    for (int code = 0; code < 256; ++code)
        tone.table[code] = static_cast<Signal>(mul_q15(std::clamp(code - black, 0, span) * 128, gain));
    return tone;
}

double to_linear(double encoded) {
    return encoded <= 0.04045 ? encoded / 12.92 : std::pow((encoded + 0.055) / 1.055, 2.4);
}

}  // namespace gobo::halftone
