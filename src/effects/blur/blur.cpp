#include "effect.hpp"
#include "plane_blur.hpp"

namespace gobo {
namespace {

struct BlurSettings {
    double radius;
};

const ParamTable<BlurSettings>& blur_params() {
    static const ParamTable<BlurSettings> params{{&BlurSettings::radius,
                                                  {.name = "radius",
                                                   .initial = "12",
                                                   .max = 256,
                                                   .unit = "px",
                                                   .help = "Twice the standard deviation"}}};
    return params;
}

/// Colours are weighted by their alpha, or what is clear would leave a dark halo, and by the layer's mask, or
/// what is left sharp would leave one.
class Blur final : public Effect {
public:
    void configure(const Values& values) override { settings_ = blur_params().read(values); }

    Frame render(const Frame& input, const FrameContext& frame_context, Needs /*needs*/) override {
        if (settings_.radius == 0)
            return {.format = input.format, .planes = input.planes, .storage = input.storage};
        const FrameFormat& format = input.format;
        std::optional<PlaneView> mask;
        if (frame_context.mask != nullptr) mask = {*frame_context.mask, format.size};
        const std::optional<PlaneView> for_color = format.alpha ? weighted_alpha(input, mask) : mask;

        Frame output = frames_.make(format);
        PlaneBlur::Weights weights;
        for (int plane = 0; plane < format.plane_count(); ++plane) {
            const std::optional<PlaneView>& per_pixel = plane == 3 ? mask : for_color;
            // Cr has Cb's.
            if (per_pixel && plane != 2) weights.plane = per_sample(*per_pixel, format, plane, weights_);
            if (per_pixel && format.is_rgb())
                weigh_fourth_bytes(weights.plane, format.alpha ? mask : std::nullopt);
            weights.otherwise = format.encode({.a = 0}).at(plane);
            const Size shared = format.subsampling(plane);
            blurs_.at(shared.width - 1)(plane_view(input, plane), plane_view(output, plane),
                                        settings_.radius / 2 / shared.width,
                                        settings_.radius / 2 / shared.height, per_pixel ? &weights : nullptr);
        }
        return output;
    }

private:
    PlaneView weighted_alpha(const Frame& input, const std::optional<PlaneView>& mask) {
        const PlaneView alpha = alpha_of(input, alpha_);
        if (!mask) return alpha;
        const PlaneView product = alpha_.resize(alpha.size);
        for (int y = 0; y < alpha.size.height; ++y)
            std::transform(alpha.row(y), alpha.row(y) + alpha.size.width, mask->row(y), product.row(y),
                           multiply_bytes);
        return product;
    }

    static void weigh_fourth_bytes(PlaneView weights, const std::optional<PlaneView>& mask) {
        for (int y = 0; y < weights.size.height; ++y) {
            std::uint8_t* row = weights.row(y);
            for (int x = 0; x < weights.size.width; ++x) row[4 * x + 3] = mask ? mask->row(y)[x] : 255;
        }
    }

    BlurSettings settings_{};
    /// For whole planes, and for shared chroma.
    std::array<PlaneBlur, 2> blurs_;
    BytePlane alpha_;
    BytePlane weights_;
    FramePool frames_;
};

}  // namespace

EffectType blur_effect() {
    return {.name = "blur",
            .description = "A Gaussian blur",
            .group = "Color",
            .params = blur_params().specs(),
            .make_cpu = [](const Services&) { return std::make_unique<Blur>(); }};
}

}  // namespace gobo
