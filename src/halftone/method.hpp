#pragma once

#include "ordered.hpp"
#include "words.hpp"

namespace gobo::halftone {

/// Checks the options that say how a pass is made, and makes passes in that way.
class Method {
public:
    explicit Method(const Options& options) : options_(options) {
        const Kernel& kernel = options.kernel;
        check_taps(kernel.taps);
        if (kernel.kind == Kernel::Kind::bayer &&
            (kernel.size < 2 || kernel.size > 16 || 16 % kernel.size != 0))
            refuse("a Bayer matrix is 2, 4, 8 or 16 pixels wide, not ", kernel.size);
        if (!options.tiles.empty() && kernel.kind != Kernel::Kind::diffusion &&
            kernel.kind != Kernel::Kind::threshold)
            refuse("tiles need a kernel of fixed weights, such as floyd-steinberg");
        for (const int tile : options.tiles) check_range("a tile", tile, 0, 15);
        ordered_.emplace(kernel);
        // Full strength needs the most taps, so that no later one allocates.
        adjust(1, 0);
        adjust(options.strength, options.noise);
    }

    void adjust(double strength, double noise) {
        check_range("strength", strength, 0, 1);
        check_range("noise", noise, 0, 1);
        options_.strength = strength;
        options_.noise = noise;
        if (options_.kernel.kind == Kernel::Kind::diffusion) fix_taps(options_.kernel.taps, strength, taps_);
        ordered_->adjust(strength, noise);
    }

    const Options& options() const { return options_; }
    bool diffuses() const {
        return !taps_.empty() || options_.kernel.kind == Kernel::Kind::ostromoukhov ||
               !options_.tiles.empty();
    }

    /// Whether it passes on all of the error, and so has no tone or pattern of its own that a search for the
    /// least error would undo.
    bool keeps_tone() const {
        constexpr double nearly_all = 0.98;
        if (!options_.tiles.empty()) return false;
        if (options_.kernel.kind == Kernel::Kind::ostromoukhov) return options_.strength > nearly_all;
        int sum = 0;
        for (const FixedTap& tap : taps_) {
            if (tap.weight < 0) return false;
            sum += tap.weight;
        }
        return std::abs(sum / 32768.0 - 1) < 1 - nearly_all;
    }

    template <class Quantizer>
    void run(const Pass<Quantizer>& pass, const Workers& workers = {}) {
        if (!diffuses()) return ordered_->run(pass);
        if constexpr (Quantizer::channels == 1) {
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
