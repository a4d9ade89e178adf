#include "network.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "fail.hpp"

namespace gobo::vision {
namespace {

[[noreturn]] void refuse_model() {
    fail("the model that finds people is damaged");
}

std::span<const std::uint8_t> take_bytes(std::span<const std::uint8_t>& model, std::size_t count) {
    if (count > model.size()) refuse_model();
    return std::exchange(model, model.subspan(count)).first(count);
}

float from_float16(int bits) {
    const int exponent = bits >> 10 & 31;
    const float magnitude =
        std::ldexp(static_cast<float>((bits & 1023) + (exponent > 0 ? 1024 : 0)), std::max(exponent, 1) - 25);
    return (bits & 0x8000) != 0 ? -magnitude : magnitude;
}

}  // namespace

Network::Network(std::span<const std::uint8_t> model)
    : tensors_{{size, 3, 3}}, result_(static_cast<std::size_t>(size.width) * size.height) {
    for (int left = take_bytes(model, 1)[0]; left > 0; --left) read_step(model, std::max(network_lanes(), 8));
    if (!model.empty() || tensors_.back().channels != 4 ||
        4 * tensors_.back().pixels() != std::ssize(result_))
        refuse_model();
    share_buffers();
}

void Network::read_step(std::span<const std::uint8_t>& model, int lanes) {
    using enum Step::Kind;
    Step step{};
    std::memcpy(&step, take_bytes(model, sizeof step).data(), sizeof step);
    if (std::max({step.input, step.added, step.gate}) >= tensors_.size() || step.kind > enlarge ||
        step.stride == 0)
        refuse_model();
    const Tensor input = tensors_[step.input];
    Size made{input.size.width / step.stride, input.size.height / step.stride};
    if (step.kind == mean) made = {1, 1};
    if (step.kind == enlarge) made = {2 * made.width, 2 * made.height};
    const Tensor output{made, step.channels, round_up(step.channels, lanes)};

    const int taps = step.kernel * step.kernel;
    const int rows = step.kind == convolution ? 1 + taps * input.channels
                     : step.kind == depthwise ? 1 + taps
                                              : 0;
    AlignedFloats& weights = weights_.emplace_back();
    weights.grow_to(static_cast<std::size_t>(rows) * output.stride);
    for (int row = 0; row < rows; ++row) {
        const auto halves = take_bytes(model, std::size_t{2} * step.channels);
        for (int c = 0; c < step.channels; ++c)
            weights.data()[row * output.stride + c] = from_float16(halves[2 * c] | halves[2 * c + 1] << 8);
    }
    scratch_.grow_to(static_cast<std::size_t>(step.kernel + 1) * (input.size.width + 3 * Tensor::slack) *
                     input.stride);
    steps_.push_back(step);
    tensors_.push_back(output);
}

/// A tensor takes the buffer of one that has been read for the last time, so that the work stays in the
/// cache.
void Network::share_buffers() {
    std::vector<std::size_t> last_read(tensors_.size());
    for (std::size_t i = 0; i < steps_.size(); ++i)
        last_read[steps_[i].input] = last_read[steps_[i].added] = last_read[steps_[i].gate] = i + 1;
    last_read[0] = 1;
    std::vector<std::size_t> busy_until;
    std::vector<std::size_t> buffer_of;
    for (std::size_t i = 0; i < tensors_.size(); ++i) {
        const auto idle = std::ranges::find_if(busy_until, [&](std::size_t step) { return step < i; });
        const std::size_t buffer = buffer_of.emplace_back(idle - busy_until.begin());
        busy_until.resize(std::max(busy_until.size(), buffer + 1));
        busy_until[buffer] = last_read[i];
        buffers_.resize(busy_until.size());
        buffers_[buffer].grow_to(static_cast<std::size_t>(tensors_[i].pixels() + Tensor::slack) *
                                 tensors_[i].stride);
    }
    for (std::size_t i = 0; i < tensors_.size(); ++i) tensors_[i].values = buffers_[buffer_of[i]].data();
}

std::span<const float> Network::run() {
    for (std::size_t i = 0; i < steps_.size(); ++i) {
        const Step& step = steps_[i];
        const Tensor& output = tensors_[i + 1];
        run_step({step, tensors_[step.input], step.added != 0 ? tensors_[step.added].values : nullptr,
                  tensors_[step.gate].values, weights_[i].data(), output, scratch_.data()});
        for (int c = 0; step.activation == Step::Activation::logistic && c < output.channels; ++c)
            output.values[c] = 1 / (1 + std::exp(-output.values[c]));
    }
    // The last tensor's four channels are squares of 2x2 pixels.
    const Tensor& squares = tensors_.back();
    float* out = result_.data();
    for (int y = 0; y < size.height; ++y) {
        const float* in = squares.row(y / 2) + 2 * (y % 2);
        for (int x = 0; x < squares.size.width; ++x, out += 2)
            std::memcpy(out, in + x * squares.stride, 2 * sizeof *out);
    }
    return result_;
}

}  // namespace gobo::vision
