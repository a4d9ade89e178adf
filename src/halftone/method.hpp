#pragma once

#include "ordered.hpp"
#include "words.hpp"

namespace gobo::halftone {

/// Checks the options that say how a pass is made, and makes passes in that way.
class Method {
public:
    explicit Method(const Options& options) : options_(options) {
        const Kernel& kernel = options.kernel;
        check_range("strength", options.strength, 0, 1);
        check_range("noise", options.noise, 0, 1);
        check_taps(kernel.taps);
        if (kernel.kind == Kernel::Kind::bayer &&
            (kernel.size < 2 || kernel.size > 16 || 16 % kernel.size != 0))
            refuse("a Bayer matrix is 2, 4, 8 or 16 pixels wide, not ", kernel.size);
        if (!options.tiles.empty() && kernel.kind != Kernel::Kind::diffusion &&
            kernel.kind != Kernel::Kind::threshold)
            refuse("tiles need a kernel of fixed weights, such as floyd-steinberg");
        for (const int tile : options.tiles) check_range("a tile", tile, 0, 15);
        if (kernel.kind == Kernel::Kind::diffusion) taps_ = fixed_taps(kernel.taps, options.strength);
        if (taps_.empty() && kernel.kind != Kernel::Kind::ostromoukhov && options.tiles.empty())
            ordered_.emplace(kernel, options.strength, options.noise);
    }

    const Options& options() const { return options_; }
    bool diffuses() const { return !ordered_; }

    template <class Quantiser>
    void run(const Pass<Quantiser>& pass, const Workers& workers = {}) {
        if (ordered_) return ordered_->run(pass);
        if constexpr (Quantiser::channels == 1) {
            if (!options_.tiles.empty()) {
                return diffuse_sub_blocks(pass, options_.kernel.taps, options_.strength, options_.tiles,
                                          options_.serpentine);
            }
        }
        if (taps_.empty()) return diffuse_ostromoukhov(pass, options_.strength);
        options_.serpentine ? diffuse_serpentine(pass, taps_) : diffuse_raster(pass, taps_, workers);
    }

private:
    Options options_;
    std::vector<FixedTap> taps_;
    std::optional<Ordered> ordered_;
};

}  // namespace gobo::halftone
