#pragma once

#include <span>

#include "frame.hpp"

namespace gobo::vision {

/// Throws if this build has none.
std::span<const std::uint8_t> builtin_model();

/// Runs the segmentation model, as convert_model.py has written it: a byte that counts the steps, and for
/// each the eight bytes of a Step, and then its biases and weights as float16, with the output channel
/// changing fastest.
class Network {
public:
    /// What it was trained on. A picture of any other shape is stretched to this, which does as well as
    /// running it in that shape.
    static constexpr Size size{256, 144};

    explicit Network(std::span<const std::uint8_t> model);
    Network(const Network&) = delete;
    Network& operator=(const Network&) = delete;

    /// To be filled before each run: rows of R, G and B, from 0 to 1.
    float* input() const { return tensors_[0].values; }

    /// Rows of the log odds that a pixel is of a person.
    std::span<const float> run();

    /// Pixels in rows, each `stride` floats: its channels, filled up to whole vectors. The kernels work on
    /// several pixels at once, so `slack` more follow.
    struct Tensor {
        static constexpr int slack = 8;

        Size size;
        int channels = 0;
        int stride = 0;
        float* values = nullptr;

        int pixels() const { return size.width * size.height; }
        float* row(int y) const { return values + y * size.width * stride; }
    };

    struct Step {
        enum class Kind : std::uint8_t { convolution, depthwise, mean, scale, enlarge };
        enum class Activation : std::uint8_t { none, relu, hard_swish, logistic };

        Kind kind;
        /// Tensor 0 is the picture, and tensor n is what step n gives. `added` is 0 for none. It is added
        /// after the activation, and before a mean.
        std::uint8_t input;
        std::uint8_t added;
        /// The one pixel that `scale` multiplies by.
        std::uint8_t gate;
        std::uint8_t channels;
        std::uint8_t kernel;
        std::uint8_t stride;
        Activation activation;
    };

    /// One step with all that it works on.
    struct Work {
        Step step;
        Tensor input;
        const float* added;
        const float* gate;
        /// Rows of the output's stride: the biases, and then the weights.
        const float* weights;
        Tensor output;
        /// Room for a few rows of the input.
        float* scratch;
    };

private:
    class AlignedFloats {
    public:
        void grow_to(std::size_t count) { blocks_.resize(std::max(blocks_.size(), (count + 15) / 16)); }
        float* data() { return reinterpret_cast<float*>(blocks_.data()); }

    private:
        struct alignas(64) Block {
            std::array<float, 16> values;
        };
        std::vector<Block> blocks_;
    };

    void read_step(std::span<const std::uint8_t>& model, int lanes);
    void share_buffers();

    std::vector<Step> steps_;
    std::vector<AlignedFloats> weights_;
    std::vector<Tensor> tensors_;
    std::vector<AlignedFloats> buffers_;
    AlignedFloats scratch_;
    std::vector<float> result_;
};

/// Of the floats in a vector, on this CPU.
int network_lanes();
void run_step(const Network::Work& work);

}  // namespace gobo::vision
