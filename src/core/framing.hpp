#pragma once

#include <optional>

#include "frame.hpp"

namespace gobo {

/// Which part of a source is shown, and how it meets a size of another shape.
struct Framing {
    enum class Fit { stretch, contain, cover };
    static constexpr std::array fit_names{"stretch", "contain", "cover"};
    static constexpr double most_zoom = 8;

    /// In the source's pixels. With no corner, it lies in the middle.
    struct Crop {
        Size size;
        std::optional<std::array<int, 2>> corner;

        bool operator==(const Crop&) const = default;
    };

    std::optional<Crop> crop;
    double zoom = 1;
    Fit fit = Fit::stretch;
    /// Whether the part that is shown keeps the person in it.
    bool follows = false;

    bool operator==(const Framing&) const = default;
};

}  // namespace gobo
