#pragma once

#include <optional>
#include <string>
#include <vector>

namespace gobo::studio {

/// An error diffusion kernel as a table of weights. X, the current pixel, is the middle of the top row.
class KernelGrid {
public:
    static constexpr int most_reach = 32;

    /// Nothing for a kernel that has no fixed weights, such as bayer. Throws if the text is no kernel.
    static std::optional<KernelGrid> of(const std::string& text);

    /// How far it goes to each side of X, and below.
    int reach() const { return static_cast<int>(rows_[0].size() / 2); }
    int depth() const { return static_cast<int>(rows_.size()) - 1; }
    /// Weights that fall outside are lost.
    void resize(int reach, int depth);

    /// Pixels up to X are done already, and take no error.
    static bool takes_weight(int dx, int dy) { return dy > 0 || dx > 0; }
    double& at(int dx, int dy) { return rows_.at(dy).at(dx + reach()); }
    double at(int dx, int dy) const { return rows_.at(dy).at(dx + reach()); }

    double sum() const;
    /// With none, the weights are divided by their sum.
    std::optional<double> divisor;

    /// As kernel= takes it.
    std::string text() const;

private:
    std::vector<std::vector<double>> rows_{{0}};
};

}  // namespace gobo::studio
