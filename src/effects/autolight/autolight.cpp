#include "prefilter.hpp"

namespace gobo {
namespace {

const ParamTable<LightSettings>& light_params() {
    using S = LightSettings;
    using enum ParamType;
    // clang-format off
    static const ParamTable<S> params{
        {&S::amount, {.name = "amount", .type = real, .initial = "1", .min = 0, .max = 1,
            .help = "The share of the correction that is made; 0 leaves the picture as it is"}},
        {&S::contrast, {.name = "contrast", .label = "Local contrast", .type = real, .initial = "0.15", .min = 0, .max = 1,
            .help = "How far each part of the picture is spread over the tones; most looks have 0.8 built in"}},
        {&S::white_balance, {.name = "white_balance", .type = real, .initial = "1", .min = 0, .max = 1,
            .help = "How much of the light's tint is taken out; 0 keeps coloured lighting"}},
    };
    // clang-format on
    return params;
}

class Autolight final : public Effect {
public:
    Autolight(const Services& services, Device device) : prefilter_(services), device_(device) {}

    void configure(const Values& values) override { settings_.light = light_params().read(values); }
    Memory memory() const override { return Memory::fades; }

    Frame render(const Frame& input, const FrameContext& frame_context, Needs /*needs*/) override {
        return prefilter_(input, device_, settings_, frame_context.dt);
    }

private:
    Prefilter prefilter_;
    Device device_;
    Prefilter::Settings settings_;
};

}  // namespace

EffectType autolight_effect() {
    const auto on = [](Device device) {
        return [device](const Services& services) { return std::make_unique<Autolight>(services, device); };
    };
    return {.name = "autolight",
            .description = "Automatic exposure, white balance and local contrast, for a dim or backlit room",
            .group = "Color",
            .params = light_params().specs(),
            .make_cpu = on(Device::cpu),
            .make_gl = on(Device::gl)};
}

}  // namespace gobo
