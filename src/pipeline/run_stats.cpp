#include "run_stats.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace gobo {
namespace {

constexpr double bin_ratio = 1.02;

}  // namespace

void Histogram::add(std::chrono::nanoseconds duration) {
    const double microseconds = std::max(std::chrono::duration<double, std::micro>(duration).count(), 1.0);
    const auto bin = static_cast<std::size_t>(std::lround(std::log(microseconds) / std::log(bin_ratio)));
    ++bins_[std::min(bin, bins_.size() - 1)];
}

void Histogram::merge(const Histogram& other) {
    std::ranges::transform(bins_, other.bins_, bins_.begin(), std::plus());
}

double Histogram::percentile(double share) const {
    const double wanted = share * std::accumulate(bins_.begin(), bins_.end(), 0.0);
    double seen = 0;
    for (std::size_t bin = 0; bin < bins_.size(); ++bin) {
        seen += static_cast<double>(bins_[bin]);
        if (seen > 0 && seen >= wanted) return std::pow(bin_ratio, bin) / 1000;
    }
    return 0;
}

}  // namespace gobo
