#include "threshold_map.hpp"

#include <cmath>

#include "tone.hpp"

namespace gobo::halftone {
namespace {

/// Dots on a torus, and how crowded each cell is: the sum of a Gaussian about every dot.
class EnergyField {
public:
    static constexpr int size = 64;
    static constexpr int cells = size * size;

    EnergyField() {
        constexpr double sigma = 1.7;
        for (int i = 0; i < cells; ++i) {
            const int dx = std::min(i % size, size - i % size);
            const int dy = std::min(i / size, size - i / size);
            // The long tail keeps the first few dots apart, where the Gaussian has run out.
            const double squared = dx * dx + dy * dy;
            const double weight = std::exp(-squared / (2 * sigma * sigma)) + 0.002 / (1 + squared);
            bell_[i / size][i % size] = bell_[i / size][i % size + size] =
                static_cast<int>(weight * (1 << 24));
        }
    }

    bool has(int cell) const { return energy_[cell] >= dot; }

    void flip(int cell) {
        const int sign = has(cell) ? -1 : 1;
        energy_[cell] += sign * dot;
        for (int y = 0; y < size; ++y) {
            const int* row = &bell_[(y - cell / size + size) % size][size - cell % size];
            for (int x = 0; x < size; ++x) energy_[y * size + x] += sign * row[x];
        }
    }

    int tightest_cluster() const {
        return static_cast<int>(std::ranges::max_element(energy_) - energy_.begin());
    }
    int largest_void() const { return static_cast<int>(std::ranges::min_element(energy_) - energy_.begin()); }

private:
    /// Added to the energy of a cell that holds a dot, and more than any energy.
    static constexpr int dot = 1 << 30;

    std::vector<std::array<int, 2 * size>> bell_{size};
    std::vector<int> energy_ = std::vector<int>(cells);
};

/// Robert Ulichney, "The void-and-cluster method for dither array generation" (1993).
ThresholdMap void_and_cluster() {
    constexpr int seeds = EnergyField::cells / 10;
    EnergyField start;
    for (int placed = 0, draw = 0; placed < seeds; ++draw) {
        const auto cell = static_cast<int>(hashed(1, draw) % EnergyField::cells);
        if (start.has(cell)) continue;
        start.flip(cell);
        ++placed;
    }
    for (int from = 0, to = 1; from != to;) {
        from = start.tightest_cluster();
        start.flip(from);
        to = start.largest_void();
        start.flip(to);
    }

    ThresholdMap map{EnergyField::size, std::vector<std::uint16_t>(EnergyField::cells)};
    const auto rank = [&](EnergyField& crowd, int cell, int number) {
        map.ranks[cell] = static_cast<std::uint16_t>(number);
        crowd.flip(cell);
    };
    EnergyField thinned = start;
    for (int number = seeds - 1; number >= 0; --number) rank(thinned, thinned.tightest_cluster(), number);
    for (int number = seeds; number < EnergyField::cells; ++number) rank(start, start.largest_void(), number);
    return map;
}

}  // namespace

ThresholdMap bayer_map(int size) {
    ThresholdMap map{size, std::vector<std::uint16_t>(size * size)};
    for (int y = 0; y < size; ++y) {
        for (int x = 0; x < size; ++x) {
            int rank = 0;
            for (int bit = 1; bit < size; bit *= 2)
                rank = rank * 4 + ((x ^ y) & bit ? 2 : 0) + (y & bit ? 1 : 0);
            map.ranks[y * size + x] = static_cast<std::uint16_t>(rank);
        }
    }
    return map;
}

const ThresholdMap& blue_noise_map() {
    static const ThresholdMap map = void_and_cluster();
    return map;
}

}  // namespace gobo::halftone
