#include "reference.hpp"

#include <cmath>

namespace gobo::test {

using namespace halftone;

template <class Quantizer>
void scalar_diffusion(const Pass<Quantizer>& pass, std::span<const FixedTap> taps, bool serpentine) {
    const Quantizer& quantiser = pass.quantiser;
    const int width = pass.width();
    const auto direction = [&](int y) { return serpentine && y % 2 == 1 ? -1 : 1; };
    std::vector<typename Quantizer::Value> errors(width * pass.height());
    std::vector<typename Quantizer::Index> row(width);
    std::vector<std::uint8_t> nudges(width + 64, 128);
    for (int y = 0; y < pass.height(); ++y) {
        if (pass.nudges) pass.nudges(y, nudges.data());
        for (int i = 0; i < width; ++i) {
            const int x = direction(y) > 0 ? i : width - 1 - i;
            typename Quantizer::Value value;
            typename Quantizer::Value wanted;
            for (int c = 0; c < Quantizer::channels; ++c) {
                value[c] = pass.tone.table[pass.input[c].row(y)[x]];
                for (const FixedTap& tap : taps) {
                    const int from = x - tap.dx * direction(y - tap.dy);
                    if (tap.dy <= y && from >= 0 && from < width)
                        value[c] =
                            saturated(value[c] + mul_q15(errors[(y - tap.dy) * width + from][c], tap.weight));
                }
                wanted[c] = value[c] = std::clamp(value[c], quantiser.least()[c], quantiser.most()[c]);
                if (pass.last.data != nullptr && pass.last.row(y)[x] != pass.moved) {
                    const int before = quantiser.value(pass.last.row(y)[x])[c];
                    const int binary = before > 0 ? binary_pull : -binary_pull;
                    wanted[c] = saturated(value[c] + (quantiser.is_binary()
                                                          ? binary
                                                          : mul_q15(saturated(before - value[c]), pull)));
                }
                wanted[c] = saturated(wanted[c] + mul_q15((nudges[x] - 128) * 256, pass.nudge_gain));
            }
            row[x] = quantiser.nearest(wanted);
            for (int c = 0; c < Quantizer::channels; ++c)
                errors[y * width + x][c] = saturated(value[c] - quantiser.value(row[x])[c]);
        }
        pass.emit(y, row);
    }
}

template void scalar_diffusion(const Pass<LevelQuantizer>&, std::span<const FixedTap>, bool);
template void scalar_diffusion(const Pass<PaletteMap>&, std::span<const FixedTap>, bool);

double worst_choice(Shades input, Shades levels, const std::function<std::vector<Tap>(int shade)>& taps_for,
                    bool serpentine) {
    std::vector<double> errors(input.width * input.height);
    double worst = 0;
    for (int y = 0; y < input.height; ++y) {
        const int direction = serpentine && y % 2 == 1 ? -1 : 1;
        for (int x = direction > 0 ? 0 : input.width - 1; x >= 0 && x < input.width; x += direction) {
            const double value = input.row(y)[x] + errors[y * input.width + x];
            const bool white = levels.row(y)[x] == 1;
            worst = std::max(worst, white ? 127.5 - value : value - 127.5);
            for (const Tap& tap : taps_for(input.row(y)[x])) {
                const int to = x + tap.dx * direction;
                if (to >= 0 && to < input.width && y + tap.dy < input.height)
                    errors[(y + tap.dy) * input.width + to] += (value - (white ? 255 : 0)) * tap.weight;
            }
        }
    }
    return worst;
}

}  // namespace gobo::test
