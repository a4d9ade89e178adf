#include <gtest/gtest.h>
#include <hwy/highway.h>

#include <algorithm>

#include "media.hpp"
#include "random_frames.hpp"

namespace gobo::test {
namespace {

using Triple = std::array<double, 3>;

/// The weights of red and blue in luma, from ITU-T H.273.
std::pair<double, double> weights_of(Matrix matrix) {
    if (matrix == Matrix::bt601) return {0.299, 0.114};
    return matrix == Matrix::bt709 ? std::pair(0.2126, 0.0722) : std::pair(0.2627, 0.0593);
}

Triple recoded(const Triple& samples, const ColorTags& from, const ColorTags& to) {
    const bool was_full = from.range == Range::full;
    const auto [kr, kb] = weights_of(from.matrix);
    const double y = was_full ? samples[0] / 255 : (samples[0] - 16) / 219;
    const double b = y + 2 * (1 - kb) * (samples[1] - 128) / (was_full ? 255 : 224);
    const double r = y + 2 * (1 - kr) * (samples[2] - 128) / (was_full ? 255 : 224);
    const double g = (y - kr * r - kb * b) / (1 - kr - kb);

    const bool full = to.range == Range::full;
    const auto [new_kr, new_kb] = weights_of(to.matrix);
    const double luma = new_kr * r + (1 - new_kr - new_kb) * g + new_kb * b;
    return {full ? 255 * luma : 16 + 219 * luma, 128 + (full ? 255 : 224) * (b - luma) / (2 * (1 - new_kb)),
            128 + (full ? 255 : 224) * (r - luma) / (2 * (1 - new_kr))};
}

Triple samples_at(const Frame& frame, int x, int y) {
    const Size step = frame.format.subsampling(1);
    const auto chroma = [&](int plane) { return frame.planes[plane].row(y / step.height)[x / step.width]; };
    return {1.0 * frame.planes[0].row(y)[x], 1.0 * chroma(1), 1.0 * chroma(2)};
}

TEST(Rematrix, AnySamplesAreRoundedFromTheStandardsFormulas) {
    Dice dice(1);
    const auto targets = hwy::SupportedAndGeneratedTargets();
    for (int round = 0; round < 400; ++round) {
        hwy::SetSupportedTargetsForTest(targets[round % targets.size()]);
        const FrameFormat from = random_format(dice, {dice.between(1, 70), dice.between(1, 5)});
        if (from.is_rgb()) continue;
        FrameFormat to = from;
        to.tags = {static_cast<Matrix>(dice.between(0, 2)), static_cast<Range>(dice.between(0, 1))};
        const Frame frame = FramePool().make(from);
        for (int plane = 0; plane < from.plane_count(); ++plane) {
            for (int y = 0; y < from.plane_size(plane).height; ++y) {
                std::generate_n(frame.planes[plane].row(y), from.plane_size(plane).width,
                                [&] { return dice.one_in(3) ? 255 * dice.between(0, 1) : dice.byte(); });
            }
        }
        const Frame result = make_conversion(from, to)(frame);
        for (int at = 0; at < from.size.width * from.size.height; ++at) {
            const int x = at % from.size.width;
            const int y = at / from.size.width;
            const Triple expected = recoded(samples_at(frame, x, y), from.tags, to.tags);
            for (int plane = 0; plane < 3; ++plane) {
                ASSERT_NEAR(samples_at(result, x, y)[plane], std::clamp(expected[plane], 0.0, 255.0), 0.57)
                    << describe(from) << " to " << describe(to);
            }
        }
    }
    hwy::SetSupportedTargetsForTest(0);
}

}  // namespace
}  // namespace gobo::test
