#include "srgb_converter.hpp"

#include <lcms2.h>

#include <cstdlib>

namespace gobo {
namespace {

using Samples = SrgbConverter::Samples;

std::shared_ptr<void> owned_profile(cmsHPROFILE profile) {
    return profile != nullptr ? std::shared_ptr<void>(profile, cmsCloseProfile) : nullptr;
}

std::shared_ptr<void> video_profile(const SrgbConverter::Primaries& primaries, bool srgb_curve) {
    const auto point = [&](int index) { return cmsCIExyY{primaries[index][0], primaries[index][1], 1}; };
    const cmsCIExyYTRIPLE colorants{point(0), point(1), point(2)};
    const cmsCIExyY white = point(3);
    // IEC 61966-2-1, or the plain power of ITU-R BT.1886.
    constexpr std::array terms{2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045};
    const std::unique_ptr<cmsToneCurve, void (*)(cmsToneCurve*)> curve(
        cmsBuildParametricToneCurve(nullptr, srgb_curve ? 4 : 1, terms.data()), cmsFreeToneCurve);
    const std::array curves{curve.get(), curve.get(), curve.get()};
    return owned_profile(cmsCreateRGBProfile(&white, &colorants, curves.data()));
}

/// Little CMS's name for them.
cmsUInt32Number sample_format(Samples samples, bool grey) {
    if (samples == Samples::cmyk) return TYPE_CMYK_8;
    if (samples == Samples::inverted_cmyk) return TYPE_CMYK_8_REV;
    if (samples == Samples::lab8) return TYPE_Lab_8 | EXTRA_SH(1);
    const int bytes = samples == Samples::rgba16 ? 2 : 1;
    if (grey) return COLORSPACE_SH(PT_GRAY) | CHANNELS_SH(1) | EXTRA_SH(3) | BYTES_SH(bytes);
    return bytes == 2 ? TYPE_RGBA_16 : TYPE_RGBA_8;
}

}  // namespace

std::optional<SrgbConverter> SrgbConverter::of_profile(ByteView profile, Samples samples) {
    if (profile.empty()) return std::nullopt;
    return between(owned_profile(cmsOpenProfileFromMem(profile.data(), profile.size())),
                   owned_profile(cmsCreate_sRGBProfile()), samples);
}

std::optional<SrgbConverter> SrgbConverter::of_primaries(const Primaries& primaries, bool srgb_curve,
                                                         Samples samples) {
    constexpr Primaries bt709{{{0.64, 0.33}, {0.3, 0.6}, {0.15, 0.06}, {0.3127, 0.329}}};
    return between(video_profile(primaries, srgb_curve), video_profile(bt709, srgb_curve), samples);
}

SrgbConverter SrgbConverter::of_lab() {
    return between(owned_profile(cmsCreateLab4Profile(nullptr)), owned_profile(cmsCreate_sRGBProfile()),
                   Samples::lab8)
        .value();
}

std::optional<SrgbConverter> SrgbConverter::between(const Handle& from, const Handle& to, Samples samples) {
    if (!from || !to) return std::nullopt;
    const bool grey = cmsGetColorSpace(from.get()) == cmsSigGrayData;
    // For 16 bits, its quick way is a coarse table, which spoils the shadows of a linear profile.
    const cmsUInt32Number flags =
        cmsFLAGS_NOCACHE | (samples == Samples::rgba16 || samples == Samples::lab8 ? cmsFLAGS_NOOPTIMIZE : 0);
    cmsHTRANSFORM transform = cmsCreateTransform(from.get(), sample_format(samples, grey), to.get(),
                                                 TYPE_RGBA_8, INTENT_PERCEPTUAL, flags);
    if (transform == nullptr) return std::nullopt;
    SrgbConverter converter(Handle(transform, cmsDeleteTransform), samples);
    return converter.changes_colors(grey) ? std::optional(std::move(converter)) : std::nullopt;
}

bool SrgbConverter::changes_colors(bool grey) const {
    if (samples_ != Samples::rgba8 && samples_ != Samples::rgba16) return true;
    constexpr std::array<std::uint8_t, 7> levels{0, 8, 32, 80, 140, 200, 255};
    constexpr std::size_t count = levels.size();
    for (std::size_t i = 0; i < (grey ? count : count * count * count); ++i) {
        const Channels color{levels[i % count], levels[grey ? i : i / count % count],
                             levels[grey ? i : i / count / count]};
        std::array<std::uint16_t, 4> deep{};
        for (int c = 0; c < 3; ++c) deep[c] = color[c] * 257;
        Channels result{};
        convert_row(
            samples_ == Samples::rgba16 ? reinterpret_cast<const std::uint8_t*>(deep.data()) : color.data(),
            result.data(), 1);
        // The sRGB profiles in use differ by this much, beside a saturated channel.
        constexpr int tolerance = 2;
        for (int c = 0; c < 3; ++c) {
            if (std::abs(result[c] - color[c]) > tolerance) return true;
        }
    }
    return false;
}

// Little CMS leaves the fourth byte of its result as it finds it.
void SrgbConverter::convert_row(const std::uint8_t* from, std::uint8_t* to, int width) const {
    cmsDoTransform(transform_.get(), from, to, width);
    if (samples_ == Samples::rgba16) {
        const auto* deep = reinterpret_cast<const std::uint16_t*>(from);
        for (int x = 0; x < width; ++x) to[4 * x + 3] = (deep[4 * x + 3] + 128) / 257;
    } else if (samples_ == Samples::cmyk || samples_ == Samples::inverted_cmyk) {
        for (int x = 0; x < width; ++x) to[4 * x + 3] = 255;
    } else if (from != to) {
        for (int x = 0; x < width; ++x) to[4 * x + 3] = from[4 * x + 3];
    }
}

}  // namespace gobo
