#include <vector>

#include "edges.hpp"
#include "kernel/row_writer.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "edges/edges_simd.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include "kernel/blur-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace gobo::HWY_NAMESPACE {

/// The one step that needs 32 bits.
HWY_INLINE V16 depth_of(const EdgesPlan& plan, V16 narrow, V16 difference) {
#if HWY_TARGET == HWY_SCALAR
    const int sum = plan.offset + plan.tone * hn::GetLane(narrow) + plan.edge * hn::GetLane(difference);
    return splat(std::clamp(sum >> plan.shift, 0, 32767));
#else
    // One instruction multiplies and adds a pair of lanes. Even pixels are paired up, and then odd ones.
    const hn::Repartition<std::int32_t, decltype(d16)> d32;
    const V16 factors = hn::OddEven(splat(plan.edge), splat(plan.tone));
    const auto depth = [&](V16 pairs) HWY_ATTR {
        auto rest = hn::Zero(d32);
        const auto first = hn::ReorderWidenMulAccumulate(d32, pairs, factors, hn::Zero(d32), rest);
        const auto sum = hn::RearrangeToOddPlusEven(first, rest) + hn::Set(d32, plan.offset);
        return hn::Clamp(hn::ShiftRightSame(sum, plan.shift), hn::Zero(d32), hn::Set(d32, 32767));
    };
    const auto even = depth(hn::OddEven(hn::ShiftLeftLanes<1>(d16, difference), narrow));
    const auto odd = depth(hn::OddEven(difference, hn::ShiftRightLanes<1>(d16, narrow)));
    return hn::BitCast(d16, hn::Or(even, hn::ShiftLeft<16>(odd)));
#endif
}

HWY_INLINE V16 square(V16 value) {
    return mul_q15(value + value, value + value);
}

template <int Narrow, int Wide, int Channels>
void edges_rows(const EdgesPlan plan, const Frame& input, const RowWriter& writer, int begin, int end,
                Rows<std::int16_t>& scratch) {
    BlurPair<Narrow, Wide> blurs(plan.blurs, input.format.size, scratch);
    const auto fetch = [&](int y, std::int16_t* row) HWY_ATTR { load_luma<blur_bits>(input, y, row); };
    for (int y = begin; y < end; ++y) {
        const int channels = Channels != 0 ? Channels : RowWriter::channels_of(plan.kind);
        std::array<std::uint8_t*, 4> rows{};
        for (int c = 0; c < channels; ++c) rows[c] = writer.row(y, c);
        blurs.blur_row(y, fetch, [plan, rows](int x, V16 narrow, V16 wide) HWY_ATTR {
            const V16 depth = depth_of(plan, narrow, wide - narrow);
            V16 root = splat(0);
            for (const int term : EdgesPlan::falloff) root = mul_q15(root + splat(term), depth);
            const V16 light = square(square(root + splat(8192)));
            for (int c = 0; c < (Channels != 0 ? Channels : RowWriter::channels_of(plan.kind)); ++c)
                store(splat(plan.ink[c]) + mul_q15(light, splat(4 * (plan.paper[c] - plan.ink[c]))),
                      rows[c] + x);
        });
        writer.finish(y);
    }
}

void edges_band(const EdgesPlan& plan, const Frame& input, const RowWriter& writer, int begin, int end,
                Rows<std::int16_t>& scratch) {
    const bool default_radii = plan.blurs.narrow.radius == 4 && plan.blurs.wide.radius == 6;
    const auto usual = plan.kind == RowWriter::grey ? edges_rows<4, 6, 1> : edges_rows<4, 6, 0>;
    (default_radii ? usual : edges_rows<0, 0, 0>)(plan, input, writer, begin, end, scratch);
}

}  // namespace gobo::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gobo {
namespace {

HWY_EXPORT(edges_band);

class EdgesCpu final : public Edges {
public:
    explicit EdgesCpu(ThreadPool& threads) : threads_(threads), scratch_(threads.size()) {}

    Frame render(const Frame& input, const FrameContext& /*context*/, Needs /*needs*/) override {
        const EdgesPlan plan(settings_, input.format);
        const Size size = input.format.size;
        Frame output = frames_.make(output_format(input.format));
        threads_.for_bands(size.height, least_band(size.width), [&](int begin, int end, int worker) {
            const RowWriter writer(input, output, plan.kind, scratch_[worker].bytes);
            HWY_DYNAMIC_DISPATCH(edges_band)(plan, input, writer, begin, end, scratch_[worker].words);
        });
        return output;
    }

private:
    ThreadPool& threads_;
    std::vector<BandScratch> scratch_;
    FramePool frames_;
};

}  // namespace

std::unique_ptr<Effect> make_edges_cpu(const Services& services) {
    return std::make_unique<EdgesCpu>(services.threads);
}

}  // namespace gobo
#endif
