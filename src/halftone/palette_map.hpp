#pragma once

#include <atomic>

#include "color_search.hpp"
#include "tone.hpp"

namespace gobo::halftone {

/// Finds palette colours for signals, remembering each answer. Threads may share it, since an answer does
/// not depend on who asked first. Its members mean what LevelQuantizer's do.
class PaletteMap {
public:
    static constexpr int channels = 3;
    using Index = std::uint16_t;
    using Value = std::array<int, channels>;

    /// The colour cube is cut into this many cells, each four codes a side.
    static constexpr int cells = 1 << 18;

    PaletteMap(const Palette& palette, Space space, bool linear);

    static bool is_binary() { return false; }
    bool is_linear() const { return tone_.gain == 0; }
    int step() const { return step_; }

    Color color_of(Value signal) const { return {code(signal[0]), code(signal[1]), code(signal[2])}; }

    Value signal_of(Color color) const {
        return {tone_.table[color.r], tone_.table[color.g], tone_.table[color.b]};
    }

    /// Cells are numbered in blocks of 4x4x4, so that like colours share cache lines.
    static int cell_of(Color color) {
        const auto bits = [](int code, int high, int low) {
            return code >> 4 << high | (code >> 2 & 3) << low;
        };
        return bits(color.r, 14, 4) | bits(color.g, 10, 2) | bits(color.b, 6, 0);
    }

    /// The colour that stands for all of a cell: the palette's, if it has one there.
    /// Nothing if it has several, which must be told apart.
    std::optional<Color> sample_of(Color color) const;

    /// Nearest to the sample of its cell. Diffusion makes up for the difference.
    Index nearest(Value wanted) const {
        const int known = coarse_[cell_of(color_of(wanted))].load(std::memory_order_relaxed);
        return known > 0 ? static_cast<Index>(known - 1) : learn(wanted);
    }

    /// The slow half of nearest().
    Index learn(Value wanted) const;

    Index exactly_nearest(Color color) const;

    Value value(Index index) const {
        return {entries_[index + 1][0], entries_[index + 1][1], entries_[index + 1][2]};
    }

    /// Red, green, blue and index, to be moved as one word.
    using Entry = std::array<Signal, 4>;

    /// The tables behind nearest() and value(). A cell gives an entry's number, which is its index plus
    /// one. Entry 0, whose index is -1, is for a cell that only learn() can answer.
    const std::atomic<Index>* cell_table() const { return coarse_.data(); }
    const Entry* entry_table() const { return entries_.data(); }
    const std::uint8_t* code_table() const { return codes_.data(); }

    /// A small palette also has a table of its values' low bytes (half 0), and one of the high.
    static constexpr int most_small = 16;
    bool is_small() const { return palette_.size() <= most_small; }
    const std::uint8_t* byte_table(int channel, int half) const { return bytes_[2 * channel + half].data(); }

    Value least() const { return least_; }
    Value most() const { return most_; }

private:
    std::uint8_t code(int signal) const { return codes_[std::clamp(signal, 0, full)]; }
    void measure_reach();

    alignas(most_small) std::array<std::array<std::uint8_t, most_small>, 2 * channels> bytes_{};
    Palette palette_;
    Tone tone_;
    ColorSearch search_;
    std::vector<Entry> entries_{{0, 0, 0, -1}};
    std::array<std::uint8_t, full + 1> codes_{};
    /// For each cell: the index of the palette's colour in it plus one, 0 for none, or `crowded`.
    std::vector<std::int16_t> residents_;
    mutable std::vector<std::atomic<Index>> coarse_;
    /// A cache of exact answers: a colour's top bits, and its index.
    mutable std::vector<std::atomic<std::uint32_t>> fine_;
    int step_ = 0;
    Value least_{};
    Value most_{};
};

}  // namespace gobo::halftone
