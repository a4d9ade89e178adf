// Sub-block diffusion, after the libcaca study: the picture is made of allowed 2x2 tiles.

#include <cmath>
#include <map>

#include "pass.hpp"

namespace gobo::halftone {
namespace {

/// Where the error of the tile's pixel at (x, y) ends up, from the tile's top left. What the ordinary
/// kernel would put in the tile, or in the finished ones to its left, is passed on again.
std::vector<Tap> outward_taps(std::span<const Tap> taps, double strength, int x, int y) {
    constexpr double negligible = 1e-6;
    // By row and then column, so that the first entry is the next in raster order.
    std::map<std::pair<int, int>, double> inside{{{y, x}, strength}};
    std::map<std::pair<int, int>, double> outside;
    while (!inside.empty()) {
        const auto [from, share] = *inside.begin();
        inside.erase(inside.begin());
        for (const Tap& tap : taps) {
            const std::pair to(from.first + tap.dy, from.second + tap.dx);
            (to.first < 2 && to.second < 2 ? inside : outside)[to] += share * tap.weight;
        }
    }
    std::vector<Tap> outward;
    for (const auto& [to, weight] : outside) {
        if (std::abs(weight) > negligible)
            outward.push_back({to.second, to.first, std::clamp<double>(weight, -max_weight, max_weight)});
    }
    return outward;
}

constexpr int level_in(std::uint8_t tile, int pixel) {
    return tile >> (3 - pixel) & 1;
}

class SubBlocks {
public:
    SubBlocks(const Pass<LevelQuantizer>& pass, std::span<const Tap> taps, double strength,
              std::span<const std::uint8_t> tiles)
        : pass_(pass),
          rows_{PassRow(pass), PassRow(pass)},
          tiles_(tiles),
          inks_{static_cast<float>(pass.quantiser.value(0)[0]),
                static_cast<float>(pass.quantiser.value(1)[0])},
          stride_(pass.width() + 2 * margin) {
        int rows = 2;
        for (int pixel = 0; pixel < 4; ++pixel) {
            taps_[pixel] = outward_taps(taps, strength, pixel % 2, pixel / 2);
            for (const Tap& tap : taps_[pixel]) rows = std::max(rows, tap.dy + 1);
        }
        errors_.resize(static_cast<std::size_t>(rows) * stride_);
    }

    void run_row(int y, bool backward) {
        const int count = (pass_.width() + 1) / 2;
        const int rows = std::min(2, pass_.height() - y);
        for (int i = 0; i < rows; ++i) rows_[i].begin(y + i);
        for (int i = 0; i < count; ++i) settle(2 * (backward ? count - 1 - i : i), y, backward);
        for (int i = 0; i < rows; ++i) rows_[i].finish();
        std::fill(std::shift_left(errors_.begin(), errors_.end(), 2 * stride_), errors_.end(), 0);
    }

private:
    static constexpr int margin = 2 * max_reach + 4;

    float& error_at(int x, int dy) { return errors_[dy * stride_ + margin + x]; }

    /// A tile is judged by its pixels and, as the eye would from further off, by their sum.
    std::uint8_t best_tile(const std::array<float, 4>& wanted) const {
        std::uint8_t best = tiles_[0];
        float least = INFINITY;
        for (const std::uint8_t tile : tiles_) {
            float sum = 0;
            float squares = 0;
            for (int pixel = 0; pixel < 4; ++pixel) {
                const float miss = wanted[pixel] - inks_[level_in(tile, pixel)];
                sum += miss;
                squares += miss * miss;
            }
            const float cost = squares + sum * sum;
            best = cost < least ? tile : best;
            least = std::min(cost, least);
        }
        return best;
    }

    void settle(int left, int top, bool backward) {
        std::array<float, 4> values{};
        std::array<float, 4> wanted{};
        for (int pixel = 0; pixel < 4; ++pixel) {
            const int x = std::min(left + pixel % 2, pass_.width() - 1);
            const int y = std::min(top + pixel / 2, pass_.height() - 1);
            const Signal input = pass_.tone.table[pass_.input[0].row(y)[x]];
            const float value = input + error_at(x, y - top);
            values[pixel] = std::clamp<float>(value, pass_.quantiser.least()[0], pass_.quantiser.most()[0]);
            // The nudges of four pixels could add up to a tile in pure black or white.
            wanted[pixel] = input == 0 || input == full
                                ? values[pixel]
                                : rows_[y - top].wanted({static_cast<int>(values[pixel])}, x)[0];
        }
        const std::uint8_t tile = best_tile(wanted);
        for (int pixel = 0; pixel < 4; ++pixel) {
            const int x = left + pixel % 2;
            const int y = top + pixel / 2;
            if (x >= pass_.width() || y >= pass_.height()) continue;
            rows_[y - top].output()[x] = static_cast<std::uint8_t>(level_in(tile, pixel));
            const float error = values[pixel] - inks_[level_in(tile, pixel)];
            for (const Tap& tap : taps_[backward ? pixel ^ 1 : pixel])
                error_at(backward ? left + 1 - tap.dx : left + tap.dx, tap.dy) +=
                    error * static_cast<float>(tap.weight);
        }
    }

    const Pass<LevelQuantizer>& pass_;
    std::array<PassRow<LevelQuantizer>, 2> rows_;
    std::span<const std::uint8_t> tiles_;
    std::array<float, 2> inks_;
    int stride_;
    std::array<std::vector<Tap>, 4> taps_;
    /// From the tiles' top row down.
    std::vector<float> errors_;
};

}  // namespace

void diffuse_sub_blocks(const Pass<LevelQuantizer>& pass, std::span<const Tap> taps, double strength,
                        std::span<const std::uint8_t> tiles, bool serpentine) {
    SubBlocks blocks(pass, taps, strength, tiles);
    for (int y = 0; y < pass.height(); y += 2) blocks.run_row(y, serpentine && y % 4 == 2);
}

}  // namespace gobo::halftone
