#include "palette_map.hpp"

#include <cmath>

namespace gobo::halftone {
namespace {

constexpr std::int16_t crowded = -1;

}  // namespace

PaletteMap::PaletteMap(const Palette& palette, Space space, bool linear)
    : palette_(palette),
      tone_(Tone::between(0, 255, linear)),
      search_(palette, space),
      residents_(cells),
      coarse_(cells),
      fine_(cells) {
    for (const Color color : palette) {
        entries_.push_back({tone_.table[color.r], tone_.table[color.g], tone_.table[color.b],
                            static_cast<Signal>(entries_.size() - 1)});
        std::int16_t& resident = residents_[cell_of(color)];
        if (resident == 0) resident = static_cast<std::int16_t>(entries_.size() - 1);
        if (resident > 0 && palette[resident - 1] != color) resident = crowded;
    }
    for (Index index = 0; is_small() && index < palette.size(); ++index) {
        for (int half = 0; half < 2 * channels; ++half)
            bytes_[half][index] = static_cast<std::uint8_t>(value(index)[half / 2] >> 8 * (half % 2));
    }
    for (int signal = 0, at = 0; signal <= full; ++signal) {
        while (at < 255 && 2 * signal > tone_.table[at] + tone_.table[at + 1]) ++at;
        codes_[signal] = static_cast<std::uint8_t>(at);
    }
    measure_reach();
}

// A value may leave the palette's box by as much as dithering inside the box can need.
void PaletteMap::measure_reach() {
    std::vector<Entry> values(entries_.begin() + 1, entries_.end());
    std::ranges::sort(values);
    const int size = static_cast<int>(values.size());
    double total = 0;
    const int stride = (size + 255) / 256;
    for (int i = 0; i < size; i += stride) {
        int nearest = 0;
        for (const auto& other : values) {
            int distance = 0;
            for (int c = 0; c < channels; ++c)
                distance = std::max(distance, std::abs(other[c] - values[i][c]));
            if (distance > 0 && (nearest == 0 || distance < nearest)) nearest = distance;
        }
        total += nearest;
    }
    const int measured = (size + stride - 1) / stride;
    step_ = static_cast<int>(total / measured);
    for (int c = 0; c < channels; ++c) {
        const auto [low, high] = std::ranges::minmax(values, {}, [&](const auto& value) { return value[c]; });
        const int margin = std::min(step_, high[c] - low[c]);
        least_[c] = low[c] - margin;
        most_[c] = high[c] + margin;
    }
}

std::optional<Color> PaletteMap::sample_of(Color color) const {
    const int resident = residents_[cell_of(color)];
    if (resident == crowded) return std::nullopt;
    if (resident > 0) return palette_[resident - 1];
    const auto middle = [](std::uint8_t code) {
        return static_cast<std::uint8_t>((code & 0xfc) | (code < 128 ? 1 : 2));
    };
    return Color{middle(color.r), middle(color.g), middle(color.b)};
}

PaletteMap::Index PaletteMap::learn(Value wanted) const {
    const Color color = color_of(wanted);
    const std::optional<Color> sample = sample_of(color);
    if (!sample) return exactly_nearest(color);
    const int index = search_.nearest(*sample);
    coarse_[cell_of(color)].store(static_cast<Index>(index + 1), std::memory_order_relaxed);
    return static_cast<Index>(index);
}

PaletteMap::Index PaletteMap::exactly_nearest(Color color) const {
    const std::uint32_t tag = 0x40 | (color.r >> 6) << 4 | (color.g >> 6) << 2 | color.b >> 6;
    std::atomic<std::uint32_t>& slot = fine_[(color.r & 63) << 12 | (color.g & 63) << 6 | (color.b & 63)];
    std::uint32_t entry = slot.load(std::memory_order_relaxed);
    if (entry >> 16 != tag) {
        entry = tag << 16 | search_.nearest(color);
        slot.store(entry, std::memory_order_relaxed);
    }
    return static_cast<Index>(entry);
}

}  // namespace gobo::halftone
