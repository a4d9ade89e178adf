#pragma once

#include <array>

#include "effect.hpp"
#include "kernel/direction.hpp"
#include "kernel/row_writer.hpp"
#include "kernel/two_colors.hpp"

namespace gobo {

struct SobelSettings {
    enum class Color { mono, direction };

    double gain;
    double threshold;
    Color color;
    Rgba ink;
    Rgba paper;
    double autolight;
    bool stable;

    static const ParamTable<SobelSettings>& table();

    RowWriter::Kind kind() const {
        return color == Color::direction ? std::max(kind_for({ink, paper}), RowWriter::color)
                                         : kind_for({ink, paper});
    }
};

/// The settings as integers for one format. With `high` and `low` the larger and smaller of |gx| and |gy|:
///
///     length = max(high, high − high/8 + low/2)        within 3% of the true length, with no square root
///     weight = clamp(mul_q15((length − floor) · 16, gain), 0, 255)
///
/// and the pixel is blended by that weight from the paper to the ink, or to its direction's colour.
struct SobelPlan {
    SobelPlan(const SobelSettings& settings, const FrameFormat& format);

    int floor;
    int gain;
    RowWriter::Kind kind;
    Channels paper{};
    std::array<Channels, direction_count> colors{};
};

/// What the CPU and GL forms share.
class Sobel : public Effect {
public:
    void configure(const Values& values) final { settings_ = SobelSettings::table().read(values); }
    bool takes(Layout layout) const final { return can_write(settings_.kind(), layout); }
    FrameFormat output_format(const FrameFormat& input) const final {
        return written_format(settings_.kind(), input);
    }

protected:
    SobelSettings settings_{};
};

std::unique_ptr<Effect> make_sobel_cpu(const Services& services);
std::unique_ptr<Effect> make_sobel_gl(const Services& services);

}  // namespace gobo
