#include "person_finder.hpp"

#include <algorithm>
#include <cmath>

namespace gobo::vision {
namespace {

constexpr Size small_size = Network::size;

/// Brings the brightest twentieth of the picture up to three quarters of white.
float exposure_gain(PlaneView luma, LumaLevels levels) {
    constexpr int apart = 3;
    std::array<int, 256> counts{};
    for (int y = 0; y < luma.size.height; y += apart) {
        for (int x = 0; x < luma.size.width; x += apart) ++counts.at(luma.row(y)[x]);
    }
    int level = 255;
    for (int left = luma.size.width * luma.size.height / (20 * apart * apart); level > 0; --level) {
        left -= counts.at(level);
        if (left < 0) break;
    }
    return static_cast<float>(std::clamp(0.75 * levels.span() / std::max(level - levels.black, 1), 1.0, 8.0));
}

/// Where the model cannot tell, its log odds lie flat between 0 and 1, and whole areas cross one half
/// together. So this much is taken off.
constexpr double doubt = 1.75;

/// The logistic function, as bytes, of sixteenths from -8 to 8, less the doubt.
const std::array<std::uint8_t, 256>& probabilities() {
    static const std::array<std::uint8_t, 256> table = [] {
        std::array<std::uint8_t, 256> made{};
        for (int i = 0; i < 256; ++i)
            made.at(i) =
                static_cast<std::uint8_t>(std::lround(255 / (1 + std::exp((127.5 - i) / 16 + doubt))));
        return made;
    }();
    return table;
}

int area_of_both(PlaneView first, PlaneView second) {
    int area = 0;
    for (int y = 0; y < small_size.height; ++y) {
        for (int x = 0; x < small_size.width; ++x) area += (first.row(y)[x] & second.row(y)[x]) >> 7;
    }
    return area;
}

}  // namespace

void PersonFinder::shrink(const Frame& frame) {
    constexpr Size size = small_size;
    if (frame.format.is_rgb()) shrinkers_[0](plane_view(frame, 0), {}, rgba_.resize(size, 4), Filter::linear);
    for (int plane = 0; plane < 3; ++plane) {
        const PlaneView small = picture_.planes.at(plane).resize(size);
        if (!frame.format.is_rgb()) {
            shrinkers_.at(std::min(plane, 1))(plane_view(frame, plane), {}, small, Filter::linear);
            continue;
        }
        for (int y = 0; y < size.height; ++y) {
            const std::uint8_t* in = rgba_.view().row(y) + plane;
            std::uint8_t* __restrict out = small.row(y);
            for (int x = 0; x < size.width; ++x) out[x] = in[4 * x];
        }
    }
    picture_.gain =
        exposure_gain(picture_.planes.at(frame.format.is_rgb() ? 1 : 0).view(), frame.format.levels());
}

void PersonFinder::fill_input(const FrameFormat& format, bool mirrored) {
    const ColorTransform exact =
        format.is_rgb() ? ColorTransform{{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}} : decoding(format.tags);
    std::array<std::array<float, 4>, 3> rows{};
    for (int i = 0; i < 12; ++i)
        rows.at(i / 4).at(i % 4) = static_cast<float>(exact.at(i / 4).at(i % 4) * picture_.gain / 255);
    constexpr int width = small_size.width;
    std::array<std::array<float, width>, 3> colors{};
    for (int y = 0; y < small_size.height; ++y) {
        const std::array in{picture_.row(0, y), picture_.row(1, y), picture_.row(2, y)};
        for (int c = 0; c < 3; ++c) {
            const auto [first, second, third, offset] = rows[c];
            for (int x = 0; x < width; ++x) {
                const float value = first * static_cast<float>(in[0][x]) +
                                    second * static_cast<float>(in[1][x]) +
                                    third * static_cast<float>(in[2][x]) + offset;
                // A clamp from 0 to 1, in a form that the compiler vectorises.
                colors[c][x] = 0.5F * (std::abs(value) - std::abs(value - 1) + 1);
            }
        }
        for (auto& row : colors) {
            if (mirrored) std::ranges::reverse(row);
        }
        float* out = network_.input() + 3 * y * width;
        for (int x = 0; x < width; ++x) {
            for (int c = 0; c < 3; ++c) out[3 * x + c] = colors[c][x];
        }
    }
}

/// A mirrored run only lowers what is there.
void PersonFinder::infer(const FrameFormat& format, bool mirrored) {
    fill_input(format, mirrored);
    const float* odds = network_.run().data();
    const std::array<std::uint8_t, 256>& table = probabilities();
    const PlaneView raw = raw_.resize(small_size);
    std::array<std::uint8_t, small_size.width> row{};
    for (int y = 0; y < small_size.height; ++y, odds += small_size.width) {
        for (int x = 0; x < small_size.width; ++x)
            row[x] = static_cast<std::uint8_t>(std::clamp(static_cast<int>(16 * odds[x] + 128), 0, 255));
        std::uint8_t* __restrict out = raw.row(y);
        for (int x = 0; x < small_size.width; ++x)
            out[x] = mirrored ? std::min(out[x], table[row[small_size.width - 1 - x]]) : table[row[x]];
    }
}

/// In an empty room the model may be sure of a patch, and the stabiliser would then hold that. It is seldom
/// sure of the same patch in a mirror. That is tried twice a second, and whenever the mask's area has changed
/// by a quarter.
bool PersonFinder::confirm(const FrameFormat& format) {
    const int area = area_of_both(kept_.view(), kept_.view());
    if (++unchecked_frames_ < (is_confirmed_ ? 15 : 4) && 4 * std::abs(area - checked_area_) < checked_area_)
        return is_confirmed_;
    unchecked_frames_ = 0;
    checked_area_ = area;
    infer(format, true);
    const int agreed = area_of_both(kept_.view(), raw_.view());
    return is_confirmed_ = 3 * agreed > area && 100 * agreed >= small_size.width * small_size.height;
}

bool PersonFinder::find(const Frame& frame) {
    shrink(frame);
    infer(frame.format, false);
    // What the first frame gets wrong would be held, so that is looked at twice.
    const bool is_first = std::exchange(is_first_, false);
    if (is_first) infer(frame.format, true);
    const PlaneView kept = kept_.resize(small_size);
    stabilizer_(picture_, raw_.view(), kept);
    if (!islands_(kept)) return is_confirmed_ = false;
    if (!is_first) return confirm(frame.format);
    checked_area_ = area_of_both(kept, kept);
    return is_confirmed_ = true;
}

}  // namespace gobo::vision
