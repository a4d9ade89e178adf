#pragma once

#include <array>

#include "effect.hpp"
#include "kernel/direction.hpp"

namespace gobo {

struct SobelSettings {
    enum class Color { mono, direction };

    double gain;
    double threshold;
    Color color;

    static const ParamTable<SobelSettings>& table();
};

/// The settings as integers for one format. With `high` and `low` the larger and smaller of |gx| and |gy|:
///
///     length = max(high, high − high/8 + low/2)        within 3% of the true length, with no square root
///     weight = clamp(mul_q15((length − floor) · 16, gain), 0, 255)
///
/// and the pixel is blended by that weight from black to white, or to its direction's colour.
struct SobelPlan {
    SobelPlan(const SobelSettings& settings, const FrameFormat& format);

    int floor;
    int gain;
    bool by_direction;
    Channels black;
    std::array<Channels, direction_count> colors{};
};

/// What the CPU and GL forms share.
class Sobel : public Effect {
public:
    void configure(const Values& values) final { settings_ = SobelSettings::table().read(values); }
    bool takes(Layout layout) const final;

protected:
    SobelSettings settings_{};
};

std::unique_ptr<Effect> make_sobel_cpu(const Services& services);
std::unique_ptr<Effect> make_sobel_gl(const Services& services);

}  // namespace gobo
