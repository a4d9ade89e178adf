#include "kernel/kernel_gl.hpp"
#include "kernel_glsl.hpp"
#include "sobel.hpp"
#include "sobel_comp.hpp"

namespace gobo {
namespace {

class SobelGl final : public Sobel {
public:
    explicit SobelGl(gl::Context& context) : context_(context) {}

    Frame render(const Frame& input, const FrameContext& /*context*/, Needs /*needs*/) override {
        constexpr int tile = 32;
        const SobelPlan plan(settings_, input.format);
        Frame output = bind_images(context_, input, output_format(input.format));
        kernel_.use({{"RGB", input.format.is_rgb()}, {"TILE", tile}});
        kernel_.set("floor_length", plan.floor);
        kernel_.set("gain", plan.gain);
        kernel_.set("paper", plan.paper);
        kernel_.set("colors", plan.colors);
        kernel_.dispatch(input.format.size, {tile, tile});
        return output;
    }

private:
    gl::Context& context_;
    gl::Kernel kernel_{"sobel", {embedded::kernel_glsl, embedded::sobel_comp}};
};

}  // namespace

std::unique_ptr<Effect> make_sobel_gl(const Services& services) {
    return std::make_unique<SobelGl>(services.host.gl());
}

}  // namespace gobo
