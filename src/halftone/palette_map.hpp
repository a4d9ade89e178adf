#pragma once

#include <atomic>

#include "color_space.hpp"
#include "tone.hpp"

namespace gobo::halftone {

/// Finds palette colours for signals, remembering each answer. Threads may share it, since an answer does
/// not depend on who asked first. Its members mean what Ladder's do.
class PaletteMap {
public:
    static constexpr int channels = 3;
    using Index = std::uint16_t;
    using Value = std::array<int, channels>;

    /// The colour cube is cut into this many cells, each four codes a side.
    static constexpr int cells = 1 << 18;

    PaletteMap(const Palette& palette, Space space, bool linear);

    int size() const { return static_cast<int>(values_.size()); }
    int step() const { return step_; }

    Color color_of(Value signal) const { return {code(signal[0]), code(signal[1]), code(signal[2])}; }

    Value signal_of(Color color) const {
        return {tone_.table[color.r], tone_.table[color.g], tone_.table[color.b]};
    }

    static int cell_of(Color color) { return (color.r >> 2) << 12 | (color.g >> 2) << 6 | color.b >> 2; }

    /// The colour that stands for all of a cell: the palette's, if it has one there.
    /// Nothing if it has several, which must be told apart.
    std::optional<Color> sample_of(Color color) const;

    /// Nearest to the sample of its cell. Diffusion makes up for the difference.
    Index nearest(Value wanted) const {
        const Color color = color_of(wanted);
        const int known = coarse_[cell_of(color)].load(std::memory_order_relaxed);
        return known > 0 ? static_cast<Index>(known - 1) : learn(color);
    }

    Index exactly_nearest(Color color) const;

    Value value(Index index) const { return {values_[index][0], values_[index][1], values_[index][2]}; }

    Value least() const { return least_; }
    Value most() const { return most_; }

private:
    std::uint8_t code(int signal) const { return codes_[std::clamp(signal, 0, full)]; }
    Index learn(Color color) const;
    void measure_reach();

    Palette palette_;
    Tone tone_;
    ColorSearch search_;
    std::vector<std::array<Signal, 4>> values_;
    std::array<std::uint8_t, full + 1> codes_{};
    /// For each cell: the index of the palette's colour in it plus one, 0 for none, or `crowded`.
    std::vector<std::int16_t> residents_;
    /// For each cell: the nearest index plus one, or 0 if that is not known.
    mutable std::vector<std::atomic<Index>> coarse_;
    /// A cache of exact answers: a colour's top bits, and its index.
    mutable std::vector<std::atomic<std::uint32_t>> fine_;
    int step_ = 0;
    Value least_{};
    Value most_{};
};

}  // namespace gobo::halftone
