#pragma once

#include <span>
#include <vector>

#include "tone.hpp"

namespace gobo::halftone {

/// The levels that one channel may take. With PaletteMap, one of the two quantisers.
class LevelQuantizer {
public:
    static constexpr int channels = 1;
    using Index = std::uint8_t;
    using Value = std::array<int, channels>;

    /// The levels on each side of a signal, and its way from the one to the other, from 0 to 1.
    struct Bracket {
        Index below;
        Index above;
        double way;
    };

    LevelQuantizer(std::span<const std::uint8_t> shades, bool linear);

    /// Whether level 0 is black and level 1 white, so that nearest() is one comparison.
    bool is_binary() const { return binary_; }

    /// The usual distance between neighbours, and the least.
    int step() const { return step_; }
    int least_step() const { return least_step_; }

    /// The darker one, at a tie.
    Index nearest(Value wanted) const { return nearest_[std::clamp(wanted[0], 0, full)]; }
    Value value(Index index) const { return {values_[index]}; }
    Bracket bracket(int signal) const;

    /// The tables behind nearest() and value(). There is a value for every index, used or not.
    const Index* nearest_table() const { return nearest_.data(); }
    const Signal* value_table() const { return values_.data(); }

    /// What a pixel with its error is held within, so that a tone that cannot be reached piles up no debt.
    Value least() const { return {least_}; }
    Value most() const { return {most_}; }

private:
    std::vector<Signal> values_;
    /// The levels from dark to light, without repeats.
    std::vector<Index> order_;
    std::vector<Index> nearest_;
    bool binary_;
    int step_;
    int least_step_ = full;
    int least_;
    int most_;
};

}  // namespace gobo::halftone
