#if defined(GOBO_KERNEL_BLUR_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef GOBO_KERNEL_BLUR_INL
#undef GOBO_KERNEL_BLUR_INL
#else
#define GOBO_KERNEL_BLUR_INL
#endif

#include <algorithm>
#include <array>

#include "kernel/gaussian.hpp"
#include "kernel/rows.hpp"
#include "kernel/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace gobo::HWY_NAMESPACE {

/// Blurs a picture with two Gaussians at once, a row at a time and from the top down, so that all it
/// touches stays in cache. Pixels past the border repeat the border.
///
/// `Narrow` and `Wide` are the radii where they are known at compile time, which unrolls the taps and keeps
/// the weights in registers; 0 means any.
template <int Narrow, int Wide>
class BlurPair {
public:
    BlurPair(const GaussianPair& blurs, Size size, Rows<std::int16_t>& scratch)
        : blurs_(blurs), height_(size.height), scratch_(scratch) {
        scratch_.resize(size.width, window() + 2);
    }

    /// `fetch(y, row)` writes a row of the picture, with `blur_bits` fractional bits.
    /// `use(x, narrow, wide)` is given row `y` of both blurs, a vector at a time.
    template <class Fetch, class Use>
    HWY_INLINE void blur_row(int y, Fetch fetch, Use use) {
        const int last = std::min(y + wide_radius(), height_ - 1);
        for (next_ = std::max(next_, y - wide_radius()); next_ <= last; ++next_) fetch(next_, source(next_));

        const int width = scratch_.width();
        std::int16_t* HWY_RESTRICT narrow = scratch_[window()];
        std::int16_t* HWY_RESTRICT wide = scratch_[window() + 1];
        std::array<const std::int16_t*, Gaussian::max_radius + 1> above{};
        std::array<const std::int16_t*, Gaussian::max_radius + 1> below{};
        std::array<V16, Gaussian::max_radius + 1> narrow_weights;
        std::array<V16, Gaussian::max_radius + 1> wide_weights;
        for (int i = 0; i <= wide_radius(); ++i) {
            above[i] = source(std::max(y - i, 0));
            below[i] = source(std::min(y + i, height_ - 1));
            narrow_weights[i] = splat(blurs_.narrow.weights[i]);
            wide_weights[i] = splat(blurs_.wide.weights[i]);
        }

        const int near = narrow_radius();
        const int far = wide_radius();
        for (int x = 0; x < width; x += lanes) {
            const V16 centre = load(above[0] + x);
            const V16 twice = centre + centre;
            V16 narrow_sum = centre;
            V16 wide_sum = centre;
            for (int i = 1; i <= far; ++i) {
                const V16 bend = load(above[i] + x) + load(below[i] + x) - twice;
                if (i <= near) narrow_sum += mul_q15(bend, narrow_weights[i]);
                wide_sum += mul_q15(bend, wide_weights[i]);
            }
            store(narrow_sum, narrow + x);
            store(wide_sum, wide + x);
        }

        scratch_.extend(narrow, near);
        scratch_.extend(wide, far);
        for (int x = 0; x < width; x += lanes) {
            use(x, across(narrow + x, narrow_weights.data(), near),
                across(wide + x, wide_weights.data(), far));
        }
    }

private:
    int narrow_radius() const { return Narrow != 0 ? Narrow : blurs_.narrow.radius; }
    int wide_radius() const { return Wide != 0 ? Wide : blurs_.wide.radius; }
    int window() const { return 2 * wide_radius() + 1; }
    std::int16_t* source(int y) const { return scratch_[y % window()]; }

    static HWY_INLINE V16 across(const std::int16_t* at, const V16* weights, int radius) {
        V16 sum = load(at);
        const V16 twice = sum + sum;
        for (int i = 1; i <= radius; ++i) sum += mul_q15(load(at - i) + load(at + i) - twice, weights[i]);
        return sum;
    }

    const GaussianPair& blurs_;
    int height_;
    Rows<std::int16_t>& scratch_;
    int next_ = 0;
};

}  // namespace gobo::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
