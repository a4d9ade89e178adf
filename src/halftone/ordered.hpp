#pragma once

#include "pass.hpp"
#include "threshold_map.hpp"

namespace gobo::halftone {

/// Dithering by a pattern of thresholds, where no pixel depends on another. A pass's nudge moves the
/// threshold; its pull is not needed, since equal input gives equal output.
class Ordered {
public:
    /// For any kernel but bayer and blue noise, the pattern is flat.
    explicit Ordered(const Kernel& kernel);

    void adjust(double strength, double noise);

    void run(const Pass<LevelQuantizer>& pass) const;
    void run(const Pass<PaletteMap>& pass);

private:
    /// A mix is this many palette colours, dark to light, whose mean is near the colour that it is for.
    static constexpr int mix_size = 32;

    void thresholds_of(const std::uint8_t* noise, int y, std::span<std::uint16_t> row) const;
    std::uint32_t add_mix(const PaletteMap& map, Color color);

    ThresholdMap map_;
    int size_ = 1;
    /// From 0 to 65535.
    std::vector<std::uint16_t> thresholds_;
    int noise_gain_ = 0;
    /// For each cell of the colour cube: where its mix ends in `mixes_`, or 0 if it has none yet.
    std::vector<std::uint32_t> mix_ends_;
    std::vector<PaletteMap::Index> mixes_;
};

}  // namespace gobo::halftone
