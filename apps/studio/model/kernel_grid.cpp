#include "kernel_grid.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "gobo/halftone.hpp"

namespace gobo::studio {
namespace {

/// The least that makes every weight whole, or 1 if none does.
int common_divisor(const std::vector<halftone::Tap>& taps) {
    for (int divisor = 1; divisor <= 10'000; ++divisor) {
        const auto is_whole = [&](const halftone::Tap& tap) {
            return std::abs(std::remainder(tap.weight * divisor, 1)) < 1e-9;
        };
        if (std::ranges::all_of(taps, is_whole)) return divisor;
    }
    return 1;
}

}  // namespace

std::optional<KernelGrid> KernelGrid::of(const std::string& text) {
    const halftone::Kernel kernel = halftone::Kernel::parse(text);
    if (kernel.kind != halftone::Kernel::Kind::diffusion) return std::nullopt;
    KernelGrid grid;
    grid.resize(2, 2);
    const int divisor = common_divisor(kernel.taps);
    for (const auto& [dx, dy, weight] : kernel.taps) {
        grid.resize(std::max(grid.reach(), std::abs(dx)), std::max(grid.depth(), dy));
        grid.at(dx, dy) = std::round(weight * divisor * 1e6) / 1e6;
    }
    if (grid.sum() != divisor) grid.divisor = divisor;
    return grid;
}

void KernelGrid::resize(int reach, int depth) {
    KernelGrid old = *this;
    rows_.assign(std::clamp(depth, 1, most_reach) + 1,
                 std::vector<double>(2 * std::clamp(reach, 1, most_reach) + 1));
    const int both = std::min(this->reach(), old.reach());
    for (int dy = 0; dy <= std::min(this->depth(), old.depth()); ++dy) {
        for (int dx = -both; dx <= both; ++dx) at(dx, dy) = old.at(dx, dy);
    }
}

double KernelGrid::sum() const {
    double total = 0;
    for (const std::vector<double>& row : rows_) total = std::accumulate(row.begin(), row.end(), total);
    return total;
}

std::string KernelGrid::text() const {
    std::string text = "X";
    std::string empty_rows;
    for (int dy = 0; dy <= depth(); ++dy) {
        int used = -1;
        for (int dx = -reach(); dx <= reach(); ++dx) {
            if (at(dx, dy) != 0) used = std::max(used, std::abs(dx));
        }
        if (dy > 0 && used < 0) empty_rows += " / 0";
        if (dy > 0 && used >= 0) text.append(std::exchange(empty_rows, {})).append(" /");
        for (int dx = dy == 0 ? 1 : -used; dx <= used; ++dx) text += fmt::format(" {:.10g}", at(dx, dy));
    }
    return fmt::format("{} : {:.10g}", text, divisor.value_or(sum()));
}

}  // namespace gobo::studio
