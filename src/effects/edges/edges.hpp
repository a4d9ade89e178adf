#pragma once

#include <array>

#include "effect.hpp"
#include "kernel/gaussian.hpp"
#include "kernel/two_colors.hpp"

namespace gobo {

struct EdgesSettings {
    double sigma;
    double k;
    double p;
    double epsilon;
    double phi;
    bool lines;
    double threshold;
    Rgba ink;
    Rgba paper;
    bool invert;
    double autolight;
    bool stable;

    static const ParamTable<EdgesSettings>& table();

    TwoColors colors() const { return invert ? TwoColors(paper, ink) : TwoColors(ink, paper); }
};

/// XDoG (Winnemöller, Kyprianidis and Olsen, 2012) as integers for one format. With the two blurs in
/// `narrow` and `wide`, and S = (1 + p)·narrow − p·wide, a pixel's lightness is 1 − tanh(φ·(ε − S)), or 1
/// where S is above ε. Lines alone put p·(wide − narrow − threshold) in the place of ε − S. Either way:
///
///     depth = clamp((offset + tone·narrow + edge·(wide − narrow)) >> shift, 0, 32767)
///     root  = 8192 + the polynomial `falloff` of depth, by Horner's rule in mul_q15
///     color = ink + mul_q15(square(square(root)), 4·(paper − ink)),   square(v) = mul_q15(2v, 2v)
struct EdgesPlan {
    /// A depth of 32768 is this argument of tanh, past which the pixel is within half a level of ink.
    static constexpr double full_depth = 3.5;
    /// A least-squares fit of the fourth root of 1 − tanh, highest power first. The result is within
    /// 0.2 of a level.
    static constexpr std::array<int, 4> falloff{-10282, 21069, -10316, -7162};

    EdgesPlan(const EdgesSettings& settings, const FrameFormat& format);

    GaussianPair blurs;
    int offset;
    int tone;
    int edge;
    int shift;
    RowWriter::Kind kind;
    Channels ink;
    Channels paper;
};

/// What the CPU and GL forms share.
class Edges : public Effect {
public:
    void configure(const Values& values) final { settings_ = EdgesSettings::table().read(values); }
    bool takes(Layout layout) const final { return can_write(kind_for(settings_.colors()), layout); }
    FrameFormat output_format(const FrameFormat& input) const final {
        return written_format(kind_for(settings_.colors()), input);
    }

protected:
    EdgesSettings settings_{};
};

std::unique_ptr<Effect> make_edges_cpu(const Services& services);
std::unique_ptr<Effect> make_edges_gl(const Services& services);

}  // namespace gobo
