#include <algorithm>
#include <cmath>
#include <cstring>

#include "resampler.hpp"

#ifndef GOBO_PLANE_RESAMPLER_ONCE
#define GOBO_PLANE_RESAMPLER_ONCE
namespace gobo {
namespace {

bool shrinks(const PlaneResampler::Taps& taps) {
    return taps.key->length > taps.key->to;
}

/// When shrinking, each sample's weights lie together, filled up to fours. When enlarging, each tap's do,
/// with one for every byte.
std::size_t weight_index(const PlaneResampler::Taps& taps, int sample, int channel, int tap) {
    if (shrinks(taps)) return static_cast<std::size_t>(sample) * round_up(taps.count, 4) + tap;
    return tap * taps.first.size() + static_cast<std::size_t>(sample) * taps.key->channels + channel;
}

}  // namespace
}  // namespace gobo
#endif

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "plane_resampler.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include "float_rows-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace gobo::HWY_NAMESPACE {

using Taps = PlaneResampler::Taps;

/// An enlargement's inputs for one vector lie within one vector, so a shuffle takes the place of a gather.
void enlarge_across(const Taps& taps, const float* in, float* HWY_RESTRICT out) {
    const hn::RebindToSigned<decltype(floats)> words;
    const auto outputs = std::ssize(taps.first);
    const int channels = taps.key->channels;
    for (int x = 0; x < outputs; x += float_lanes) {
        const int base = taps.first[x];
        const auto picks =
            hn::IndicesFromVec(floats, hn::LoadU(words, &taps.first[x]) - hn::Set(words, base));
        Floats sum = hn::Zero(floats);
        for (int t = 0; t < taps.count; ++t) {
            sum += hn::TableLookupLanes(load_floats(in + base + t * channels), picks) *
                   load_floats(&taps.weights[t * outputs + x]);
        }
        hn::StoreU(sum, floats, out + x);
    }
}

/// Four floats at a time on every target, so that all add in one order: a pixel's channels, or four taps.
void shrink_across(const Taps& taps, const float* in, float* HWY_RESTRICT out) {
    using Four = float __attribute__((vector_size(16)));
    const auto load = [](const float* from) {
        Four four;
        std::memcpy(&four, from, sizeof four);
        return four;
    };
    const int count = round_up(taps.count, 4);
    const float* weights = taps.weights.data();
    for (int x = 0; x < taps.key->to; ++x, weights += count) {
        Four sum{};
        if (taps.key->channels == 4) {
            for (int t = 0; t < taps.count; ++t) sum += load(in + taps.first[4 * x] + 4 * t) * weights[t];
            std::memcpy(out + 4 * x, &sum, sizeof sum);
        } else {
            for (int t = 0; t < count; t += 4) sum += load(in + taps.first[x] + t) * load(weights + t);
            out[x] = (sum[0] + sum[2]) + (sum[1] + sum[3]);
        }
    }
}

/// The pass across is the slow one, so it runs on whichever picture has fewer rows.
void resample_plane(PlaneView from, PlaneView to, const Taps& across, const Taps& down,
                    std::vector<float>& rows) {
    const int outputs = static_cast<int>(across.first.size());
    const int left = across.first.front();
    const int used = across.first[to.row_bytes() - 1] + (across.count - 1) * from.channels + 1 - left;
    const bool enlarges = !shrinks(down);
    rows.resize(std::max<std::size_t>(rows.size(), from.row_bytes() + outputs * (enlarges ? 5 : 1)));
    float* const input = rows.data();
    float* const output = input + from.row_bytes();
    const auto weight = [&](int y, int t) { return down.weights[weight_index(down, y, 0, t)]; };
    const auto ring = [&](int y) { return output + (1 + y % 4) * outputs; };
    const auto resample_across = shrinks(across) ? shrink_across : enlarge_across;
    int next = 0;
    for (int y = 0; y < to.size.height; ++y) {
        const int first = down.first[y];
        if (enlarges) {
            for (next = std::max(next, first); next < first + down.count; ++next) {
                scale_row<false>(from.row(next) + left, 1, used, input + left);
                resample_across(across, input, ring(next));
            }
            scale_row<false>(ring(first), weight(y, 0), outputs, output);
            for (int t = 1; t < down.count; ++t)
                scale_row<true>(ring(first + t), weight(y, t), outputs, output);
        } else {
            scale_row<false>(from.row(first) + left, weight(y, 0), used, input + left);
            for (int t = 1; t < down.count; ++t)
                scale_row<true>(from.row(first + t) + left, weight(y, t), used, input + left);
            resample_across(across, input, output);
        }
        round_row(output, to.row_bytes(), to.row(y));
    }
}

}  // namespace gobo::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gobo {
namespace {

HWY_EXPORT(resample_plane);

double filter_weight(Filter filter, double x) {
    if (filter != Filter::cubic) return filter == Filter::nearest ? 1 : std::max(1 - x, 0.0);
    return x < 1 ? (1.5 * x - 2.5) * x * x + 1 : x < 2 ? ((2.5 - 0.5 * x) * x - 4) * x + 2 : 0;
}

}  // namespace

void PlaneResampler::Taps::update(const Key& wanted) {
    if (std::exchange(key, wanted) == wanted) return;
    const auto [from, start, length, to, channels, filter] = wanted;
    const double step = length / to;
    const double widening = std::max(step, 1.0);
    const double reach = filter == Filter::nearest ? 0.5 : widening * (filter == Filter::cubic ? 2 : 1);
    const int span = static_cast<int>(std::ceil(2 * reach));
    count = std::min(span, from);
    first.assign(round_up(to * channels, 16), 0);
    weights.assign(first.size() * round_up(count, 4), 0);
    for (int i = 0; i < to; ++i) {
        const double center = start + (i + 0.5) * step - 0.5;
        // Rounding must not make it leap, which enlarge_across() could not follow.
        const int lowest = static_cast<int>(std::floor(center - reach + 1e-7)) + 1;
        const int held = std::clamp(lowest, 0, from - count);
        double total = 0;
        for (int at = lowest; at < lowest + span; ++at)
            total += filter_weight(filter, std::abs(at - center) / widening);
        for (int c = 0; c < channels; ++c) first[i * channels + c] = held * channels + c;
        for (int at = lowest; at < lowest + span; ++at) {
            const auto weight =
                static_cast<float>(filter_weight(filter, std::abs(at - center) / widening) / total);
            const int tap = std::clamp(at - held, 0, count - 1);
            for (int c = 0; c < (shrinks(*this) ? 1 : channels); ++c)
                weights[weight_index(*this, i, c, tap)] += weight;
        }
    }
    for (std::size_t i = static_cast<std::size_t>(to) * channels; i < first.size(); ++i)
        first[i] = first[i - channels];
}

void PlaneResampler::operator()(PlaneView from, const Region& region, PlaneView to, Filter filter) {
    const auto [width, height] = from.size;
    if (from.size == to.size && region == Region{}) return copy(from, to);
    across_.update({width, region.x * width, region.width * width, to.size.width, from.channels, filter});
    down_.update({height, region.y * height, region.height * height, to.size.height, 1, filter});
    HWY_DYNAMIC_DISPATCH(resample_plane)(from, to, across_, down_, rows_);
}

}  // namespace gobo
#endif
