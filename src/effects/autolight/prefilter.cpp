#include "prefilter.hpp"

#include "prefilter_shaders.hpp"

namespace gobo {

Prefilter::Prefilter(const Services& services) : services_(services), scratch_(services.threads.size()) {}

Prefilter::~Prefilter() = default;

Frame Prefilter::operator()(const Frame& input, Device device, const Settings& settings, Ticks dt) {
    const bool lights = settings.light.amount > 0;
    if (!lights && !settings.holds) return input;
    const bool on_gl = device == Device::gl;
    if (on_gl && !shaders_) shaders_ = std::make_unique<PrefilterShaders>(services_.host.gl());
    on_gl ? shaders_->take_samples(input, samples_) : samples_.take(input);

    Frame frame = input;
    if (settings.holds) {
        const StillLimits limits = noise_meter_.measure(samples_);
        frame = on_gl ? shaders_->held(frame, limits) : held(frame, limits);
    }
    if (!lights) return frame;
    const Lighting& lighting = light_meter_.measure(samples_, settings.light, to_seconds(dt));
    return on_gl ? shaders_->lit(frame, lighting) : lit(frame, lighting, settings.color);
}

Frame Prefilter::held(const Frame& input, const StillLimits& limits) {
    const Size bytes = input.format.plane_size(0);
    if (held_.format != input.format) {
        held_ = FramePool().make(input.format);
        copy_plane(input, held_, 0);
    }
    services_.threads.for_bands(ceil_div(bytes.height, StillLimits::side), least_band(bytes.width),
                                [&](int begin, int end, int /*worker*/) {
                                    hold_blocks(limits, input.planes[0], held_.planes[0], bytes, begin, end);
                                });
    Frame frame{.format = input.format, .planes = input.planes, .storage = input.storage};
    frame.planes[0] = held_.planes[0];
    return frame;
}

Frame Prefilter::lit(const Frame& input, const Lighting& lighting, bool color) {
    const Size size = input.format.size;
    curves_.update(lighting, size);
    Frame output = frames_.make(input.format);
    services_.threads.for_bands(size.height, least_band(size.width), [&](int begin, int end, int worker) {
        light_rows(curves_, input, output, color, begin, end, scratch_[worker]);
    });
    return output;
}

}  // namespace gobo
