#pragma once

#include "picture_metadata.hpp"

namespace gobo {

/// Brings colours into sRGB with Little CMS, clipping those that it cannot hold. Threads may share one.
class SrgbConverter {
public:
    /// Four samples a pixel. JPEG stores CMYK inverted. Lab has 128 for neutral, and then alpha.
    enum class Samples { rgba8, rgba16, cmyk, inverted_cmyk, lab8 };

    /// CIE x and y of red, green, blue and white.
    using Primaries = std::array<std::array<double, 2>, 4>;

    /// Nothing if the profile is sRGB in all but name or, as in browsers, if it is broken or is for other
    /// samples. One for grey reads the red channel.
    static std::optional<SrgbConverter> of_profile(ByteView profile, Samples samples);

    /// The transfer curve stays as it is: that of sRGB, or else of SDR video.
    static std::optional<SrgbConverter> of_primaries(const Primaries& primaries, bool srgb_curve,
                                                     Samples samples);

    /// For CIELAB under D50.
    static SrgbConverter of_lab();

    /// Writes 8-bit RGBA. With 8 bits a sample, the two may be one.
    void convert_row(const std::uint8_t* from, std::uint8_t* to, int width) const;

private:
    using Handle = std::shared_ptr<void>;

    SrgbConverter(Handle transform, Samples samples) : transform_(std::move(transform)), samples_(samples) {}

    static std::optional<SrgbConverter> between(const Handle& from, const Handle& to, Samples samples);
    bool changes_colors(bool grey) const;

    Handle transform_;
    Samples samples_;
};

}  // namespace gobo
