#include "conformer.hpp"
#include "effect.hpp"

namespace gobo {
namespace {

class Erase final : public Effect {
public:
    void configure(const Values& /*values*/) override {}

    FrameFormat output_format(const FrameFormat& input) const override {
        FrameFormat output = input;
        output.alpha = true;
        return output;
    }

    Frame render(const Frame& input, const FrameContext& /*context*/, Needs /*needs*/) override {
        if (const FrameFormat format = output_format(input.format); clear_.format != format) {
            clear_ = FramePool().make(format);
            fill_black(clear_, 0);
        }
        return clear_;
    }

private:
    Frame clear_;
};

}  // namespace

EffectType erase_effect() {
    return {.name = "erase",
            .description = "Makes pixels clear; with a mask, it cuts a subject out",
            .group = "Layers",
            .make_cpu = [](const Services&) { return std::make_unique<Erase>(); }};
}

}  // namespace gobo
