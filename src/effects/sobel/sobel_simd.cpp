#include <algorithm>
#include <vector>

#include "kernel/row_writer.hpp"
#include "sobel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sobel/sobel_simd.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include "kernel/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace gobo::HWY_NAMESPACE {

template <RowWriter::Kind Kind>
void sobel_row(const SobelPlan& plan, const std::int16_t* above, const std::int16_t* here,
               const std::int16_t* below, int width, const RowWriter& writer, int y) {
    constexpr int channels = RowWriter::channels_of(Kind);
    const V16 floor = splat(plan.floor);
    const V16 gain = splat(plan.gain);
    std::array<std::uint8_t*, channels> rows{};
    std::array<V16, channels> paper;
    std::array<std::array<V16, direction_count>, channels> factors;
    for (int c = 0; c < channels; ++c) {
        rows[c] = writer.row(y, c);
        paper[c] = splat(plan.paper[c]);
        for (int i = 0; i < direction_count; ++i)
            factors[c][i] = blend_factor(paper[c], splat(plan.colors[i][c]));
    }
    for (int x = 0; x < width; x += lanes) {
        V16 gx, gy;
        sobel(d16, above + x, here + x, below + x, gx, gy);
        const V16 high = hn::Max(hn::Abs(gx), hn::Abs(gy));
        const V16 low = hn::Min(hn::Abs(gx), hn::Abs(gy));
        const V16 length = hn::Max(high, high - hn::ShiftRight<3>(high) + hn::ShiftRight<1>(low));
        const V16 weight = hn::Clamp(mul_q15(hn::ShiftLeft<4>(length - floor), gain), splat(0), splat(255));
        for (int c = 0; c < channels; ++c) {
            V16 factor = factors[c][vertical];
            if constexpr (Kind != RowWriter::grey) {
                const V16 straight = hn::IfThenElse(hn::Abs(gx) == high, factor, factors[c][horizontal]);
                const V16 slanted =
                    hn::IfThenElse(hn::Xor(gx, gy) < splat(0), factors[c][falling], factors[c][rising]);
                factor = hn::IfThenElse(low * splat(29) < high * splat(12), straight, slanted);
            }
            store(paper[c] + mul_q15(weight, factor), rows[c] + x);
        }
    }
}

void sobel_band(const SobelPlan& plan, const Frame& input, const RowWriter& writer, int begin, int end,
                Rows<std::int16_t>& luma) {
    const auto [width, height] = input.format.size;
    luma.resize(width, 3);
    int next = std::max(begin - 1, 0);
    for (int y = begin; y < end; ++y) {
        const int below = std::min(y + 1, height - 1);
        for (; next <= below; ++next) {
            load_luma<0>(input, next, luma.ring(next));
            luma.extend(luma.ring(next), 1);
        }
        const auto row = plan.kind == RowWriter::grey    ? sobel_row<RowWriter::grey>
                         : plan.kind == RowWriter::color ? sobel_row<RowWriter::color>
                                                         : sobel_row<RowWriter::translucent>;
        row(plan, luma.ring(std::max(y - 1, 0)), luma.ring(y), luma.ring(below), width, writer, y);
        writer.finish(y);
    }
}

}  // namespace gobo::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gobo {
namespace {

HWY_EXPORT(sobel_band);

class SobelCpu final : public Sobel {
public:
    explicit SobelCpu(ThreadPool& threads) : threads_(threads), scratch_(threads.size()) {}

    Frame render(const Frame& input, const FrameContext& /*context*/, Needs /*needs*/) override {
        const SobelPlan plan(settings_, input.format);
        const Size size = input.format.size;
        Frame output = frames_.make(output_format(input.format));
        threads_.for_bands(size.height, least_band(size.width), [&](int begin, int end, int worker) {
            BandScratch& scratch = scratch_[worker];
            const RowWriter writer(input, output, plan.kind, scratch.bytes);
            HWY_DYNAMIC_DISPATCH(sobel_band)(plan, input, writer, begin, end, scratch.words);
        });
        return output;
    }

private:
    ThreadPool& threads_;
    std::vector<BandScratch> scratch_;
    FramePool frames_;
};

}  // namespace

std::unique_ptr<Effect> make_sobel_cpu(const Services& services) {
    return std::make_unique<SobelCpu>(services.threads);
}

}  // namespace gobo
#endif
