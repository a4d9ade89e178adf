#include "level_quantizer.hpp"

namespace gobo::halftone {

LevelQuantizer::LevelQuantizer(std::span<const std::uint8_t> shades, bool linear) : nearest_(full + 1) {
    const Tone tone = Tone::between(0, 255, linear);
    for (const std::uint8_t shade : shades) {
        order_.push_back(static_cast<Index>(values_.size()));
        values_.push_back(tone.table[shade]);
    }
    binary_ = values_ == std::vector<Signal>{0, full};
    values_.resize(256);
    const auto value_of = [&](Index index) { return values_[index]; };
    std::ranges::sort(order_, {}, [&](Index index) { return std::pair(values_[index], index); });
    order_.erase(std::ranges::unique(order_, {}, value_of).begin(), order_.end());

    std::size_t pair = 0;
    for (int signal = 0; signal <= full; ++signal) {
        while (pair + 1 < order_.size() && 2 * signal > value_of(order_[pair]) + value_of(order_[pair + 1]))
            ++pair;
        nearest_[signal] = order_[pair];
    }
    const int darkest = value_of(order_.front());
    const int lightest = value_of(order_.back());
    step_ = (lightest - darkest) / std::max<int>(order_.size() - 1, 1);
    for (std::size_t i = 1; i < order_.size(); ++i)
        least_step_ = std::min(least_step_, value_of(order_[i]) - value_of(order_[i - 1]));
    least_ = darkest == 0 ? -32768 : darkest - step_;
    most_ = lightest == full ? 32767 : lightest + step_;
}

LevelQuantizer::Bracket LevelQuantizer::bracket(int signal) const {
    const auto next = std::ranges::upper_bound(order_, signal, {}, [&](Index i) { return int{values_[i]}; });
    if (next == order_.begin()) return {*next, *next, 0};
    if (next == order_.end()) return {next[-1], next[-1], 0};
    const double low = values_[next[-1]];
    return {next[-1], *next, (signal - low) / (values_[*next] - low)};
}

}  // namespace gobo::halftone
