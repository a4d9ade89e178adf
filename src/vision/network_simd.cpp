#include <algorithm>

#include "network.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "network_simd.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include "float_rows-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace gobo::HWY_NAMESPACE {

using Work = vision::Network::Work;
using Tensor = vision::Network::Tensor;
using Step = vision::Network::Step;
using InputRows = std::array<const float*, 5>;

/// Eight sums are kept in registers. A narrow vector is dear to fill with one value, so there each value
/// serves two.
constexpr int sum_vectors = float_lanes < 8 ? 2 : 1;
constexpr int sum_pixels = 8 / sum_vectors;

/// Activates a sum, adds to it, and stores it.
HWY_INLINE void finish_sum(Floats sum, Step::Activation activation, const float* added, float* output,
                           int at) {
    if (activation == Step::Activation::relu) sum = hn::Max(sum, hn::Zero(floats));
    if (activation == Step::Activation::hard_swish) {
        const Floats gate = hn::MulAdd(sum, hn::Set(floats, 1.0F / 6), hn::Set(floats, 0.5F));
        sum *= hn::Min(hn::Max(gate, hn::Zero(floats)), hn::Set(floats, 1));
    }
    hn::StoreU(added != nullptr ? sum + load_floats(added + at) : sum, floats, output + at);
}

/// `first` is the place of the row's first pixel in the output.
void convolve_row(const Work& work, const InputRows& rows, int first, int pixels) {
    const auto [step, input, added, gate, weights, output, scratch] = work;
    const int apart = step.stride * input.stride;
    // A wider kernel is only for the picture, whose pixels have no filling.
    const int run = step.kernel * input.channels;
    for (int x = 0; x < pixels; x += sum_pixels) {
        for (int c = 0; c < output.stride; c += sum_vectors * float_lanes) {
            const float* weight = weights + c;
            std::array<Floats, 8> sums;
            for (int i = 0; i < 8; ++i) sums[i] = load_floats(weight + i % sum_vectors * float_lanes);
            for (int row = 0; row < step.kernel; ++row) {
                const float* in = rows[row] + x * apart;
                for (const float* const end = in + run; in < end; ++in) {
                    weight += output.stride;
                    for (int i = 0; i < 8; ++i) {
                        sums[i] = hn::MulAdd(hn::Set(floats, in[i / sum_vectors * apart]),
                                             load_floats(weight + i % sum_vectors * float_lanes), sums[i]);
                    }
                }
            }
#pragma GCC unroll 8
            for (int i = 0; i < 8; ++i) {
                finish_sum(sums[i], step.activation, added, output.values,
                           (first + x + i / sum_vectors) * output.stride + c + i % sum_vectors * float_lanes);
            }
        }
    }
}

void depthwise_row(const Work& work, const InputRows& rows, int first, int pixels) {
    const auto [step, input, added, gate, weights, output, scratch] = work;
    const int apart = step.stride * input.stride;
    for (int x = 0; x < pixels; x += 8) {
        for (int c = 0; c < output.stride; c += float_lanes) {
            const float* weight = weights + c;
            std::array<Floats, 8> sums;
            for (Floats& sum : sums) sum = load_floats(weight);
            for (int row = 0; row < step.kernel; ++row) {
                const float* in = rows[row] + x * apart + c;
                for (int tap = 0; tap < step.kernel; ++tap, in += input.stride) {
                    const Floats factor = load_floats(weight += output.stride);
                    for (int i = 0; i < 8; ++i)
                        sums[i] = hn::MulAdd(load_floats(in + i * apart), factor, sums[i]);
                }
            }
#pragma GCC unroll 8
            for (int i = 0; i < 8; ++i)
                finish_sum(sums[i], step.activation, added, output.values,
                           (first + x + i) * output.stride + c);
        }
    }
}

/// Gives each output row its input rows, with zeros around the picture. At stride 2, the odd row and column
/// of zeros lie below and right.
void convolve_padded(const Work& work, decltype(convolve_row) convolve) {
    const Tensor& input = work.input;
    const int kernel = work.step.kernel;
    const int before = (kernel - work.step.stride) / 2;
    const int length = (input.size.width + 3 * Tensor::slack) * input.stride;
    std::fill_n(work.scratch, (kernel + 1) * length, 0.0F);
    const auto held = [&](int y) {
        return work.scratch + (y < 0 || y >= input.size.height ? kernel : y % kernel) * length;
    };
    int next = 0;
    for (int y = 0; y < work.output.size.height; ++y) {
        const int top = y * work.step.stride - before;
        for (; next < std::min(top + kernel, input.size.height); ++next)
            std::copy(input.row(next), input.row(next + 1), held(next) + before * input.stride);
        InputRows rows{};
        for (int row = 0; row < kernel; ++row) rows.at(row) = held(top + row);
        convolve(work, rows, y * work.output.size.width, work.output.size.width);
    }
}

void average(const Work& work) {
    const int stride = work.input.stride;
    const int count = work.input.pixels() * stride;
    for (int c = 0; c < stride; c += float_lanes) {
        Floats sum = hn::Zero(floats);
        for (int at = c; at < count; at += stride) {
            const Floats value = load_floats(work.input.values + at);
            sum += work.added != nullptr ? value + load_floats(work.added + at) : value;
        }
        hn::StoreU(sum / hn::Set(floats, static_cast<float>(work.input.pixels())), floats,
                   work.output.values + c);
    }
}

void apply_gate(const Work& work) {
    const auto [step, input, added, gate, weights, output, scratch] = work;
    for (int at = 0; at < input.pixels() * input.stride; at += input.stride) {
        for (int c = 0; c < input.stride; c += float_lanes) {
            finish_sum(load_floats(input.values + at + c) * load_floats(gate + c), Step::Activation::none,
                       added, output.values, at + c);
        }
    }
}

/// Bilinear, to twice the size: three quarters of the nearest pixel, and a quarter of the next.
void enlarge(const Work& work) {
    const auto [step, input, added, gate, weights, output, scratch] = work;
    const auto [width, height] = input.size;
    const int stride = input.stride;
    const Floats quarter = hn::Set(floats, 0.25F);
    for (int y = 0; y < 2 * height; ++y) {
        const float* nearest = input.row(y / 2);
        const float* beyond = input.row(std::clamp(y / 2 + 2 * (y % 2) - 1, 0, height - 1));
        float* out = output.row(y);
        for (int c = 0; c < stride; c += float_lanes) {
            Floats left = hn::Zero(floats);
            for (int x = 0; x < width; ++x) {
                const Floats own = load_floats(nearest + x * stride + c);
                const Floats here = hn::MulAdd(load_floats(beyond + x * stride + c) - own, quarter, own);
                const Floats rise = x > 0 ? (here - left) * quarter : hn::Zero(floats);
                if (x > 0) hn::StoreU(left + rise, floats, out + (2 * x - 1) * stride + c);
                hn::StoreU(here - rise, floats, out + 2 * x * stride + c);
                left = here;
            }
            hn::StoreU(left, floats, out + (2 * width - 1) * stride + c);
        }
    }
}

void run_one_step(const Work& work) {
    switch (work.step.kind) {
        case Step::Kind::convolution:
            if (work.step.kernel > 1) return convolve_padded(work, convolve_row);
            return convolve_row(work, {work.input.values}, 0, work.output.pixels());
        case Step::Kind::depthwise: return convolve_padded(work, depthwise_row);
        case Step::Kind::mean: return average(work);
        case Step::Kind::scale: return apply_gate(work);
        case Step::Kind::enlarge: return enlarge(work);
    }
}

int lanes_of_floats() {
    return float_lanes;
}

}  // namespace gobo::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gobo {

HWY_EXPORT(run_one_step);
HWY_EXPORT(lanes_of_floats);

int vision::network_lanes() {
    return HWY_DYNAMIC_DISPATCH(lanes_of_floats)();
}

void vision::run_step(const Network::Work& work) {
    HWY_DYNAMIC_DISPATCH(run_one_step)(work);
}

}  // namespace gobo
#endif
