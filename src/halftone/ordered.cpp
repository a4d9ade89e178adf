#include "ordered.hpp"

#include <cmath>

namespace gobo::halftone {

Ordered::Ordered(const Kernel& kernel) {
    if (kernel.kind == Kernel::Kind::bayer) map_ = bayer_map(kernel.size);
    if (kernel.kind == Kernel::Kind::blue_noise) map_ = blue_noise_map();
    thresholds_.resize(map_.ranks.size());
}

void Ordered::adjust(double strength, double noise) {
    noise_gain_ = static_cast<int>(std::lround(noise * 255));
    size_ = strength > 0 ? map_.size : 1;
    for (std::size_t i = 0; i < thresholds_.size(); ++i) {
        const double share = (map_.ranks[i] + 0.5) / static_cast<double>(thresholds_.size());
        thresholds_[i] = static_cast<std::uint16_t>(65536 * (0.5 + strength * (share - 0.5)));
    }
}

// Noise wraps round, so that thresholds stay evenly spread and the tone stays true.
void Ordered::thresholds_of(const std::uint8_t* noise, int y, std::span<std::uint16_t> row) const {
    const int width = static_cast<int>(row.size());
    std::copy_n(&thresholds_[y % size_ * size_], std::min(size_, width), row.begin());
    for (int done = size_; done < width; done *= 2)
        std::copy_n(row.begin(), std::min(done, width - done), &row[done]);
    if (noise_gain_ == 0) return;
    for (int x = 0; x < width; ++x)
        row[x] = static_cast<std::uint16_t>(row[x] + (noise[x] - 128) * noise_gain_);
}

void Ordered::run(const Pass<LevelQuantizer>& pass) const {
    struct LevelPair {
        std::array<std::uint8_t, 2> levels;
        std::uint16_t way;
    };
    std::array<LevelPair, 256> pairs{};
    for (int code = 0; code < 256; ++code) {
        const auto [below, above, way] = pass.quantiser.bracket(pass.tone.table[code]);
        pairs[code] = {{below, above}, static_cast<std::uint16_t>(way * 65536)};
    }
    PassRow here(pass);
    std::vector<std::uint16_t> row(pass.width());
    for (int y = 0; y < pass.height(); ++y) {
        here.begin(y);
        thresholds_of(here.nudges(), y, row);
        const std::uint8_t* code = pass.input[0].row(y);
        std::uint8_t* level = here.output();
        for (const std::uint16_t threshold : row) {
            const LevelPair& pair = pairs[*code++];
            *level++ = pair.levels[pair.way > threshold ? 1 : 0];
        }
        here.finish();
    }
}

// Thomas Knoll's pattern dithering: each colour is chosen to make up for the error of those before it.
std::uint32_t Ordered::add_mix(const PaletteMap& map, Color color) {
    const std::optional<Color> sample = map.sample_of(color);
    if (!sample) return 0;
    const PaletteMap::Value goal = map.signal_of(*sample);
    PaletteMap::Value value = goal;
    for (int i = 0; i < mix_size; ++i) {
        mixes_.push_back(map.nearest(value));
        for (int c = 0; c < PaletteMap::channels; ++c)
            value[c] =
                std::clamp(value[c] + goal[c] - map.value(mixes_.back())[c], map.least()[c], map.most()[c]);
    }
    std::ranges::sort(mixes_.end() - mix_size, mixes_.end(), {}, [&](PaletteMap::Index index) {
        const auto [r, g, b] = map.value(index);
        return std::array{3 * r + 10 * g + b, r, g};
    });
    return static_cast<std::uint32_t>(mixes_.size());
}

void Ordered::run(const Pass<PaletteMap>& pass) {
    const PaletteMap& map = pass.quantiser;
    const bool flat = size_ == 1 && noise_gain_ == 0;
    if (!flat) mix_ends_.resize(PaletteMap::cells);
    std::array<std::uint8_t, 256> codes{};
    for (int code = 0; code < 256; ++code) codes[code] = map.color_of({pass.tone.table[code]}).r;

    PassRow here(pass);
    std::vector<std::uint16_t> row(pass.width());
    for (int y = 0; y < pass.height(); ++y) {
        here.begin(y);
        thresholds_of(here.nudges(), y, row);
        const std::array in{pass.input[0].row(y), pass.input[1].row(y), pass.input[2].row(y)};
        for (int x = 0; x < pass.width(); ++x) {
            const Color color{codes[in[0][x]], codes[in[1][x]], codes[in[2][x]]};
            std::uint32_t end = 0;
            if (!flat) {
                std::uint32_t& known = mix_ends_[PaletteMap::cell_of(color)];
                if (known == 0) known = add_mix(map, color);
                end = known;
            }
            here.output()[x] =
                end == 0 ? map.exactly_nearest(color) : mixes_[end - 1 - row[x] / (65536 / mix_size)];
        }
        here.finish();
    }
}

}  // namespace gobo::halftone
