#include "edges.hpp"
#include "edges_comp.hpp"
#include "gaussian_glsl.hpp"
#include "kernel/kernel_gl.hpp"
#include "kernel_glsl.hpp"

namespace gobo {
namespace {

class EdgesGl final : public Edges {
public:
    explicit EdgesGl(gl::Context& context) : context_(context) {}

    Frame render(const Frame& input, const FrameContext& /*context*/, Needs /*needs*/) override {
        // With the widest blur, this is as much as fits the 32 KiB of shared memory that GL promises.
        constexpr int tile = 32;
        const EdgesPlan plan(settings_, input.format);
        Frame output = bind_images(context_, input, output_format(input.format));
        use_with_blurs(kernel_, plan.blurs, tile, {{"RGB", input.format.is_rgb()}});
        kernel_.set("offset", plan.offset);
        kernel_.set("tone", plan.tone);
        kernel_.set("edge", plan.edge);
        kernel_.set("shift", plan.shift);
        kernel_.set("ink", plan.ink);
        kernel_.set("paper", plan.paper);
        kernel_.set("falloff", EdgesPlan::falloff);
        kernel_.dispatch(input.format.size, {tile, tile});
        return output;
    }

private:
    gl::Context& context_;
    gl::Kernel kernel_{"edges", {embedded::kernel_glsl, embedded::gaussian_glsl, embedded::edges_comp}};
};

}  // namespace

std::unique_ptr<Effect> make_edges_gl(const Services& services) {
    return std::make_unique<EdgesGl>(services.host.gl());
}

}  // namespace gobo
